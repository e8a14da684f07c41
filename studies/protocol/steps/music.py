"""The steps that show tracks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from common.codebook import Column
from common.documents import Problem, Schema
from common.texts import Name
from questionnaires.items.likert import Likert
from recommender.engine import elicitation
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


class Rating(Step):
    """What the steps that ask about each track share."""

    ask_per_track: tuple[Name, ...] = Field((), description="Instruments to ask about each track that was heard.")

    @property
    def asks_per_track(self) -> tuple[str, ...]:
        return self.ask_per_track


class Playlist(Recommending, Rating):
    """Plays a recommended list, with the controls that the condition switches on."""

    type: Literal["playlist"] = "playlist"
    choose_favorite: bool = Field(False, description="Whether the participant must choose one track as the best.")

    def columns(self) -> list[Column]:
        note = "Without script, the time until the page was sent."
        return self.choose_favorite * [
            Column("favorite_track", "The id of the track chosen as the favorite."),
            Column("favorite_rank", "Its place in the list, counted from 1.", "integer", "behavior"),
            Column("favorite_seconds", "From the page's showing to the final choice.", "number", "behavior", note=note),
        ]


class ContinuePlaylist(Recommending, Rating):
    """The participant adds track after track to their seeds, from suggestions that follow each choice."""

    type: Literal["continue_playlist"] = "continue_playlist"
    count: int = Field(5, ge=1, le=50, description="How many tracks to add.")

    def columns(self) -> list[Column]:
        return [
            Column("added_rank", "The mean place of the added tracks among their suggestions.", "number", "behavior"),
            Column("refreshes", "How often other suggestions were asked for.", "integer", "behavior"),
        ]

    def most_tracks(self, protocol: "Protocol") -> int:
        return self.count * super().most_tracks(protocol)


class RateTracks(Rating):
    """The participant rates tracks that active learning chooses. The liked ones become seeds."""

    type: Literal["rate_tracks"] = "rate_tracks"
    ask_per_track: tuple[Name, ...] = Field(("liking",), description="Instruments. One needs an item 'liking'.")
    count: int = Field(8, ge=1, le=100, description="How many tracks to ask about.")
    per_page: int = Field(4, ge=1, le=20, description="After this many, the next are chosen from the answers so far.")
    strategy: elicitation.Strategy = Field("personalized", description="How the tracks are chosen.")

    needs_catalog = True

    @property
    def seeds_given(self) -> int:
        return 1

    def columns(self) -> list[Column]:
        return [
            Column("elicited_ratings", "Tracks rated to build the profile.", "integer", "behavior"),
            Column("elicited_likes", "Those of them liked above the midpoint.", "integer", "behavior"),
        ]

    def most_tracks(self, protocol: "Protocol") -> int:
        return self.count

    def problems(self, protocol: "Protocol") -> Iterator[Problem]:
        items = {key: item for name in self.ask_per_track for key, item in protocol.instruments[name].items.items()}
        if not isinstance(items.get("liking"), Likert):
            yield Problem(("ask_per_track",), "The profile is built from a scale item named 'liking'. Add 'liking'.")

    def catalog_problems(self, protocol: "Protocol", index: Index) -> Iterator[Problem]:
        if lack := elicitation.lacks(index, self.strategy, index.mix(protocol.measure_on)):
            yield Problem(("strategy",), f"'{self.strategy}' cannot run on this catalog. {lack}")
        if self.count + max(protocol.list_lengths) > index.showable_count:
            message = f"The catalog's {index.showable_count} tracks are too few to rate this many and fill a list."
            yield Problem(("count",), message)


class UploadHistory(Step):
    """Takes an export from Spotify, Last.fm or ListenBrainz, if the participant wants. Only matches are kept."""

    type: Literal["upload_history"] = "upload_history"
    seeds: int = Field(10, ge=0, le=200, description="The most played matches that become seeds. All count as known.")

    needs_catalog = True

    def columns(self) -> list[Column]:
        label = "Tracks of the catalog found in the uploaded history. Empty if there was no upload."
        return [Column("history_matches", label, "integer", "behavior", "PC")]
