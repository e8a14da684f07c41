"""The rows of a text file or a workbook, as cells of text, before anything is known of their meaning."""

import csv
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from common.encoding import detect
from common.errors import InputError
from common.spreadsheet import unguard

SAMPLE_BYTES = 8_000_000
SEPARATORS = "\t,;|"
OTHER_SPREADSHEETS = {".xls", ".xlsb", ".ods", ".numbers"}

Rows = Iterator[tuple[int, list[str]]]
"""Each row with its line."""


class Malformed(InputError):
    """The file cannot be split at this separator."""


def readers(path: Path) -> list[Callable[[], Rows]]:
    """The ways to read the file: one for each separator. Of a workbook, the first sheet is read."""
    if path.suffix.lower() in OTHER_SPREADSHEETS:
        raise InputError(f"{path.name} cannot be read. Save it as XLSX or CSV.")
    if path.suffix.lower() == ".xlsx":
        return [partial(_sheet_rows, path)]
    with path.open("rb") as file:
        encoding = detect(file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES), path.name).encoding
    return [partial(_text_rows, path, encoding, separator) for separator in SEPARATORS]


def _clean(cells: list[str]) -> list[str]:
    cells = list(map(str.strip, cells))
    return list(map(unguard, cells)) if "\0'" in "\0" + "\0".join(cells) else cells


def _text_rows(path: Path, encoding: str, separator: str) -> Rows:
    with path.open(encoding=encoding, newline="") as file:
        lines = (line.replace("\0", "").replace("\ufeff", "") for line in file)
        try:
            yield from _tab_rows(lines) if separator == "\t" else _quoted_rows(lines, separator, path.name)
        except UnicodeError as error:
            raise InputError(f"{path.name} mixes text encodings. Save it as UTF-8.") from error


def _quoted_rows(lines: Iterator[str], separator: str, name: str) -> Rows:
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield line, _clean(cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise Malformed(
            f"{name}, line {line}: a quotation mark is out of place ({error}). "
            'Put the whole cell in quotes, and write each " inside it as "".'
        ) from error


def _tab_rows(lines: Iterator[str]) -> Rows:
    """Some writers of tab-separated files quote cells, and others never do. So quotes are text, unless they
    enclose whole cells and swallow no other row."""
    ahead: deque[str] = deque()
    number = 1

    def following(taken: list[str]) -> Iterator[str]:
        yield taken[0]
        while line := ahead.popleft() if ahead else next(lines, ""):
            taken.append(line)
            yield line

    while line := ahead.popleft() if ahead else next(lines, ""):
        cells, taken = line.split("\t"), [line]
        if '"' in line:
            if quoted := _tab_cells(following(taken)):
                cells = quoted
            else:
                ahead.extendleft(reversed(taken[1:]))
                del taken[1:]
        yield number, _clean(cells)
        number += len(taken)


def _tab_cells(lines: Iterator[str]) -> list[str] | None:
    try:
        cells = next(csv.reader(lines, delimiter="\t", skipinitialspace=True, strict=True))
    except csv.Error:
        return None
    return None if any("\t" in cell and len(cell.splitlines()) > 1 for cell in cells) else cells


def _sheet_rows(path: Path) -> Rows:
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file:
            sheet = load_workbook(file, read_only=True, data_only=True).worksheets[0]
            sheet.reset_dimensions()  # some writers state a smaller size than they fill
            for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
                yield line, _clean(["" if value is None else str(value) for value in values])
    except (BadZipFile, KeyError, ParseError) as error:
        raise InputError(f"{path.name} is not an Excel workbook. Save it as XLSX or CSV.") from error
