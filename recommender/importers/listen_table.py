"""Reading tables of listens and of listeners."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from common.cells import BadCell, time_reader
from common.errors import InputError
from recommender.importers import columns
from recommender.importers.countries import country_reader
from recommender.importers.reading import Options, Source, open_source, refuse_unclear_numbering
from recommender.importers.summary import Summary

NAME_LENGTH = 400
SHORTEST_PLAY_MS = 30_000
AGES = (1, 120)


class Person(NamedTuple):
    name: str
    country: str
    numbers: dict[str, float]


class ListenRow(NamedTuple):
    person: Person
    track_id: str
    artist: str
    title: str
    plays: float
    rating: float | None
    time: float
    """Unix seconds, or 0."""

    @property
    def track(self) -> str:
        """For messages."""
        return f"{self.artist} – {self.title}" if self.artist and self.title else self.track_id or self.artist


def open_listens(path: Path, options: Options, summary: Summary, or_listeners: bool = False) -> Source:
    layouts = [columns.LISTENS]
    if or_listeners:
        layouts.append(columns.NUMBERED_LISTENERS if options.naming.in_order else columns.LISTENERS)
    source = open_source(path, layouts, options, summary, columns.LISTENS)
    fields = dict(source.table.fields)
    if "tag_id" in fields:
        raise InputError(f"{path.name} holds tags, not listens. Give it to import_catalog, with the tags' names.")
    # Alone, a column called 'track' holds ids, and artists' ids are those of a catalog of artists.
    if "track_id" not in fields and "title" in fields and "artist" not in fields:
        fields["track_id"] = fields.pop("title")
    elif not {"track_id", "title"} & fields.keys() and "artist_id" in fields:
        fields["track_id"] = fields["artist_id"]
    fields.pop("artist_id", None)
    source.table = replace(source.table, fields=fields)
    return source


def read_listens(source: Source) -> Iterator[ListenRow]:
    fields, summary = source.table.fields, source.summary
    read_count, read_rating = source.reader("count", whole=True), source.reader("rating")
    read_ms = source.reader("ms_played", whole=True)
    read_time = time_reader(source.values("date" if "date" in fields else "time"), "time")
    owner = source.options.listener or f"{source.path.resolve().parent.name}/{source.path.stem}"
    read_person = _person_reader(source)

    def listen(row: dict[str, str], cells: list[str], number: int) -> ListenRow:
        if not (row["track_id"] or row["artist"]):
            raise BadCell("it names no track")
        if "listener" not in fields:
            row["listener"] = owner
            summary.note(f"The listens of {source.table.name} belong to '{owner}'; --listener gives another name")
        plays = read_count(row["count"])
        if plays is None:
            plays = 1.0
        elif plays < 0:
            raise BadCell("its count is negative")
        if row["ms_played"] and (played := read_ms(row["ms_played"])) is not None and played < SHORTEST_PLAY_MS:
            plays = 0.0
            summary.note("Plays of under 30 seconds are kept with a count of 0, and teach the recommender nothing")
        when = row["time"]
        if row["date"] and ":" in when[:3]:  # the day and the hour in two columns
            when = f"{row['date']} {when}"
        time = read_time(when or row["date"])
        rating = read_rating(row["rating"])
        seconds = time.timestamp() if time else 0.0
        return ListenRow(read_person(row), row["track_id"], row["artist"], row["title"], plays, rating, seconds)

    return source.records(listen)


def read_listeners(source: Source) -> Iterator[Person]:
    read_person, first = _person_reader(source), source.options.first_id
    if "listener" not in source.table.fields:
        refuse_unclear_numbering(source.table)

    def listener(row: dict[str, str], cells: list[str], number: int) -> Person:
        if "listener" not in source.table.fields:
            row["listener"] = str(first + number)
            source.summary.note(f"Listeners are named by their row in {source.table.name}, from {first} (--first-id)")
        return read_person(row)

    return source.records(listener)


def _person_reader(source: Source) -> Callable[[dict[str, str]], Person]:
    read_country = country_reader(source.values("country"), source.summary.note)
    readers = {name: source.reader(name) for name in ("age", *columns.TRAITS) if name in source.table.fields}

    def read(row: dict[str, str]) -> Person:
        if not 0 < len(row["listener"]) <= NAME_LENGTH:
            raise BadCell(f"it needs a listener's name of up to {NAME_LENGTH} characters")
        numbers = {}
        for name, read_number in readers.items():
            if (value := read_number(row[name])) is None:
                continue
            if name == "age" and not AGES[0] <= value <= AGES[1]:
                source.summary.note(f"Ages outside {AGES[0]} to {AGES[1]} were left out", row[name])
            elif name != "age" and not 1 <= value <= 5:
                raise InputError(
                    f"{source.table.name} gives {row[name]} for {name}. Rescale personality scores to run from 1 to 5, "
                    "as participants' scores do."
                )
            else:
                numbers[name] = value
        return Person(row["listener"], row["country"] and read_country(row["country"]), numbers)

    return read
