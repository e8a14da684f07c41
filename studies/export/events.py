"""One participant's part of events.csv. It is most of a bundle, so each line is formatted in one step."""

from collections.abc import Iterator

import numpy as np

from common.spreadsheet import cell
from studies.export.music import entry
from studies.export.records import Record, moment


def event_lines(record: Record, end: str) -> Iterator[str]:
    """The columns are those of `columns.FIXED`. Page loads and types were checked on arrival, and are plain words."""
    plan, events = record.plan, record.events
    who = f"{cell(record.participant.code)},{plan.number}"
    starts = [f"{who},{place.trial or ''},{place.position + 1}" for place in plan.timeline]
    ids = {row: "" if row is None else cell(entry(plan.index, row).track_id) for row in {each.row for each in events}}
    received = {text: cell(moment(text)) for text in {each.server_time for each in events}}
    milliseconds = np.round(np.array([each.client_time for each in events]) * 1000).astype("datetime64[ms]")
    return (
        f'{starts[position]},"{page_load}",{number},"{kind}",{ids[row]},{"" if at is None else at},'
        f"{played or 0},{detail and cell(detail)},{sent}Z,{received[server_time]}{end}"
        for (_, page_load, number, position, kind, row, at, played, detail, _, server_time), sent in zip(
            events, milliseconds.astype(str).tolist(), strict=True
        )
    )
