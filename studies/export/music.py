"""One participant's lists and tracks, and what these add to their trials."""

import json
from functools import lru_cache

import numpy as np

from recommender.engine.index import Entry, Index
from recommender.evaluation.measured import METRICS
from studies.export.activity import Activity
from studies.export.records import Record, Row, moment
from studies.export.track_ratings import Rated, rated_tracks
from studies.flow import listening
from studies.models import TrackList
from studies.protocol import design
from studies.protocol.columns import HEARD


@lru_cache(maxsize=20_000)
def entry(index: Index, row: int) -> Entry:
    return index.entry(row)


@lru_cache(maxsize=4096)
def _as_json(pairs: tuple[tuple[str, str], ...]) -> str:
    return json.dumps(dict(pairs), ensure_ascii=False, sort_keys=True)


class Music:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.lists: list[Row] = []
        self.tracks: list[Row] = []
        self._last: dict[int, tuple[TrackList, Rated | None]] = {}
        shown = [each for each in record.lists if not each.error]
        self._seconds = {position: _seconds(record, position) for position in {each.position for each in shown}}
        self._holder = {(each.position, each.side, track): each for each in shown for track in each.track_ids}
        self._first_at = {track: each.position for each in reversed(shown) for track in each.track_ids}
        for number, stored in enumerate(record.lists, start=1):
            place = record.plan.timeline[stored.position]
            where = {"trial": place.trial or None, "list": number, "step": stored.position + 1}
            self.lists.append({**where, **_list(stored)})
            rated = None if stored.error else self._add_tracks(stored, where)
            earlier = self._last.get(place.trial)
            # A revision that failed leaves the list before it on the page. A failed side ends the trial.
            kept = earlier and (
                (stored.error and stored.revision) or (earlier[0].error and earlier[0].position == stored.position)
            )
            if place.step.shows_list and not kept:
                self._last[place.trial] = stored, rated

    def in_trial(self, trial: int) -> Row:
        timeline = self.record.plan.timeline
        row = self._listening([position for position in self._seconds if timeline[position].trial == trial])
        if trial not in self._last:
            return row
        stored, rated = self._last[trial]
        if rated is None or timeline[stored.position].step.compares:
            return {**row, "list_error": stored.error}
        row |= stored.metrics | rated.cells
        if row.get("listening_verified"):
            kept = np.array([each in row["heard"] for each in rated.shown.rows.tolist()])
            whole, shown = kept.all(), rated.shown.part(kept)
            for name in HEARD if kept.any() else ():
                row[f"{name}_heard"] = stored.metrics.get(name) if whole else METRICS[name].compute(shown)
        return row

    def _add_tracks(self, stored: TrackList, where: Row) -> Rated:
        plan, answers = self.record.plan, self.record.answered(stored.position)
        index, seconds = plan.index, self._seconds[stored.position]
        rated = rated_tracks(plan.protocol, index, stored.profile, stored.track_ids, answers)
        distances = np.fmin.reduce(rated.shown.from_seeds, initial=np.nan).tolist()
        for place, (track, row) in enumerate(zip(stored.tracks, rated.shown.rows.tolist(), strict=True)):
            known, why = entry(index, row), track.get("explanation")
            cells = {
                **where,
                **track,
                "position": place + 1,
                "title": known.title,
                "artist": known.artist,
                "explanation": why and _as_json(tuple(why.items())),
                "seed_distance": distances[place],
                "expected": None if rated.expected is None else row in rated.expected,
                "shown_before": self._first_at[known.track_id] < stored.position,
            }
            if self._holder[stored.position, stored.side, known.track_id] is stored:
                cells["seconds_listened"] = None if seconds is None else seconds.get(row, 0)
                cells["pleasant_surprise"] = rated.pleasant_surprise.get(row)
                asked = plan.timeline[stored.position].step.asks_per_track
                cells |= self.record.cells(asked, answers.get(known.track_id, {}), where["trial"] or 0)
            self.tracks.append(cells)
        return rated

    def _listening(self, positions: list[int]) -> Row:
        record = self.record
        if not positions or not record.plan.index.has_audio:
            return {}
        total, heard = 0.0, set()
        for position in sorted(positions):
            if (seconds := self._seconds[position]) is None:
                return {"listening_verified": False if position in record.steps else None}
            listen = getattr(record.plan.timeline[position].step, "listen", None)
            total += sum(seconds.values())
            for row, played in seconds.items():
                if played >= listening.seconds_needed(listen, entry(record.plan.index, row).seconds):
                    heard.add(row)
        counts = [record.activity[position].types for position in positions if position in record.activity]
        return {
            "seconds_listened": round(total, 3),
            "heard": heard,
            "tracks_heard": len(heard),
            "plays": sum(types["play"] for types in counts),
            "skips": sum(types["skip"] for types in counts),
            "listening_verified": True,
        }


def _list(stored: TrackList) -> Row:
    return {
        "side": stored.side + 1,
        "revision": stored.revision,
        "change": stored.change,
        "level": design.label(dict(sorted(stored.levels.items()))),
        "settings": json.dumps(stored.settings, sort_keys=True),
        "seed": stored.seed,
        "engine_version": stored.engine_version,
        "compute_ms": round(stored.compute_ms, 2),
        "list_error": stored.error,
        **stored.metrics,
    }


def _seconds(record: Record, position: int) -> dict[int, float] | None:
    """Seconds played of each track at a step, or None if that could not be logged."""
    activity = record.activity.get(position, Activity())
    sent = record.steps.get(position)
    if not record.plan.index.has_audio or not (sent.data.get("verified") if sent else activity.types):
        return None
    started = sent.started if sent else record.participant.step_started
    ended = sent.sent if sent else moment(activity.last_received)
    return listening.seconds_listened(activity.played, (ended - started).total_seconds())
