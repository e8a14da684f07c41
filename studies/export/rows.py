"""One participant's rows in the bundle's tables, apart from their events."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from studies.export.music import Music
from studies.export.records import Record, Row
from studies.flow import quality
from studies.models import Participant


def rows(record: Record, now: datetime, closed: bool) -> Iterator[tuple[str, list[Row]]]:
    """Each table with its rows. A row may hold more than its table's columns."""
    participant, timeline = record.participant, record.plan.timeline
    music = Music(record)
    trials = []
    for trial in sorted({place.trial for place in timeline[: participant.position + 1]} - {0}):
        row = {"trial": trial, **participant.levels_in(trial), **_asked(record, trial), **music.in_trial(trial)}
        last = max(place.position for place in timeline if place.trial == trial)
        trials.append({**row, "trial_complete": participant.position > last and not row.get("list_error")})
    person = {**_participant(record, now, closed), **participant.levels, **_asked(record, 0)}
    yield "participants", [person | quality.cells(record, person, trials)]
    yield "trials", trials
    yield "lists", music.lists
    yield "tracks", music.tracks
    yield "answers", [_answer(record, answer) for answer in record.answers]


def _participant(record: Record, now: datetime, closed: bool) -> Row:
    participant = record.participant
    lapsed = participant.has_dropped(now, record.plan.protocol.lapse_minutes)
    finished = participant.finished_at
    return {
        "status": "dropped"
        if (lapsed or closed) and participant.status == Participant.Status.ACTIVE
        else participant.status,
        "randomized": bool(participant.cell),
        "stratum": participant.stratum,
        "consented_at": participant.consented_at,
        "finished_at": finished,
        "seconds_taken": round((finished - participant.consented_at).total_seconds(), 1) if finished else None,
        "last_step": participant.position + 1,
    }


def _asked(record: Record, trial: int) -> Row:
    """Answers, scores and the steps' own values, from one trial or from outside trials."""
    places = [place for place in record.plan.timeline if place.trial == trial and place.position in record.steps]
    row: Row = {}
    for place in places:
        row.update(record.steps[place.position].data)
        row.update(record.cells(place.step.asks, record.answered(place.position).get("", {}), trial))
    return row


def _answer(record: Record, answer: Any) -> Row:
    value = answer.value
    return {
        "item": answer.item,
        "track_id": answer.track_id,
        "status": answer.status,
        "time": answer.time,
        "trial": record.plan.timeline[answer.position].trial or None,
        "step": answer.position + 1,
        "position": answer.place,
        "value": json.dumps(value, ensure_ascii=False, sort_keys=True) if isinstance(value, list | dict) else value,
    }
