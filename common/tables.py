"""The one reader of tables, as people save them: any common separator, encoding, title rows or XLSX."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from common.cells import NUMBER
from common.errors import InputError, suggest
from common.rows import Malformed, Rows, readers, table_name

HEADER_WITHIN = 50  # rows
_RECBOLE_TYPE = re.compile(r":(token|float)(_seq)?$")

Names = Mapping[str, Sequence[str]]
"""For each of our fields, the other names that it goes by, the best first."""
Top = list[tuple[int, list[str]]]


@dataclass(frozen=True, eq=False)
class Layout:
    """A kind of table."""

    names: Names
    needs: Sequence[Sequence[str]]
    """A table is of this kind if it has all the fields of one of these groups."""

    def fits(self, fields: Mapping[str, int]) -> bool:
        return any(all(name in fields for name in group) for group in self.needs)


@dataclass(frozen=True)
class Naming:
    """What the user says about a table's columns."""

    in_order: Sequence[str] = ()
    """The header that the file lacks."""
    headings: Mapping[str, str] = field(default_factory=dict)
    """The file's heading for some of our fields."""

    @classmethod
    def parse(cls, text: str) -> "Naming":
        """From 'artist,title,-', where '-' leaves a column out, or from 'artist=Band,title=Song'."""
        parts = [part.strip() for part in text.split(",")]
        pairs = [part.partition("=") for part in parts]
        if all(equals for _, equals, _ in pairs):
            return cls(headings={plain_name(name): heading.strip() for name, _, heading in pairs})
        if any(equals for _, equals, _ in pairs):
            raise InputError("Name the columns either in order (artist,title) or by heading (artist=Band,title=Song).")
        return cls(in_order=["" if part == "-" else part for part in parts] if text else ())


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    fields: dict[str, int]
    """The position of each recognized column, under our name for it."""
    header_line: int
    """0 if the file has no header."""
    read: Callable[[], Rows]
    layout: Layout

    def rows(self) -> Rows:
        """Each row below the header that holds something, with its line, padded to the header's width."""
        header, width = self.header, len(self.header)
        for line, cells in self.read():
            if line > self.header_line and any(cells) and cells != header:
                yield line, cells if len(cells) >= width else cells + [""] * (width - len(cells))

    def column(self, position: int) -> Iterator[str]:
        return (cells[position] for _, cells in self.rows() if position < len(cells) and cells[position])

    def others(self) -> dict[str, int]:
        """The position of each named column that was not recognized."""
        taken = set(self.fields.values())
        return {name: i for i, name in enumerate(self.header) if name and i not in taken}


def plain_name(heading: str) -> str:
    """'Track ID', 'track-id' and RecBole's 'track_id:token' all give 'track_id'."""
    return re.sub(r"[\W_]+", "_", _RECBOLE_TYPE.sub("", heading.casefold())).strip("_")


def open_table(path: Path, names: Names, required: Sequence[str]) -> Table:
    return open_as(path, [Layout(names, [required])], Naming())


def open_as(path: Path, layouts: Sequence[Layout], naming: Naming) -> Table:
    """The header is the row that names the most fields, and the layout is the first that it fits."""
    known = {name: None for layout in layouts for name in layout.names}
    for name in naming.headings.keys() - known:
        raise InputError(f"A table has no field '{name}'. {suggest(name, known)}")
    title = table_name(path)
    tops = [(read, _top(read)) for read in readers(path)]
    if not any(top for _, top in tops):
        raise InputError(f"{title} is empty.")
    if naming.in_order:
        read, top = max(tops, key=lambda pair: _fit(pair[1], len(naming.in_order)))
        headers = [(read, _unwanted_header(title, top, naming.in_order, layouts), list(naming.in_order))]
    else:
        headers = [(read, line, cells) for read, top in tops for line, cells in _stacked(top) or top]

    def tables(read: Callable[[], Rows], line: int, cells: list[str]) -> list[Table]:
        matches = (_match(cells, layout.names, naming.headings) for layout in layouts)
        return [Table(title, cells, fields, line, read, kind) for fields, kind in zip(matches, layouts, strict=True)]

    def rank(readings: list[Table]) -> tuple[bool, int, int]:
        fitting = [len(table.fields) for table in readings if table.layout.fits(table.fields)]
        named = max(fitting or [len(table.fields) for table in readings])
        return bool(fitting), named, sum(map(bool, readings[0].header))

    readings = max((tables(*header) for header in headers), key=rank)
    header = readings[0].header
    for heading in naming.headings.values():
        if _key(heading) not in map(_key, header):
            raise InputError(f"{title} has no column '{heading}'. {suggest(heading, header)}")
    for table in readings:
        if table.layout.fits(table.fields):
            _refuse_repeats(title, header)
            return table
    nearest = max(reversed(readings), key=lambda table: len(table.fields))
    missing = min(([name for name in group if name not in nearest.fields] for group in nearest.layout.needs), key=len)
    raise MissingColumns(nearest, missing)


class MissingColumns(InputError):
    def __init__(self, table: Table, missing: Sequence[str]) -> None:
        self.table = table
        header = _show(table.header)
        super().__init__(f"{table.name} has no column for {', '.join(missing)}. Its header seems to be: {header}.")


def _show(cells: Sequence[str]) -> str:
    return ", ".join(cells)[:300]


def _top(read: Callable[[], Rows]) -> Top:
    """The first rows that hold something, as far as they can be read."""
    top: Top = []
    try:
        for row in islice((row for row in read() if any(row[1])), HEADER_WITHIN):
            top.append(row)
    except Malformed:
        pass  # If this is the right separator, reading the rows will report it.
    return top


def _fit(top: Top, named: int) -> tuple[int, int]:
    """How well a separator suits that many names. A single name suits any, so then rows of numbers decide."""
    widths = [len(cells) for _, cells in top]
    is_matrix = len(set(widths)) == 1 and all(NUMBER.fullmatch(cells[-1]) for _, cells in top)
    return sum(width >= named for width in widths), widths[0] if is_matrix else 1


def _stacked(top: Top) -> Top:
    """A header of several levels as pandas writes it, like FMA's: the levels, then a row that names the index."""
    for depth, (line, cells) in enumerate(top[:5]):
        levels = [level[1:] for _, level in top[:depth]]
        full = all(len(level) == len(cells) - 1 and all(level) for level in levels)
        if depth >= 2 and len(cells) > 1 and full and not any(cells[1:]) and _key(cells[0]).endswith("id"):
            return [(line, [cells[0], *map(" ".join, zip(*levels, strict=True))])]
    return []


def _unwanted_header(title: str, top: Top, given: Sequence[str], layouts: Sequence[Layout]) -> int:
    """The line of the file's own header, if it has one that agrees with most of the names given, or 0."""
    widest = max(top, key=lambda row: len(row[1]), default=(0, []))[1]
    if len(widest) < len(given):
        raise InputError(f"{len(given)} columns were named, but {title} has rows like: {_show(widest)}.")
    for layout in layouts:
        fields = _match(given, layout.names, {}).items()
        for line, cells in top:
            if 2 * len(fields & _match(cells, layout.names, {}).items()) > max(len(fields), 1):
                return line
    return 0


def _key(heading: str) -> str:
    return plain_name(heading).replace("_", "")


def _match(cells: Sequence[str], names: Names, headings: Mapping[str, str]) -> dict[str, int]:
    free = {_key(cell): i for i, cell in enumerate(cells)}
    wanted = [(name, heading) for name, heading in headings.items() if name in names]
    wanted += [(name, alias) for name, aliases in names.items() for alias in (name, *aliases)]
    fields: dict[str, int] = {}
    for name, heading in wanted:
        key = _key(heading) if name in headings else heading.replace("_", "")
        if name not in fields and key in free:
            fields[name] = free.pop(key)
    return fields


def _refuse_repeats(title: str, header: list[str]) -> None:
    seen: set[str] = set()
    for name in filter(None, map(plain_name, header)):
        if name in seen:
            raise InputError(f"{title} has two columns called '{name}'. Rename or remove one.")
        seen.add(name)
