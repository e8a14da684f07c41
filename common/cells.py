"""Numbers and times in a table's cells. A column's spelling is decided once, from all of its values.

Deciding may take a pass over the column, so it waits for the first value that depends on it.
"""

import math
import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache

from dateutil import parser

from common.errors import InputError

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\\n"}
NUMBER = re.compile(r"[-+−]?[\d.,'’ \u00a0\u202f]*\d\.?([eE][-+]?\d+)?")
_EITHER_MARK = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_EITHER_ORDER = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?\d{2,4}(?!\d)")
_SHORT_YEAR = re.compile(r"(?:\d{1,2}[./-]\d{1,2}[./-]|(?:\d{1,2}[ -])?[^\W\d]{3,}[ -])(\d\d)(?: \d+:.*)?")
_GROUPING = str.maketrans({" ": "", "\u00a0": "", "\u202f": "", "'": "", "’": "", "−": "-"})
_DAY_NUMBER = re.compile(r"([1-5]\d{4})([.,]\d+)?")  # a spreadsheet's date, shown as a number
_UNIX = re.compile(r"\d{9,13}(\.\d*)?")


class BadCell(InputError):
    """One cell cannot be read. Any other `InputError` from a reader concerns its whole column."""


def number_reader(
    values: Iterable[str], column: str, beside: Iterable[str] = (), whole: bool = False
) -> Callable[[str], float | None]:
    """A reader for one column's numbers.

    Where it has only the likes of 1,234 or 1.234, the numbers `beside` it in the table decide. In a column of `whole`
    numbers, those are thousands.
    """
    decimal_mark = cache(lambda: _decimal_mark(values, beside, column, whole))

    def read(value: str) -> float | None:
        try:
            number = float(value)
        except ValueError:
            pass
        else:
            if "_" not in value and ("." not in value or decimal_mark() == "."):
                return number if math.isfinite(number) else None
        if value.casefold() in MISSING:
            return None
        if NUMBER.fullmatch(value):
            decimal, plain = decimal_mark(), value.translate(_GROUPING)
            group = "." if decimal == "," else ","
            digits = rf"([1-9]\d{{0,2}}(\{group}\d{{3}})+|\d*)"
            if re.fullmatch(rf"[-+]?{digits}(\{decimal}\d*)?([eE][-+]?\d{{1,2}})?", plain):
                return float(plain.replace(group, "").replace(decimal, "."))
        raise BadCell(f"'{value}' in the column '{column}' is not a number")

    return read


def _shown_mark(value: str) -> str | None:
    """The decimal mark, if this value leaves no doubt of it."""
    if _EITHER_MARK.fullmatch(value) or not NUMBER.fullmatch(value) or not (marks := re.findall(r"[.,]", value)):
        return None
    return {".": ",", ",": "."}[marks[-1]] if marks.count(marks[-1]) > 1 else marks[-1]


def _decimal_mark(values: Iterable[str], beside: Iterable[str], column: str, whole: bool) -> str:
    doubtful = ""
    for value in values:
        if _EITHER_MARK.fullmatch(value):
            doubtful = value if "," in value or not doubtful else doubtful
        elif mark := _shown_mark(value):
            return mark
    if not whole and len(marks := {*map(_shown_mark, beside)} - {None}) == 1:
        return str(marks.pop())
    if whole and "." in doubtful:
        return ","
    if not whole and "," in doubtful:
        raise InputError(
            f"In the column '{column}', {doubtful} could have a decimal comma or a thousands separator. "
            "Write the numbers with a decimal point and no separators."
        )
    return "."


def seconds_reader(values: Iterable[str], column: str, beside: Iterable[str] = ()) -> Callable[[str], float | None]:
    """A reader for lengths of time: seconds, or a clock's 3:45 and 1:03:45."""
    number = number_reader(values, column, beside)

    def read(value: str) -> float | None:
        if ":" not in value or not (match := re.fullmatch(r"(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)", value)):
            return number(value)
        hours, minutes, seconds = (float(part or 0) for part in match.groups())
        if hours and not seconds:  # which is what a spreadsheet makes of 3:45
            raise BadCell(f"'{value}' in the column '{column}' could be hours or minutes; give it in seconds")
        return 3600 * hours + 60 * minutes + seconds

    return read


def time_reader(values: Iterable[str], column: str) -> Callable[[str], datetime | None]:
    """A reader for one column's times: ISO, written out, or Unix time. Without a zone they count as UTC."""
    day_first = cache(lambda: _day_first(values, column))

    def read(value: str) -> datetime | None:
        if value.casefold() in MISSING or value == "0":
            return None
        first = bool(_EITHER_ORDER.match(value)) and day_first()
        try:
            time = _time(value, first)
        except (ValueError, OverflowError):
            advice = "; in a spreadsheet, format the column as dates" if _DAY_NUMBER.fullmatch(value) else ""
            raise BadCell(f"'{value}' in the column '{column}' is not a date{advice}") from None
        return time if time.tzinfo else time.replace(tzinfo=UTC)

    return read


def _day_first(values: Iterable[str], column: str) -> bool:
    doubtful = None
    for value in values:
        if match := _EITHER_ORDER.match(value):
            first, second = int(match[1]), int(match[3])
            if first > 12 or second > 12 or match[2] == ".":
                return second <= 12
            doubtful = doubtful or (value if first != second else None)
    if doubtful:
        raise InputError(
            f"In the column '{column}', {doubtful} could have the day or the month first. "
            "Write the dates as year-month-day."
        )
    return False


def _time(value: str, day_first: bool) -> datetime:
    if _UNIX.fullmatch(value):
        number = float(value)
        return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    try:
        return datetime.fromisoformat(value)
    except ValueError:
        if NUMBER.fullmatch(value) and not _EITHER_ORDER.match(value):
            raise
    time = parser.parse(value, default=datetime(1, 1, 1), dayfirst=day_first, tzinfos=_zone)
    if time.year == 1:
        raise ValueError
    return time


def _zone(name: str | None, offset: int | None) -> int:
    """A zone's abbreviation can mean several zones, so only an offset counts."""
    if name and offset is None:
        raise ValueError
    return offset or 0


@lru_cache(4096)
def year_of(value: str) -> int | None:
    """The year in a date of any spelling. Two digits mean the latest such year that has begun."""
    if match := _DAY_NUMBER.fullmatch(value):
        return (datetime(1899, 12, 30) + timedelta(int(match[1]))).year
    if match := re.search(r"(?<!\d)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)", value):
        return int(match[1])
    if match := _SHORT_YEAR.fullmatch(value):
        now = datetime.now(UTC).year
        return now - (now - int(match[1])) % 100
    return None
