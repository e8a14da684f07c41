"""Numbers and times in a table's cells. A column's spelling is decided once, from all of its values."""

import math
import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from dateutil import parser

from common.errors import InputError

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
_EITHER_MARK = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_EITHER_ORDER = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2\d{2,4}\b")
_GROUPING = str.maketrans({" ": "", "\u00a0": "", "\u202f": "", "'": "", "’": "", "−": "-"})


def number_reader(values: Iterable[str], column: str, whole: bool = False) -> Callable[[str], float | None]:
    """A reader for one column's numbers. In a column of `whole` numbers, 1,234 and 1.234 are thousands."""
    mark, doubtful = None, None
    for value in values:
        marks = re.findall(r"[.,]", value)
        if _EITHER_MARK.fullmatch(value):
            doubtful = doubtful or value
        elif marks and re.fullmatch(r"[-+−]?[\d.,' \u00a0\u202f]+([eE][-+]?\d+)?", value):
            grouped = marks.count(marks[-1]) > 1
            mark = {".": ",", ",": "."}[marks[-1]] if grouped else marks[-1]
            break
    if mark is None and doubtful:
        if whole:
            mark = "," if "." in doubtful else "."
        elif "," in doubtful:
            raise InputError(
                f"In the column '{column}', {doubtful} could have a decimal comma or a thousands separator. "
                "Write the numbers with a decimal point and no separators."
            )
    decimal, group = (",", ".") if mark == "," else (".", ",")
    grouped_right = re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{group}\d{{3}})+(\{decimal}\d*)?")

    def read(value: str) -> float | None:
        if value.casefold() in MISSING:
            return None
        plain = value.translate(_GROUPING)
        try:
            if group in plain and not grouped_right.fullmatch(plain):
                raise ValueError
            number = float(plain.replace(group, "").replace(decimal, "."))
        except ValueError:
            raise InputError(f"'{value}' in the column '{column}' is not a number") from None
        return number if math.isfinite(number) else None

    return read


def time_reader(values: Iterable[str], column: str) -> Callable[[str], datetime | None]:
    """A reader for one column's times: ISO, written out, or Unix time. Without a zone they count as UTC."""
    day_first, doubtful = None, None
    for value in values:
        if match := _EITHER_ORDER.match(value):
            first, second = int(match[1]), int(match[3])
            if first > 12 or second > 12 or match[2] == ".":
                day_first = second <= 12
                break
            doubtful = doubtful or (value if first != second else None)
    if day_first is None and doubtful:
        raise InputError(
            f"In the column '{column}', {doubtful} could have the day or the month first. "
            "Write the dates as year-month-day."
        )

    def parse(value: str) -> datetime:
        if re.fullmatch(r"\d{9,13}(\.\d*)?", value):
            number = float(value)
            return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
        try:
            return datetime.fromisoformat(value)
        except ValueError:
            numeric = _EITHER_ORDER.match(value)
            time = parser.parse(value, default=datetime(1, 1, 1), dayfirst=bool(day_first and numeric))
        if time.year == 1:
            raise ValueError
        return time

    def read(value: str) -> datetime | None:
        if value.casefold() in MISSING:
            return None
        try:
            time = parse(value)
        except (ValueError, OverflowError):
            raise InputError(f"'{value}' in the column '{column}' is not a date") from None
        return time if time.tzinfo else time.replace(tzinfo=UTC)

    return read


def year_of(value: str) -> int | None:
    """The year in a date of any spelling that gives it four digits."""
    match = re.search(r"(?<!\d)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)", value)
    return int(match[1]) if match else None
