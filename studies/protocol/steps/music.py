"""The steps that show tracks."""

from typing import Literal

from pydantic import Field

from common.codebook import Column
from common.documents import Schema
from common.texts import Name
from studies.protocol.steps.base import Step


class PickTracks(Step):
    """The participant searches or browses the catalog for seed tracks."""

    type: Literal["pick_tracks"] = "pick_tracks"
    count: int = Field(3, ge=1, le=50, description="How many tracks to pick.")

    needs_catalog = gives_seeds = True

    def columns(self) -> list[Column]:
        return [Column("seed_tracks", "The ids of the tracks picked, as a JSON list.", "string", "behavior", "PC")]


class Listening(Schema):
    tracks: int = Field(ge=1, le=200, description="How many tracks must be heard.")
    seconds: float = Field(gt=0, le=1200, description="How long a track must play to count as heard.")


class Playlist(Step):
    """Plays a recommended list."""

    type: Literal["playlist"] = "playlist"
    listen: Listening | None = Field(None, description="The listening needed to go on. By default none.")
    ask_per_track: tuple[Name, ...] = Field((), description="Instruments to ask about each track that was heard.")

    shows_list = needs_catalog = True

    @property
    def asks_per_track(self) -> tuple[str, ...]:
        return self.ask_per_track
