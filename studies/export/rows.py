"""One participant's rows in each of the bundle's tables."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from studies.export.records import Record
from studies.export.track_ratings import rated_tracks
from studies.flow import listening
from studies.models import Participant, TrackList
from studies.protocol import design

Row = dict[str, Any]


def rows(record: Record, now: datetime, closed: bool) -> Iterator[tuple[str, Row]]:
    """Pairs of a table and a row. A row may hold more than its table's columns."""
    participant, timeline = record.participant, record.plan.timeline
    who = {"participant": participant.code, "version": record.plan.number}
    yield (
        "participants",
        {**who, **_participant(record, now, closed), **participant.levels, **_asked(record, 0)},
    )

    trials = {
        trial: {**who, "trial": trial, **participant.levels_in(trial), **_asked(record, trial)}
        for trial in sorted({place.trial for place in timeline[: participant.position + 1]} - {0})
    }
    seen: set[str] = set()
    for number, stored in enumerate(record.lists, start=1):
        trial = timeline[stored.position].trial
        where = {**who, "trial": trial, "list": number, "step": stored.position + 1}
        yield "lists", {**where, **_list(stored)}
        tracks, cells = _tracks(record, stored, seen) if not stored.error else ([], {})
        yield from (("tracks", {**where, **track}) for track in tracks)
        trials[trial].update(stored.metrics, **cells, list_error=stored.error)
        seen.update(stored.track_ids)
    for trial, row in trials.items():
        last = max(place.position for place in timeline if place.trial == trial)
        complete = participant.position > last and not row.get("list_error")
        yield "trials", {**row, "trial_complete": complete, **_listening(record, trial)}

    yield from (("answers", {**who, **_answer(record, answer)}) for answer in record.answers)
    yield from (("events", {**who, **_event(record, event)}) for event in record.events)


def _participant(record: Record, now: datetime, closed: bool) -> Row:
    participant = record.participant
    lapsed = closed or now - participant.last_seen > timedelta(minutes=record.plan.protocol.lapse_minutes)
    finished = participant.finished_at
    return {
        "cohort": participant.cohort,
        "status": "dropped" if lapsed and participant.status == Participant.Status.ACTIVE else participant.status,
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
        row.update(_cells(record, place.step.asks, _answered(record, place.position).get("", {})))
    return row


def _answered(record: Record, position: int) -> dict[str, Row]:
    """The values given at a step, by track id (empty for none) and item."""
    values: dict[str, Row] = {}
    for answer in record.answers:
        if answer.position == position and answer.status == "answered":
            values.setdefault(answer.track_id, {})[answer.item] = answer.value
    return values


def _cells(record: Record, instruments: tuple[str, ...], answers: Row) -> Row:
    known = record.plan.protocol.instruments
    return {key: value for name in instruments for key, value in known[name].cells(name, answers).items()}


def _list(stored: TrackList) -> Row:
    return {
        "side": stored.side + 1,
        "revision": stored.revision,
        "level": design.label(dict(sorted(stored.levels.items()))),
        "settings": json.dumps(stored.settings, sort_keys=True),
        "seed": stored.seed,
        "engine_version": stored.engine_version,
        "compute_ms": round(stored.compute_ms, 2),
        "list_error": stored.error,
        **stored.metrics,
    }


def _tracks(record: Record, stored: TrackList, seen: set[str]) -> tuple[list[Row], Row]:
    """A list's rows, and what its ratings add to its trial's row."""
    index, step = record.plan.index, record.plan.timeline[stored.position].step
    answers = _answered(record, stored.position)
    rated = rated_tracks(record.plan.protocol, index, stored.profile, stored.track_ids, answers)
    distances = rated.shown.mix.to_nearest(rated.shown.seeds, rated.shown.rows).tolist()
    seconds = _seconds(record, stored.position)
    tracks = [
        {
            **track,
            "position": place + 1,
            "title": entry.title,
            "artist": entry.artist,
            "seed_distance": distances[place],
            "expected": None if rated.expected is None else entry.row in rated.expected,
            "shown_before": entry.track_id in seen,
            "seconds_listened": None if seconds is None else seconds.get(entry.row, 0),
            **_cells(record, step.asks_per_track, answers.get(entry.track_id, {})),
        }
        for place, (track, entry) in enumerate(zip(stored.tracks, map(index.entry, rated.shown.rows), strict=True))
    ]
    return tracks, rated.cells


def _seconds(record: Record, position: int) -> dict[int, float] | None:
    """Seconds played of each track at a step, or None if that could not be logged."""
    events = [event for event in record.events if event.position == position]
    sent = record.steps.get(position)
    if not record.plan.index.has_audio or not (sent.data.get("verified") if sent else events):
        return None
    started = sent.started if sent else record.participant.step_started
    ended = sent.sent if sent else max(event.server_time for event in events)
    return listening.seconds_listened(listening.spans(events), (ended - started).total_seconds())


def _listening(record: Record, trial: int) -> Row:
    timeline = record.plan.timeline
    positions = {each.position for each in record.lists if timeline[each.position].trial == trial and not each.error}
    if not positions or not record.plan.index.has_audio:
        return {}
    total, heard = 0.0, set()
    for position in sorted(positions):
        if (seconds := _seconds(record, position)) is None:
            return {"listening_verified": False if position in record.steps else None}
        listen = getattr(timeline[position].step, "listen", None)
        total += sum(seconds.values())
        for row, played in seconds.items():
            if played >= listening.seconds_needed(listen, record.plan.index.entry(row).seconds):
                heard.add(row)
    return {"seconds_listened": round(total, 3), "tracks_heard": len(heard), "listening_verified": True}


def _where(record: Record, position: int) -> Row:
    return {"trial": record.plan.timeline[position].trial or None, "step": position + 1}


def _answer(record: Record, answer: Any) -> Row:
    value = answer.value
    return {
        **answer._asdict(),
        **_where(record, answer.position),
        "position": answer.place,
        "value": json.dumps(value, ensure_ascii=False, sort_keys=True) if isinstance(value, list | dict) else value,
    }


def _event(record: Record, event: Any) -> Row:
    return {
        **event._asdict(),
        **_where(record, event.position),
        "track_id": None if event.row is None else record.plan.index.texts["track_id"][event.row],
        "client_time": datetime.fromtimestamp(0, UTC) + timedelta(seconds=event.client_time),
    }
