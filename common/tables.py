"""The one reader of tables, as people save them: any common separator, encoding, title rows or XLSX."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from common.encoding import detect
from common.errors import InputError
from common.spreadsheet import unguard

HEADER_WITHIN = 50  # rows
SAMPLE_BYTES = 8_000_000
SUFFIXES = {".csv", ".tsv", ".tab", ".txt", ".dat", ".inter", ".xlsx"}

Rows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    fields: dict[str, int]
    """The position of each recognized column, under our name for it."""
    header_line: int
    read: Callable[[], Rows]

    def rows(self) -> Rows:
        """Each row below the header that holds something, with its line, padded to the header's width."""
        width = len(self.header)
        for line, cells in self.read():
            if line > self.header_line and any(cells) and cells != self.header:
                yield line, cells + [""] * (width - len(cells))

    def column(self, position: int) -> Iterator[str]:
        return (cells[position] for _, cells in self.rows() if cells[position])

    def others(self) -> dict[str, int]:
        """The position of each named column that was not recognized."""
        taken = set(self.fields.values())
        return {name: i for i, name in enumerate(self.header) if name and i not in taken}


def plain_name(heading: str) -> str:
    """'Track ID' and 'track-id' both give 'track_id'."""
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def open_table(path: Path, names: Mapping[str, Sequence[str]], required: Sequence[str]) -> Table:
    """Find the header: the first row that names every `required` field, under one of its `names`."""
    seen: list[str] = []
    for read in _readers(path):
        try:
            for line, cells in islice(read(), HEADER_WITHIN):
                fields = _match(cells, names)
                if all(field in fields for field in required):
                    _refuse_repeats(path, cells)
                    return Table(path.name, cells, fields, line, read)
                seen = max(seen, cells, key=lambda row: (len(_match(row, names)), len(row)))
        except _Malformed:
            continue
    if not any(seen):
        raise InputError(f"{path.name} is empty.")
    missing = [field for field in required if field not in _match(seen, names)]
    raise InputError(
        f"{path.name} has no column for {', '.join(missing)}. "
        f"Its header seems to be: {', '.join(seen)[:300]}. Name the columns {', '.join(required)}."
    )


def _match(cells: list[str], names: Mapping[str, Sequence[str]]) -> dict[str, int]:
    positions = {plain_name(cell).replace("_", ""): i for i, cell in enumerate(cells)}
    fields: dict[str, int] = {}
    for field, aliases in names.items():
        for name in (field, *aliases):
            position = positions.get(name.replace("_", ""))
            if position is not None and position not in fields.values():
                fields[field] = position
                break
    return fields


def _refuse_repeats(path: Path, header: list[str]) -> None:
    seen: set[str] = set()
    for name in filter(None, map(plain_name, header)):
        if name in seen:
            raise InputError(f"{path.name} has two columns called '{name}'. Rename or remove one.")
        seen.add(name)


class _Malformed(InputError):
    pass


def _readers(path: Path) -> list[Callable[[], Rows]]:
    if path.suffix.lower() == ".xlsx":
        return [partial(_sheet_rows, path)]
    with path.open("rb") as file:
        encoding = detect(file.read(SAMPLE_BYTES) + file.readline(), path.name).encoding
    return [partial(_text_rows, path, encoding, separator) for separator in "\t,;|"]


def _clean(cell: str) -> str:
    return unguard(cell.replace("\0", "").strip().lstrip("\ufeff"))


def _text_rows(path: Path, encoding: str, separator: str) -> Rows:
    with path.open(encoding=encoding.replace("utf_8", "utf_8_sig"), newline="") as file:
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield reader.line_num, [_clean(cell) for cell in cells]
        except csv.Error as error:
            raise _Malformed(
                f"{path.name}, line {reader.line_num}: a quotation mark is out of place ({error}). "
                'Put the whole cell in quotes, and write each " inside it as "".'
            ) from error
        except UnicodeDecodeError as error:
            raise InputError(f"{path.name} mixes text encodings. Save it as UTF-8.") from error


def _sheet_rows(path: Path) -> Rows:
    from zipfile import BadZipFile

    from openpyxl import load_workbook

    try:
        book = load_workbook(path, read_only=True, data_only=True)
    except (BadZipFile, KeyError) as error:
        raise InputError(f"{path.name} is not an Excel workbook. Save it as XLSX or CSV.") from error
    try:
        for line, values in enumerate(book.worksheets[0].iter_rows(values_only=True), start=1):
            yield line, ["" if value is None else _clean(str(value)) for value in values]
    finally:
        book.close()
