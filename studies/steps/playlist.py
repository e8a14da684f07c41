from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from questionnaires import forms
from recommender.engine.index import Entry
from studies.flow import listening, lists
from studies.flow.visit import Again, Done, errors_of
from studies.models import TrackList
from studies.protocol.steps import Playlist
from studies.steps.base import Page


@dataclass
class ListedTrack:
    entry: Entry
    needed: float
    listened: float
    given_up: bool
    """It would not play, and the participant chose to go on without it."""
    questions: list[forms.Question]

    @property
    def heard(self) -> bool:
        return self.listened >= self.needed


class PlaylistPage(Page[Playlist]):
    @cached_property
    def stored(self) -> TrackList:
        return lists.current_list(self.visit)

    @property
    def elapsed(self) -> float:
        return (self.visit.now - self.visit.participant.step_started).total_seconds()

    @cached_property
    def tracks(self) -> list[ListedTrack]:
        if self.stored.error:
            return []
        visit, index = self.visit, self.visit.plan.index
        events = list(visit.participant.events.filter(position=visit.place.position, row__isnull=False))
        seconds = listening.seconds_listened(listening.spans(events), self.elapsed)
        given_up = {event.row for event in events if event.type == "give_up"}
        instruments = [visit.protocol.instruments[name] for name in self.step.asks_per_track]
        return [
            ListedTrack(
                entry,
                listening.seconds_needed(self.step.listen, entry.seconds),
                seconds.get(entry.row, 0),
                entry.row in given_up,
                forms.questions(instruments, prefix=f"t{number}"),
            )
            for number, entry in enumerate(map(index.entry, index.rows(self.stored.track_ids)), start=1)
        ]

    @property
    def required(self) -> int:
        playable = sum(track.heard or not track.given_up for track in self.tracks)
        return min(self.step.listen.tracks, playable) if self.step.listen else 0

    def show(self) -> dict[str, Any]:
        return {
            "failed": bool(self.stored.error),
            "tracks": self.tracks,
            "has_audio": any(track.entry.clip for track in self.tracks),
            "display": self.visit.protocol.display_for(self.visit.levels),
        }

    def accept(self, form: QueryDict) -> Done | Again:
        if self.stored.error:
            return Done(skip_trial=True)
        # Without script nothing is logged, so we can only ask that enough time has passed.
        verified = "events" in form
        answers, errors, heard = [], [], 0
        for track in self.tracks:
            touched = any(form.get(question.key) for question in track.questions)
            asked = track.heard or (touched and not verified)
            heard += asked
            forms.read(track.questions, form, optional=not asked)
            errors += errors_of(track.questions, about=f"{track.entry.title}: ")
            if asked or touched:
                answers += self.visit.answers(track.questions, track.entry.track_id)
        if lacking := self._lacking(verified, heard):
            errors.insert(0, ("listening", lacking))
        if errors:
            return Again({**self.show(), "error": lacking}, errors)
        return Done(answers, data={"verified": verified})

    def _lacking(self, verified: bool, heard: int) -> str:
        missing = self.required - heard
        if missing > 0 and (verified or self.step.ask_per_track):
            return ngettext(
                "Listen to {count} more track before you continue.",
                "Listen to {count} more tracks before you continue.",
                missing,
            ).format(count=missing)
        if not verified and self.elapsed < sum(sorted(track.needed for track in self.tracks)[: self.required]):
            return _("Listen a little longer before you continue.")
        return ""
