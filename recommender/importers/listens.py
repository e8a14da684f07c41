"""`import_listens`: who listened to what."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from common.cells import number_reader, time_reader
from common.errors import InputError
from common.progress import Progress, silent
from common.tables import Table, open_table
from recommender import indexing
from recommender.importers import columns
from recommender.importers.summary import Summary
from recommender.models import Catalog, Listen

BATCH = 2000


class ListenRow(NamedTuple):
    listener: str
    track_id: str
    plays: float
    rating: float | None
    time: datetime | None
    country: str


def open_listens(path: Path) -> Table:
    return open_table(path, columns.LISTENS, ["listener", "track_id"])


def read_listens(table: Table, summary: Summary) -> Iterator[ListenRow]:
    def values(name: str) -> Iterator[str]:
        return table.column(table.fields[name]) if name in table.fields else iter(())

    read_count = number_reader(values("count"), "count", whole=True)
    read_rating = number_reader(values("rating"), "rating")
    read_time = time_reader(values("time"), "time")
    summary.columns[table.name] = {
        "matched": [f"{table.header[place]} as {name}" for name, place in table.fields.items()],
        "ignored": list(table.others()),
    }
    for line, cells in table.rows():
        row = {name: cells[place] for name, place in table.fields.items()}
        try:
            if not (row["listener"] and row["track_id"]):
                raise InputError("it needs a listener and a track id")
            count = read_count(row.get("count", ""))
            if count is not None and count < 0:
                raise InputError("its count is negative")
            rating, time = read_rating(row.get("rating", "")), read_time(row.get("time", ""))
            plays = 1 if count is None else count
            yield ListenRow(row["listener"], row["track_id"], plays, rating, time, row.get("country", ""))
        except InputError as error:
            summary.skip(f"{table.name}, line {line}", str(error))


def import_listens(catalog: Catalog, paths: Sequence[Path], progress: Progress = silent) -> dict[str, Any]:
    tables = [open_listens(path) for path in paths]
    summary = Summary()
    unmatched: Counter[str] = Counter()
    matched = 0
    with indexing.import_lock(catalog):
        tracks = dict(catalog.tracks.values_list("track_id", "pk"))
        for table in tables:
            listens, count = _listens(catalog, read_listens(table, summary), tracks, unmatched), 0
            while batch := list(islice(listens, BATCH)):
                Listen.objects.bulk_create(
                    batch,
                    update_conflicts=True,
                    unique_fields=["catalog", "key"],
                    update_fields=["count", "rating", "country"],
                )
                progress(f"Reading {table.name}", count := count + len(batch), None)
            matched += count
        if not matched:
            cause = "The table has no usable rows."
            if unmatched:
                theirs, ours = next(iter(unmatched)), min(tracks, default="")
                cause = f"Its track ids look like '{theirs}', and the catalog's like '{ours}'."
            elif summary.skipped:
                cause = "Skipped {source}: {reason}.".format(**summary.skipped[0])
            raise InputError(f"No listen matches a track of the catalog. {cause}")
        indexing.rebuild(catalog)
    return {
        "catalog": catalog.name,
        "listens": catalog.listens.count(),
        "listeners": catalog.index.listener_count,
        "unmatched": unmatched.total(),
        "unmatched_examples": [track_id for track_id, _ in unmatched.most_common(5)],
        **asdict(summary),
    }


def _listens(
    catalog: Catalog, rows: Iterator[ListenRow], tracks: dict[str, int], unmatched: Counter[str]
) -> Iterator[Listen]:
    repeats: Counter[int] = Counter()  # identical rows in one file are separate plays
    for row in rows:
        if row.track_id not in tracks:
            unmatched[row.track_id] += 1
            continue
        name = f"{row.listener}\0{row.track_id}\0{row.time and row.time.timestamp()}"
        key = int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest()) >> 2
        repeats[key] += 1
        yield Listen(
            catalog=catalog,
            key=key + repeats[key],
            listener=row.listener,
            track_id=tracks[row.track_id],
            count=row.plays,
            rating=row.rating,
            time=row.time,
            country=row.country,
        )
