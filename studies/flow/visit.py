"""A participant at a step, and what a step makes of their form."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from common import sql
from questionnaires import forms
from questionnaires.forms import Question
from questionnaires.ordering import Order
from studies.models import Answer, Participant, Study, TrackList
from studies.protocol.schema import Protocol
from studies.protocol.timeline import Place
from studies.versions import Plan


@dataclass
class Visit:
    study: Study
    participant: Participant
    plan: Plan
    now: datetime

    @property
    def protocol(self) -> Protocol:
        return self.plan.protocol

    @property
    def place(self) -> Place:
        return self.plan.timeline[self.participant.position]

    @property
    def levels(self) -> dict[str, Any]:
        return self.participant.levels_in(self.place.trial)

    @cached_property
    def base_url(self) -> str:
        return self.study.path

    def seed(self, *purpose: object) -> int:
        """A seed for one of this participant's random draws. It does not depend on what was drawn before."""
        digest = hashlib.blake2b(repr((self.participant.seed, *purpose)).encode(), digest_size=6).digest()
        return int.from_bytes(digest)

    def values(self, trial: int) -> dict[str, Any]:
        """Levels, answers and scores by column name, from outside trials and from this one."""
        own: dict[str, Any] = {"participant_id": self.participant.pk, "track_id": "", "status": "answered"}
        stored = sorted(sql.values(Answer, ("position", "item", "value"), **own))
        answers = {item: value for at, item, value in stored if self.plan.timeline[at].trial in (0, trial)}
        levels = self.participant.levels_in(trial)
        values = dict(levels)
        for name, instrument in self.protocol.instruments.items():
            values.update(instrument.cells(name, answers, levels))
        return values

    @cached_property
    def _known(self) -> dict[str, Any]:
        return self.values(self.place.trial)

    def questions(self, names: Iterable[str], prefix: str = "", order: Order = "fixed") -> list[Question]:
        """The items of these instruments, as this participant gets them on this page."""
        instruments = [self.protocol.instruments[name] for name in names]
        known = self._known if forms.has_rules(instruments) else None
        return forms.questions(instruments, prefix, known, order, self.seed("items", self.participant.position))


class Given(NamedTuple):
    """An `Answer`, less whose it is and when it came."""

    item: str
    track_id: str
    place: int
    status: str
    value: Any


def answers_to(asked: list[Question], track_id: str = "") -> list[Given]:
    """An item that was not shown has the place 0."""
    places = count(1)
    return [
        Given(each.name, track_id, 0 if each.status == "not_shown" else next(places), each.status, each.value)
        for each in asked
    ]


@dataclass
class Done:
    """The step is over."""

    answers: list[Given] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
    profile: dict[str, Any] = field(default_factory=dict)
    """Changes to the participant's profile."""
    screened_out: bool = False
    skip_trial: bool = False
    lists: list[TrackList] = field(default_factory=list)


@dataclass
class Stay:
    """The form is accepted and the step goes on, remembering `scratch`."""

    scratch: dict[str, Any]
    lists: list[TrackList] = field(default_factory=list)
    """Revisions that the form brought about. They are stored only if it is the form that takes the turn."""


@dataclass
class Again:
    """Nothing is stored. The page is shown again with this context, which keeps what was entered."""

    context: dict[str, Any]
    errors: list[tuple[str, str]] = field(default_factory=list)
    """For each, the id of the element to link to, and the message."""


def errors_of(asked: list[Question], about: str = "") -> list[tuple[str, str]]:
    return [(each.key, f"{about}{each.item.text} – {each.error}") for each in asked if each.error]
