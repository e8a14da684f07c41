"""Everything stored about each participant, read in batches so that memory stays flat."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from studies.models import Answer, Event, Participant, StepRecord, TrackList
from studies.versions import Plan, open_version

BATCH = 100


@dataclass
class Record:
    """Steps, answers and events are named tuples of their model's fields."""

    participant: Participant
    plan: Plan
    steps: dict[int, Any]
    lists: list[TrackList]
    answers: list[Any]
    events: list[Any]


def records(participants: QuerySet[Participant]) -> Iterator[Record]:
    ids = iter(list(participants.order_by("pk").values_list("pk", flat=True)))
    while batch := list(islice(ids, BATCH)):
        steps, answers, events = (
            _by_participant(model.objects.filter(participant__in=batch).order_by("pk").values_list(named=True))
            for model in (StepRecord, Answer, Event)
        )
        lists = _by_participant(
            TrackList.objects.filter(participant__in=batch).order_by("position", "revision", "side")
        )
        for participant in Participant.objects.filter(pk__in=batch).order_by("pk"):
            pk = participant.pk
            sent = {step.position: step for step in steps[pk]}
            yield Record(participant, open_version(participant.version_id), sent, lists[pk], answers[pk], events[pk])


def _by_participant(rows: Any) -> dict[int, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.participant_id].append(row)
    return grouped
