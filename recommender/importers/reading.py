"""What all imports of tables share: opening a file, turning its rows into records, and setting those aside."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeVar

from common.bulk import batched
from common.cells import NUMBER, BadCell, number_reader
from common.errors import InputError
from common.progress import Progress, silent
from common.tables import Layout, MissingColumns, Naming, Table, open_as, plain_name
from recommender.importers import exports
from recommender.importers.summary import Summary

BATCH = 2000
_TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt"}
T = TypeVar("T")
Reader = Callable[[str], Any]


@dataclass
class Options:
    """How to read the tables of one import."""

    naming: Naming = field(default_factory=Naming)
    first_id: int = 0
    """The id of the first row, in a file with neither a header nor ids."""
    listener: str | None = None
    """Whose history it is, in a file that does not say."""
    embedding: str | None = None
    """The aspect whose vectors the tables hold."""
    namings: Mapping[Path, Naming] = field(default_factory=dict)
    """In place of `naming`, for these files."""

    def of(self, path: Path) -> "Options":
        return replace(self, naming=self.namings.get(path, self.naming))


@dataclass
class Source:
    """One table being read."""

    path: Path
    table: Table
    options: Options = field(default_factory=Options)
    summary: Summary = field(default_factory=Summary)
    numeric: list[int] = field(default_factory=list)
    """The columns that are read as numbers."""

    def reader(self, name: str, make: Callable[..., Reader] = number_reader, **settings: Any) -> Reader:
        """A reader of numbers from `common.cells` for a field, which the table need not have."""
        place = self.table.fields.get(name)
        return (lambda cell: None) if place is None else self.reader_at(place, make, **settings)

    def reader_at(self, place: int, make: Callable[..., Reader] = number_reader, **settings: Any) -> Reader:
        self.numeric.append(place)
        heading = self.table.header[place] if place < len(self.table.header) else str(place + 1)
        return make(self.table.column(place), heading, self._first_numbers(), **settings)

    def _first_numbers(self) -> Iterator[str]:
        for _, cells in islice(self.table.rows(), 200):
            yield from (cells[place] for place in self.numeric if place < len(cells))

    def values(self, name: str) -> Iterator[str]:
        return self.table.column(self.table.fields[name]) if name in self.table.fields else iter(())

    def records(
        self,
        make: Callable[[dict[str, str], list[str], int], T],
        uses: Mapping[str, Mapping[str, str]] = {},
        ragged: bool = False,
    ) -> Iterator[T]:
        """`make` gets each row's fields, its cells, and its number from 0, and may raise `BadCell` to skip it.

        `uses` has, for each purpose, the other headings that are read and their names.
        A `ragged` row may be longer than the header.
        """
        table, width, number = self.table, len(self.table.header), 0
        label = self.path.as_posix() if table.name in self.summary.columns else table.name
        used = {name for names in uses.values() for name in names}
        self.summary.columns[label] = {
            "matched": [_match_text(table.header[place], name) for name, place in table.fields.items()],
            **{use: [_match_text(*pair) for pair in names.items()] for use, names in uses.items()},
            "ignored": [name for name in table.others() if name not in used],
        }
        fields, empty = list(table.fields.items()), dict.fromkeys(table.layout.names, "")
        unit = "entry" if self.path.suffix.lower() in exports.SUFFIXES else "line"
        too_long = "it has more cells than the header; put text with a separator in quotes"
        if self.options.naming.in_order:
            too_long = f"it has more cells than the {width} columns that were named; put - for each one to leave out"
        for number, (line, cells) in enumerate(table.rows(), start=1):
            row = empty.copy()
            for name, place in fields:
                row[name] = cells[place]
            try:
                if len(cells) > width and not ragged and any(cells[width:]):
                    raise BadCell(too_long)
                if cells[0].casefold() in _TOTALS and _is_summed(cells):
                    raise BadCell("it is a row of totals")
                yield make(row, cells, number - 1)
            except BadCell as error:
                self.summary.skip(f"{label}, {unit} {line}", str(error))
        self.summary.rows[label] = number


def _is_summed(cells: list[str]) -> bool:
    return not all(cells) and all(map(NUMBER.fullmatch, filter(None, cells[1:])))


def refuse_unclear_numbering(table: Table) -> None:
    """Where a row's number is its id, to count a title or an empty row wrongly would shift every id after it."""
    doubtful, started = 0, False
    for line, cells in table.read():
        if line <= table.header_line:
            continue
        if not any(cells) or (not started and len(table.header) > 1 and not any(cells[1:])):
            doubtful = doubtful or line
        elif doubtful:
            raise InputError(
                f"{table.name} has no ids, so its rows are numbered, but line {doubtful} is empty or a title and may "
                "or may not count. Remove that line, or add a column of ids."
            )
        else:
            started = True


def _match_text(heading: str, name: str) -> str:
    return heading if plain_name(heading) == name else f"{heading} as {name}"


def open_source(path: Path, layouts: Sequence[Layout], options: Options, summary: Summary, export: Layout) -> Source:
    """A table of one of the `layouts`, or a listening export, read as `export`."""
    if not path.is_file():
        raise InputError(f"{path} is a folder. Name the files in it." if path.is_dir() else f"There is no file {path}.")
    if path.suffix.lower() in exports.SUFFIXES:
        return Source(path, exports.open_export(path, export), options, summary)
    try:
        return Source(path, open_as(path, layouts, options.naming), options, summary)
    except MissingColumns as error:
        raise InputError(
            f"{error} Name the columns with --columns: in order if there is no header (--columns artist,title), "
            "or else by heading (--columns title=Song)."
        ) from error


def distinct(paths: Iterable[Path]) -> list[Path]:
    return list({path.resolve(): path for path in paths}.values())


def spool(
    records: Iterable[T], file: IO[bytes], name: str, progress: Progress = silent, size: int = BATCH
) -> Iterator[list[T]]:
    """Read all `records` now, into a temporary file, and give them back in batches later.

    So a fault on the last line is found before anything is stored, and memory stays flat.
    """
    sizes, start = [], file.seek(0, 2)
    for batch in batched(records, size):
        pickle.dump(batch, file)
        sizes.append(len(batch))
        progress(f"Reading {name}", size * (len(sizes) - 1) + len(batch), None)
    return _unspool(file, start, sizes, partial(progress, f"Storing {name}"))


def _unspool(file: IO[bytes], start: int, sizes: list[int], progress: Callable[[int, int], None]) -> Iterator[Any]:
    done, total = 0, sum(sizes)
    file.seek(start)
    for size in sizes:
        yield pickle.load(file)
        progress(done := done + size, total)
