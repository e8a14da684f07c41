"""The rows of a text file or a workbook, as cells of text, before anything is known of their meaning."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile, ZipInfo

from common.encoding import detect
from common.errors import InputError
from common.spreadsheet import unguard

SAMPLE_BYTES = 8_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_MEMBERS = 2000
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
        check_archive(path)
        return [partial(_sheet_rows, path)]
    with path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES)
        sample += b"\0" * (file.read(1) == b"\0")  # the other half of a line end in UTF-16
    encoding = detect(sample, path.name).encoding
    return [partial(_text_rows, path, encoding, separator) for separator in SEPARATORS]


def table_name(path: Path) -> str:
    """For messages, which so tell of sheets that go unread."""
    if path.suffix.lower() != ".xlsx":
        return path.name
    sheets = sum(member.filename.startswith("xl/worksheets/sheet") for member in _members(path))
    return f"{path.name} (first sheet only)" if sheets > 1 else path.name


def _members(path: Path) -> list[ZipInfo]:
    try:
        with ZipFile(path) as archive:
            return archive.infolist()
    except BadZipFile:
        return []  # Reading it will say what it should have been.


def check_archive(path: Path, limit: int = MAX_UNPACKED_BYTES, most: int = MAX_MEMBERS) -> None:
    """Refuse a ZIP file or a workbook that is too large. Python unpacks no more of a member than its stated size."""
    members = _members(path)
    if len(members) > most or sum(member.file_size for member in members) > limit:
        raise InputError(f"{path.name} unpacks to more than the limit of {limit // 10**6:,} MB or {most:,} files.")


def _clean(cells: list[str]) -> list[str]:
    cells = list(map(str.strip, cells))
    return list(map(unguard, cells)) if "\0'" in "\0" + "\0".join(cells) else cells


def _text_rows(path: Path, encoding: str, separator: str) -> Rows:
    with path.open(encoding=encoding, newline="") as file:
        lines = (line.replace("\0", "").replace("\ufeff", "") for line in file)
        try:
            yield from _split(lines, separator, path.name)
        except UnicodeError as error:
            raise InputError(f"{path.name} mixes text encodings. Save it as UTF-8.") from error


def _split(lines: Iterator[str], separator: str, name: str) -> Rows:
    """By the rules of CSV. A line that breaks them stands alone, so that a stray quote swallows no other row."""
    ahead: deque[str] = deque()
    number = 1

    def following(taken: list[str]) -> Iterator[str]:
        yield taken[0]
        while line := ahead.popleft() if ahead else next(lines, ""):
            taken.append(line)
            yield line

    while line := ahead.popleft() if ahead else next(lines, ""):
        taken = [line]
        cells = _by_the_rules(following(taken), separator) if '"' in line else line.split(separator)
        if cells is None:
            ahead.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = _with_stray_quotes(line.rstrip("\r\n"), separator, f"{name}, line {number}")
        yield number, _clean(cells)
        number += len(taken)


def _by_the_rules(lines: Iterator[str], separator: str) -> list[str] | None:
    try:
        cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return None
    swallows = separator == "\t" and any("\t" in cell and ("\n" in cell or "\r" in cell) for cell in cells)
    return None if swallows else cells


def _with_stray_quotes(line: str, separator: str, place: str) -> list[str]:
    """Exportify has written "Essential 12" Classics", and many tab-separated files never quote at all."""
    if len(line) > csv.field_size_limit():
        raise Malformed(f"{place}: a cell is longer than the limit of {csv.field_size_limit():,} characters.")
    mark, cells = re.escape(separator), []
    proper, stray = r'"((?:[^"]|"")*)"', rf'"((?:[^"\t]|"(?! *{mark}))*)"'
    either = re.compile(rf" *(?:(?:{proper}|{stray}) *|([^{mark}]*))(?:{mark}|$)")
    for match in either.finditer(line):
        quoted, loosely, plain = match.groups()
        if plain and separator != "\t" and plain.startswith('"') and plain.count('"') % 2:
            raise Malformed(
                f"{place}: a quotation mark is never closed. "
                'Put the whole cell in quotes, and write each " inside it as "".'
            )
        cells.append(quoted.replace('""', '"') if quoted else loosely or plain or "")
        if match.end() == len(line) and not line.endswith(separator):
            break
    return cells


def _sheet_rows(path: Path) -> Rows:
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file:
            sheet = load_workbook(file, read_only=True, data_only=True).worksheets[0]
            sheet.reset_dimensions()  # some writers state a smaller size than they fill
            for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
                yield line, _clean(["" if value is None else str(value) for value in values])
    except (BadZipFile, KeyError, ParseError, OSError) as error:
        if getattr(error, "errno", None):  # openpyxl's own complaint has none
            raise
        raise InputError(f"{path.name} is not an Excel workbook. Save it as XLSX or CSV.") from error
