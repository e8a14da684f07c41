"""What the pages that play stored lists share: their tracks, the listening to them, and the answers about them."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common import sql
from questionnaires import forms
from recommender.engine.index import Entry
from studies.flow import listening, lists
from studies.models import Event, TrackList
from studies.protocol.steps.music import Listening
from studies.steps import cues
from studies.steps.base import Page, S

MAX_REVISIONS = 200
_CARRIED = re.compile(r"t\d{1,5}q[\w.-]{1,40}|favorite")


@dataclass(frozen=True)
class Button:
    """Sends the form with `do` set to its value."""

    value: str
    label: str
    icon: str = ""
    disabled: bool = False
    pressed: bool = False


@dataclass
class ListedTrack:
    entry: Entry
    needed: float
    listened: float
    given_up: bool
    """It would not play, and the participant chose to go on without it."""
    questions: list[forms.Question]
    hide_artist: bool = False
    cues: list[str] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    add: Button | None = None

    @property
    def heard(self) -> bool:
        return self.listened >= self.needed


class ListPage(Page[S]):
    def first_list(self) -> TrackList:
        return lists.first(self.visit, self.visit.levels)

    @cached_property
    def all_lists(self) -> list[TrackList]:
        """Every list that this page has shown."""
        return lists.on_page(self.visit, self.first_list)

    @property
    def stored(self) -> TrackList:
        return self.all_lists[-1]

    @property
    def listen(self) -> Listening | None:
        return getattr(self.step, "listen", None)

    @property
    def elapsed(self) -> float:
        return (self.visit.now - self.visit.participant.step_started).total_seconds()

    @cached_property
    def events(self) -> list[Event]:
        return sql.select(Event, participant_id=self.visit.participant.pk, position=self.visit.place.position)

    @cached_property
    def met(self) -> dict[str, ListedTrack]:
        """Every track that this page has shown, by id. Each keeps its questions' keys from list to list."""
        index = self.visit.plan.index
        seconds = listening.seconds_listened(listening.seconds_played(listening.spans(self.events)), self.elapsed)
        given_up = {event.row for event in self.events if event.type == "give_up"}
        track_ids = dict.fromkeys(track_id for stored in self.all_lists for track_id in stored.track_ids)
        return {
            entry.track_id: ListedTrack(
                entry,
                listening.seconds_needed(self.listen, entry.seconds),
                seconds.get(entry.row, 0),
                entry.row in given_up,
                self.visit.questions(self.step.asks_per_track, prefix=f"t{number}"),
            )
            for number, entry in enumerate(map(index.entry, index.rows(track_ids)), start=1)
        }

    def tracks_of(self, stored: TrackList) -> list[ListedTrack]:
        display = self.visit.protocol.display_for(stored.levels)
        return [
            replace(
                self.met[track["track_id"]],
                hide_artist=not display.artists,
                cues=cues.for_track(self.visit.plan.index, track, display) if self.step.shows_list else [],
                buttons=[],
            )
            for track in stored.tracks
        ]

    @cached_property
    def tracks(self) -> list[ListedTrack]:
        return self.tracks_of(self.stored)

    @property
    def gone(self) -> list[ListedTrack]:
        """The tracks that were in earlier lists of this page only."""
        current = set(self.stored.track_ids)
        return [track for track_id, track in self.met.items() if track_id not in current]

    def carried(self, form: QueryDict | None = None) -> MultiValueDict[str, str]:
        """What was entered about tracks: before the list last changed and, for those in view, in this form."""
        entered = dict(self.visit.participant.scratch.get("entered", {}))
        if form is not None:
            in_view = {question.key.partition("q")[0] for track in self.tracks for question in track.questions}
            entered = {key: values for key, values in entered.items() if key.partition("q")[0] not in in_view}
            for key in filter(_CARRIED.fullmatch, form):
                if key == "favorite" or key.partition("q")[0] in in_view:
                    entered[key] = [value.replace("\0", "") for value in form.getlist(key)]
        return MultiValueDict(entered)

    def scratch(self, form: QueryDict, **changes: Any) -> dict[str, Any]:
        return {**self.visit.participant.scratch, "entered": dict(self.carried(form).lists()), **changes}

    def refill(self, form: QueryDict | None = None) -> None:
        """Put what was entered back into the questions, without asking for more."""
        if entered := self.carried(form):
            for track in self.met.values():
                forms.read(track.questions, entered, optional=True)

    def required_of(self, tracks: list[ListedTrack], heard_before: int = 0) -> int:
        """How many of these must be heard. Tracks that will not play are let off."""
        playable = sum(track.heard or not track.given_up for track in tracks)
        return max(min(self.listen.tracks - heard_before, playable), 0) if self.listen else 0

    def too_soon(self, tracks: list[ListedTrack], required: int) -> str:
        """Without script nothing is logged, so we can only ask that enough time has passed."""
        needed = sum(sorted(track.needed for track in tracks)[:required])
        return _("Listen a little longer before you continue.") if self.elapsed < needed else ""

    @property
    def failed(self) -> bool:
        return any(stored.error for stored in self.all_lists)

    @property
    def in_view(self) -> list[ListedTrack]:
        return self.tracks

    def context(self, **more: Any) -> dict[str, Any]:
        if self.failed:
            return {"failed": True}
        credits = cues.credited(dict.fromkeys(track.entry for track in self.in_view if not track.hide_artist))
        return {"has_audio": any(track.entry.clip for track in self.in_view), "credits": credits, **more}


def ran_script(form: QueryDict) -> bool:
    return "events" in form


def listen_to_more(missing: int) -> str:
    return ngettext(
        "Listen to {count} more track before you continue.",
        "Listen to {count} more tracks before you continue.",
        missing,
    ).format(count=missing)
