"""Importing a table of tracks. A row adds to what is known of its track, and an empty cell erases nothing."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import transaction

from common.cells import MISSING, number_reader, year_of
from common.errors import InputError
from common.progress import Progress
from common.tables import Table, open_table, plain_name
from recommender.audio.tags import split_tags
from recommender.importers import columns
from recommender.importers.summary import Summary
from recommender.models import Catalog, Track

BATCH = 900
TEXT_FIELDS = ("title", "artist", "album", "country", "license", "credit")
ATTRIBUTES = {"popularity": ("popularity", 1), "duration": ("duration", 1), "duration_ms": ("duration", 1000)}
Reader = Callable[[str], float | None]


def open_tracks(path: Path) -> Table:
    return open_table(path, columns.TRACKS, ["track_id", "title"])


def import_tracks(catalog: Catalog, table: Table, summary: Summary, progress: Progress) -> None:
    features = {name: place for name, place in table.others().items() if _is_feature(table, name, place)}
    summary.columns[table.name] = {
        "matched": [f"{table.header[place]} as {name}" for name, place in table.fields.items()],
        "audio features": list(features),
        "ignored": [name for name in table.others() if name not in features],
    }
    records, count = _records(table, features, summary), 0
    while batch := list(islice(records, BATCH)):
        _store(catalog, batch)
        progress(f"Reading {table.name}", count := count + len(batch), None)


def _is_feature(table: Table, name: str, place: int) -> bool:
    if re.search(columns.NOT_FEATURES, plain_name(name)):
        return False
    values = [value for value in islice(table.column(place), 200) if value.casefold() not in MISSING]
    numbers = sum(bool(re.fullmatch(r"[-+−]?[\d.,' \u00a0]*\d([eE][-+]?\d+)?", value)) for value in values)
    return numbers > len(values) / 2


def _records(table: Table, features: dict[str, int], summary: Summary) -> Iterator[dict[str, Any]]:
    def reader(place: int, whole: bool = False) -> Reader:
        return number_reader(table.column(place), table.header[place], whole)

    feature_readers = [(plain_name(name), place, reader(place)) for name, place in features.items()]
    attribute_readers = [
        (*ATTRIBUTES[name], place, reader(place, whole=name == "duration_ms"))
        for name, place in table.fields.items()
        if name in ATTRIBUTES
    ]
    for line, cells in table.rows():
        row = {name: cells[place] for name, place in table.fields.items()}
        try:
            if any(cells[len(table.header) :]):
                raise InputError("it has more cells than the header; put text with a separator in quotes")
            if not 0 < len(row["track_id"]) <= Track.ID_LENGTH:
                raise InputError(f"it needs a track id of up to {Track.ID_LENGTH} characters")
            yield {
                **{name: row.get(name) for name in ("track_id", *TEXT_FIELDS)},
                "year": year_of(row.get("year", "")),
                "tags": split_tags(";".join(row.get(name, "") for name in ("tags", "genre", "mood"))),
                "features": {
                    name: value for name, place, read in feature_readers if (value := read(cells[place])) is not None
                },
                "attributes": {
                    name: value / unit
                    for name, unit, place, read in attribute_readers
                    if (value := _number_or_minutes(cells[place], read)) is not None
                },
            }
        except InputError as error:
            summary.skip(f"{table.name}, line {line}", str(error))


def _number_or_minutes(cell: str, read: Reader) -> float | None:
    match = re.fullmatch(r"(\d+):([0-5]\d)", cell)
    return 60 * int(match[1]) + int(match[2]) if match else read(cell)


@transaction.atomic
def _store(catalog: Catalog, batch: list[dict[str, Any]]) -> None:
    known = catalog.tracks.filter(track_id__in={record["track_id"] for record in batch})
    tracks = {track.track_id: track for track in known}
    for record in batch:
        track_id = record.pop("track_id")
        track = tracks.get(track_id) or tracks.setdefault(track_id, Track(catalog=catalog, track_id=track_id))
        given = {name: value for name, value in record.items() if value}
        for name, value in given.items():
            if isinstance(value, dict):
                value = {**getattr(track, name), **value}
            elif isinstance(value, list):
                value = sorted({*track.tags, *value})
            setattr(track, name, value)
        track.source["from_table"] = sorted({*track.source.get("from_table", []), *given})
        track.pk = None
    Track.objects.bulk_create(
        tracks.values(),
        update_conflicts=True,
        unique_fields=["catalog", "track_id"],
        update_fields=[*TEXT_FIELDS, "year", "tags", "features", "attributes", "source"],
    )
