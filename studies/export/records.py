"""Everything stored about each participant, read in batches so that memory stays flat."""

from collections import defaultdict, namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, cached_property, lru_cache, partial
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet

from common import sql
from common.bulk import PlainRows, batched
from studies.export.activity import FIELDS, Activity, Events, by_step, field
from studies.models import Answer, Event, Participant, StepRecord, TrackList
from studies.versions import Plan, open_version

BATCH = 100
TIMES = ("started", "sent", "created", "time")
Row = dict[str, Any]
MODELS = (StepRecord, TrackList, Answer)
Batch = tuple[list[tuple[Participant, dict[int, Activity]]], list[PlainRows]]


@dataclass
class Record:
    """Steps and answers are named tuples of their model's fields."""

    participant: Participant
    plan: Plan
    steps: dict[int, Any]
    lists: list[TrackList]
    answers: list[Any]
    activity: dict[int, Activity]
    """At each step that has events."""

    @cached_property
    def answers_at(self) -> dict[int, list[Any]]:
        return _grouped(self.answers, "position")

    def answered(self, position: int) -> dict[str, Row]:
        """The values given at a step, by track id (empty for none) and item."""
        values: dict[str, Row] = {}
        for answer in self.answers_at.get(position, ()):
            if answer.status == "answered":
                values.setdefault(answer.track_id, {})[answer.item] = answer.value
        return values

    def cells(self, instruments: tuple[str, ...], answers: Row, trial: int) -> Row:
        known, levels = self.plan.protocol.instruments, self.participant.levels_in(trial)
        asked = instruments if answers else ()
        return {key: value for name in asked for key, value in known[name].cells(name, answers, levels).items()}


@lru_cache(maxsize=4096)
def moment(text: str) -> datetime:
    """A time as either database writes it, which is in UTC."""
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def records(participants: QuerySet[Participant]) -> Iterator[Record]:
    return (record for batch in batches(participants) for record in records_in(batch))


def batches(
    participants: QuerySet[Participant], take_events: Callable[[Participant, Events], None] = lambda *_: None
) -> Iterator[Batch]:
    """Single events go only to `take_events`, which keeps a batch small enough to pass to another process."""
    for batch in batched(participants.order_by("pk").values_list("pk", flat=True), BATCH):
        events = {pk: list(own) for pk, own in groupby(_read(Event, FIELDS, batch), field("participant_id"))}
        people = []
        for participant in Participant.objects.filter(pk__in=batch).order_by("pk"):
            take_events(participant, own := events.pop(participant.pk, []))
            people.append((participant, by_step(own)))
        yield people, [PlainRows(_read(model, _row_type(model)._fields, batch)) for model in MODELS]


def records_in(batch: Batch) -> Iterator[Record]:
    """It needs no database, once the versions have been opened."""
    steps, lists, answers = map(_by_participant, MODELS, batch[1])
    for participant, activity in batch[0]:
        pk = participant.pk
        sent = {step.position: step for step in steps[pk]}
        shown = [TrackList(None, *row) for row in sorted(lists[pk], key=attrgetter("position", "revision", "side"))]
        yield Record(participant, open_version(participant.version_id), sent, shown, answers[pk], activity)


def _read(model: Any, names: Sequence[str], batch: list[int]) -> list[Any]:
    """Django's own conversions would take most of the export's time."""
    return sql.unparsed(model.objects.filter(participant__in=batch).order_by("participant", "pk"), names)


def _by_participant(model: Any, found: list[Any]) -> dict[int, list[Any]]:
    kind = _row_type(model)
    columns = sql.parsed(model, kind._fields, found)
    rows = zip(*(map(moment, own) if name in TIMES else own for name, own in columns.items()), strict=True)
    return _grouped(map(partial(tuple.__new__, kind), rows), "participant_id")


def _grouped(rows: Iterable[Any], name: str) -> dict[int, list[Any]]:
    groups = defaultdict[int, list[Any]](list)
    for value, run in groupby(rows, attrgetter(name)):
        groups[value] += run
    return groups


@cache
def _row_type(model: Any) -> Any:
    """Every field but the id."""
    return namedtuple("Row", [each.attname for each in model._meta.fields[1:]])
