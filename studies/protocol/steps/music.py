"""The steps that show tracks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from common.codebook import Column
from common.documents import Problem, Schema
from common.texts import Name
from recommender.engine.index import Index
from studies.protocol.steps.base import Step

if TYPE_CHECKING:
    from studies.protocol.schema import Protocol


class PickTracks(Step):
    """The participant searches or browses the catalog for seed tracks."""

    type: Literal["pick_tracks"] = "pick_tracks"
    count: int = Field(3, ge=1, le=50, description="How many tracks to pick.")

    needs_catalog = True

    @property
    def seeds_given(self) -> int:
        return self.count

    def columns(self) -> list[Column]:
        return [Column("seed_tracks", "The ids of the tracks picked, as a JSON list.", "string", "behavior", "PC")]

    def catalog_problems(self, protocol: "Protocol", index: Index) -> Iterator[Problem]:
        if self.count > index.showable_count:
            yield Problem((), f"The catalog has only {index.showable_count} tracks to pick from.")


class Listening(Schema):
    tracks: int = Field(ge=1, le=200, description="How many tracks of a list must be heard.")
    seconds: float = Field(gt=0, le=1200, description="How long a track must play to count as heard.")


class Recommending(Step):
    """What the steps that show recommendations share."""

    listen: Listening | None = Field(None, description="The listening needed to go on. By default none.")

    shows_list = needs_catalog = True

    def most_tracks(self, protocol: "Protocol") -> int:
        return max(protocol.list_lengths)

    def catalog_problems(self, protocol: "Protocol", index: Index) -> Iterator[Problem]:
        if self.listen and not index.has_audio:
            yield Problem(("listen",), "The catalog has no audio. Import some, or remove 'listen'.")
        if self.listen and self.listen.tracks > (shortest := min(protocol.list_lengths)):
            yield Problem(("listen",), f"A list has only {shortest} tracks. Lower 'tracks', or raise 'length'.")


class Playlist(Recommending):
    """Plays a recommended list."""

    type: Literal["playlist"] = "playlist"
    ask_per_track: tuple[Name, ...] = Field((), description="Instruments to ask about each track that was heard.")

    @property
    def asks_per_track(self) -> tuple[str, ...]:
        return self.ask_per_track
