"""Reading the tables that describe tracks. Each row becomes a record: a track's id, and what is said of it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from common.cells import MISSING, NUMBER, BadCell, seconds_reader, year_of
from common.errors import InputError
from common.tables import Table, plain_name
from recommender.audio.tags import split_tags
from recommender.importers import columns
from recommender.importers.countries import country_reader
from recommender.importers.reading import Options, Source, open_source, refuse_unclear_numbering
from recommender.importers.summary import Summary

ID_LENGTH = 400
LARGEST = 1e30
"""The index holds 32-bit numbers."""
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
Record = dict[str, Any]
"""Fields of a `Track`, and `fallback` for those to use only where nothing better is known."""


def open_tracks(path: Path, options: Options, summary: Summary) -> Source:
    tracks = columns.NUMBERED_TRACKS if options.naming.in_order else columns.TRACKS
    layouts = [columns.TAGGINGS, columns.TAG_NAMES, columns.GENRE_NAMES, tracks]
    source = open_source(path, [columns.EMBEDDING] if options.embedding else layouts, options, summary, tracks)
    if source.table.layout is tracks:
        fields = dict(source.table.fields)
        if "listener" in fields:
            fields = {name: place for name, place in fields.items() if name not in (*columns.OF_A_LISTEN, "listener")}
        if "artist" in fields and not {"track_id", "title", "audio"} & fields.keys():  # its entries are artists
            renamed = {"artist": "title", "artist_id": "track_id"}
            fields = {renamed.get(name, name): place for name, place in fields.items()}
        source.table = replace(source.table, fields=fields)
    return source


def is_numbered(source: Source) -> bool:
    """Whether its ids are its row numbers. In a table of listens, tracks repeat, so they cannot be."""
    named = {*map(plain_name, source.table.header), *source.table.fields}
    return source.table.layout is columns.NUMBERED_TRACKS and not named & {"track_id", "audio", "listener", "time"}


def read_tracks(source: Source, genre_names: Mapping[str, str]) -> Iterator[Record]:
    table, note = source.table, source.summary.note
    places = number_columns(table)
    headings = _feature_headings(places)
    features = [(name, places[heading], source.reader_at(places[heading])) for name, heading in headings.items()]
    read_popularity, read_ms = source.reader("popularity"), source.reader("duration_ms", whole=True)
    read_seconds, read_position = source.reader("duration", seconds_reader), source.reader("position", whole=True)
    read_country = country_reader(source.values("country"), note)
    texts = [name for name in ("title", "artist", "album", "license", "credit", "audio") if name in table.fields]
    width = len(table.header)
    ragged = table.fields.get("tags") == width - 1  # MTG-Jamendo gives each further tag a cell
    if numbered := is_numbered(source):
        refuse_unclear_numbering(table)
    whole_file = source.path.stem if "added_at" in table.fields else ""  # Exportify writes a file per playlist

    def track(row: dict[str, str], cells: list[str], number: int) -> Record:
        if width > 1 and not any(cells[1:]):
            raise BadCell("only its first cell is filled, as in a comment")
        record: Record = {name: row[name] for name in texts}
        if numbered:
            record["track_id"], record["numbered"] = str(source.options.first_id + number), True
            note(f"Tracks are numbered by their row in {table.name}, from {source.options.first_id} (--first-id)")
        else:
            record["track_id"] = row["track_id"] or _made_id(row, source.summary)
        if len(record["track_id"]) > ID_LENGTH:
            raise BadCell(f"its id is longer than {ID_LENGTH} characters")
        record["features"] = {
            name: value for name, place, read in features if (value := read(cells[place])) is not None
        }
        record["attributes"] = attributes = {}
        if (popularity := read_popularity(row["popularity"])) is not None:
            attributes["popularity"] = popularity
        if seconds := read_seconds(row["duration"]) or (read_ms(row["duration_ms"]) or 0) / 1000:
            attributes["duration"] = seconds
        _check_size([*record["features"].values(), *attributes.values()])
        if row["year"].casefold() not in MISSING:
            record["year"] = year_of(row["year"])
            if record["year"] is None:
                note("Release dates without a year that we can read were left out", row["year"])
        if row["country"]:
            record["country"] = read_country(row["country"])
        record["tags"], record["genres"] = _tags(row, cells[width:], genre_names, source.summary)
        if key := (row["playlist_id"] or row["playlist"] or whole_file)[:ID_LENGTH]:
            position = read_position(row["position"])
            record["playlists"] = {key: number if position is None else position}
            record["playlist"] = key, row["playlist"] or whole_file
        if row["artist_id"] or row["album_id"]:
            record["fallback"] = {"artist": row["artist_id"], "album": row["album_id"]}
        return {name: value for name, value in record.items() if value}

    return source.records(track, {"audio features": {heading: name for name, heading in headings.items()}}, ragged)


def _feature_headings(headings: Iterable[str]) -> dict[str, str]:
    """The heading of each feature, under the feature's name."""
    named = {_feature_name(heading): heading for heading in headings}
    renamed = {old: new for old, new in columns.FEATURE_NAMES.items() if new not in named}
    return {renamed.get(name, name): heading for name, heading in named.items()}


def _feature_name(heading: str) -> str:
    return plain_name(heading).removeprefix(columns.FEATURE_PREFIX)


def _made_id(row: dict[str, str], summary: Summary) -> str:
    if row["audio"]:
        return re.sub(r"\.\w+$", "", row["audio"].replace("\\", "/").removeprefix("./"))
    if not (row["artist"] and row["title"]):
        raise BadCell("it needs a track id, or an artist and a title")
    summary.note("Rows without an id got 'artist - title' as theirs")
    return f"{row['artist']} - {row['title']}"


def _tags(
    row: dict[str, str], further: list[str], genre_names: Mapping[str, str], summary: Summary
) -> tuple[list[str], list[str]]:
    """All tags, and the genres among them. MTG-Jamendo writes a tag's kind before it: genre---metal."""
    genres = set(split_tags(row["genre"]))
    for genre_id in split_tags(row["genre_ids"]):
        if not genre_id.isdecimal():
            genres.add(genre_id)
        elif genre_id in genre_names:
            genres.update(split_tags(genre_names[genre_id]))
        else:
            summary.note("Genre ids were left out, since this import has no table of their names", genre_id)
    tags: set[str] = set()
    for tag in split_tags(";".join([row["tags"], row["subgenre"], row["mood"], *further])):
        kind, _, name = tag.rpartition("---")
        (genres if kind == "genre" else tags).add(name)
    return sorted(tags | genres), sorted(genres)


def _check_size(numbers: list[float]) -> None:
    if numbers and not -LARGEST < min(numbers) <= max(numbers) < LARGEST:
        raise BadCell(f"it has a number beyond {LARGEST:g}")


def number_columns(table: Table) -> dict[str, int]:
    """The unrecognized columns whose first values are mostly numbers, and whose names do not rule them out."""
    places = {
        name: place
        for name, place in table.others().items()
        if not re.search(columns.NOT_FEATURES, _feature_name(name))
    }
    votes: dict[int, list[bool]] = {place: [] for place in places.values()}
    waiting = list(votes)
    for _, cells in table.rows():
        for place in waiting:
            if cells[place].casefold() not in MISSING:
                votes[place].append(bool(NUMBER.fullmatch(cells[place])))
        if not (waiting := [place for place in waiting if len(votes[place]) < 200]):
            break
    return {name: place for name, place in places.items() if 2 * sum(votes[place]) > len(votes[place])}


def read_names(source: Source) -> dict[str, str]:
    """A table of the names of tags or genres, by id."""
    key = next(iter(source.table.layout.names))
    return dict(source.records(lambda row, cells, number: (row[key], row["name"])))


def read_taggings(source: Source, tag_names: Mapping[str, str]) -> Iterator[Record]:
    if not tag_names:
        raise InputError(f"{source.table.name} gives tags by id. Import it together with the table of their names.")

    def tagging(row: dict[str, str], cells: list[str], number: int) -> Record:
        if row["tag_id"] not in tag_names:
            raise BadCell(f"the table of names has no tag '{row['tag_id']}'")
        return {"track_id": row["track_id"], "tags": [tag_names[row["tag_id"]].casefold()]}

    return source.records(tagging)


def read_embedding(source: Source, aspect: str, sizes: dict[str, int]) -> Iterator[Record]:
    """A number in each column or, as RecBole and Python write vectors, all in one cell.

    `sizes` has the length of each aspect's vectors, once it is known.
    """
    table = source.table
    _, first = next(table.rows(), (0, table.header))
    lists = {name: place for name, place in table.others().items() if _listed(first[place])}
    named = dict(islice(lists.items(), 1)) or number_columns(table)
    unnamed = range(len(table.header), len(first)) if source.options.naming.in_order else ()
    by_heading = sorted(named, key=lambda name: (len(name), name.casefold()))  # so that all files agree on the order
    readers = [(place, source.reader_at(place)) for place in [*map(named.__getitem__, by_heading), *unnamed]]
    if not readers:
        raise InputError(f"{table.name} has no columns of numbers.")

    def vector(row: dict[str, str], cells: list[str], number: int) -> Record:
        if unnamed and len(cells) != unnamed[-1] + 1:
            raise BadCell("it is not as long as the first row")
        values = _listed(cells[readers[0][0]]) if lists else [read(cells[place]) for place, read in readers]
        numbers = [value for value in values if value is not None]
        if not numbers or len(numbers) < len(values):
            raise BadCell("its vector lacks a number")
        _check_size(numbers)
        if len(numbers) != (size := sizes.setdefault(aspect, len(numbers))):
            raise InputError(
                f"{table.name} has vectors of {len(numbers)} numbers, and '{aspect}' has {size} elsewhere."
            )
        return {"track_id": row["track_id"], "vectors": {aspect: numbers}}

    return source.records(vector, {"vector": {heading: plain_name(heading) for heading in named}}, ragged=bool(unnamed))


def _listed(cell: str) -> list[Any]:
    """The numbers of '[0.1, 0.2]' or '0.1 0.2', or none."""
    parts = re.split(r"[,\s]+" if cell.startswith("[") else r"\s+", cell.strip("[] "))
    return list(map(float, parts)) if len(parts) > 1 and all(map(_PLAIN_NUMBER.fullmatch, parts)) else []
