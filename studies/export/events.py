"""One participant's part of events.csv. It is most of a bundle, so it is made a column at a time."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from studies.export.music import entry
from studies.export.records import Record, moment


def event_columns(record: Record) -> dict[str, Iterable[Any]]:
    plan, events = record.plan, record.events
    columns: dict[str, Any] = dict(zip(events[0]._fields, zip(*events, strict=True), strict=True))
    trials = [place.trial or None for place in plan.timeline]
    ids = {row: entry(plan.index, row).track_id for row in set(columns["row"]) - {None}}
    milliseconds = np.round(np.array(columns["client_time"]) * 1000)
    return {
        **columns,
        "trial": map(trials.__getitem__, columns["position"]),
        "step": [position + 1 for position in columns["position"]],
        "track_id": map(ids.get, columns["row"]),
        "client_time": np.datetime_as_string(milliseconds.astype("datetime64[ms]"), timezone="UTC").tolist(),
        "server_time": map(moment, columns["server_time"]),
    }
