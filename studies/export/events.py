"""events.csv is most of a bundle. Its rows are set aside as they are read, and formatted on another core later."""

import marshal
from pathlib import Path
from typing import IO

import numpy as np

from common.spreadsheet import cell
from studies.export.activity import Events, field
from studies.export.music import entry
from studies.export.records import moment
from studies.models import Cohort, Participant
from studies.versions import open_version

ASIDE = "events.unformatted"


def set_aside(file: IO[bytes], participant: Participant, events: Events) -> None:
    packed = marshal.dumps((participant.code, participant.version_id, participant.cohort, events), 2)
    file.write(len(packed).to_bytes(8) + packed)


def write_events(folder: Path) -> None:
    """Add what was set aside to the header. It needs no database, once the versions have been opened."""
    with (folder / ASIDE).open("rb") as aside, (folder / "events.csv").open("ab") as file:
        while size := int.from_bytes(aside.read(8)):
            file.write(_lines(*marshal.loads(aside.read(size))).encode())
    (folder / ASIDE).unlink()


def _lines(code: str, version_id: int, cohort: str, events: Events) -> str:
    """The columns are those of `columns.FIXED`. Page loads and types were checked on arrival, and are plain words."""
    plan = open_version(version_id)
    who, end = f"{cell(code)},{plan.number}", "\n" if cohort == Cohort.REAL else f",{cell(cohort)}\n"
    starts = [f"{who},{place.trial or ''},{place.position + 1}" for place in plan.timeline]
    ids = {row: "" if row is None else cell(entry(plan.index, row).track_id) for row in set(map(field("row"), events))}
    received = {text: cell(moment(text)) for text in set(map(field("server_time"), events))}
    seconds = np.fromiter(map(field("client_time"), events), float, len(events))
    times = np.round(seconds * 1000).astype("datetime64[ms]").astype(str).tolist()
    return "".join(
        [
            f'{starts[position]},"{page_load}",{number},"{kind}",{ids[row]},{"" if at is None else at},'
            f"{played or 0},{detail and cell(detail)},{sent}Z,{received[server_time]}{end}"
            for (_, page_load, number, position, kind, row, at, played, detail, _, server_time), sent in zip(
                events, times, strict=True
            )
        ]
    )
