"""Writing CSV in which text stays text when a spreadsheet opens it."""

import csv
import math
from collections.abc import Iterable
from datetime import datetime
from typing import Any, TextIO

_RISKY = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠", "'")


def guard(text: str) -> str:
    return "'" + text if text.startswith(_RISKY) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and text.startswith(_RISKY, 1) else text


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return guard(value)
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return ""
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return value


def write_rows(file: TextIO, rows: Iterable[Iterable[Any]]) -> None:
    """Missing values become empty cells. Text is quoted, so that a ';' inside it opens no new cell."""
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(
        [_cell(value) for value in row] for row in rows
    )
