"""Everything stored about each participant, read in batches so that memory stays flat."""

from collections import defaultdict, namedtuple
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from itertools import islice
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from studies.models import Answer, Event, Participant, StepRecord, TrackList
from studies.versions import Plan, open_version

BATCH = 100
Row = dict[str, Any]


@dataclass
class Record:
    """Steps, answers and events are named tuples of their model's fields. An event's server_time is text."""

    participant: Participant
    plan: Plan
    steps: dict[int, Any]
    lists: list[TrackList]
    answers: list[Any]
    events: list[Any]

    def answered(self, position: int) -> dict[str, Row]:
        """The values given at a step, by track id (empty for none) and item."""
        values: dict[str, Row] = {}
        for answer in self.answers:
            if answer.position == position and answer.status == "answered":
                values.setdefault(answer.track_id, {})[answer.item] = answer.value
        return values

    def cells(self, instruments: tuple[str, ...], answers: Row, trial: int) -> Row:
        known, levels = self.plan.protocol.instruments, self.participant.levels_in(trial)
        return {key: value for name in instruments for key, value in known[name].cells(name, answers, levels).items()}


@lru_cache(maxsize=256)
def moment(text: str) -> datetime:
    """A time as either database writes it, which is in UTC."""
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def records(participants: QuerySet[Participant]) -> Iterator[Record]:
    ids = iter(list(participants.order_by("pk").values_list("pk", flat=True)))
    while batch := list(islice(ids, BATCH)):
        steps, answers, events = _read(StepRecord, batch), _read(Answer, batch), _read(Event, batch, "server_time")
        lists = _by_participant(
            TrackList.objects.filter(participant__in=batch).order_by("position", "revision", "side")
        )
        for participant in Participant.objects.filter(pk__in=batch).order_by("pk"):
            pk = participant.pk
            sent = {step.position: step for step in steps[pk]}
            yield Record(participant, open_version(participant.version_id), sent, lists[pk], answers[pk], events[pk])


def _read(model: Any, batch: list[int], *as_text: str) -> dict[int, list[Any]]:
    """Times that are read as text skip a conversion that would take most of the export's time."""
    fields = [field.attname for field in model._meta.fields]
    query = model.objects.filter(participant__in=batch).order_by("participant", "pk")
    rows = query.values_list(*(Cast(name, TextField()) if name in as_text else name for name in fields))
    return _by_participant(map(partial(tuple.__new__, _row_type(*fields)), rows))


@cache
def _row_type(*fields: str) -> Any:
    return namedtuple("Row", fields)


def _by_participant(rows: Any) -> dict[int, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.participant_id].append(row)
    return grouped
