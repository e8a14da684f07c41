"""Writing CSV in which text stays text when a spreadsheet opens it."""

import io
import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, TextIO

_RISKY = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠", "'")


def guard(text: str) -> str:
    return "'" + text if text.startswith(_RISKY) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and text.startswith(_RISKY, 1) else text


@lru_cache(maxsize=4096)  # so equal values, such as 1, 1.0 and True, must be written alike
def cell(value: Any) -> str:
    if isinstance(value, str):
        return '"' + guard(value).replace('"', '""') + '"' if value else ""
    if isinstance(value, float):
        return str(value + 0.0).removesuffix(".0") if math.isfinite(value) else ""
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return str(int(value) if isinstance(value, bool) else value)


def write_rows(file: TextIO, rows: Iterable[Iterable[Any]]) -> None:
    """Text is quoted, so that a ';' in it opens no new cell. A missing value is not, since R refuses ""
    as a number. Before Python 3.12 the csv module cannot do both."""
    file.writelines(",".join(map(cell, row)) + "\n" for row in rows)


def csv_text(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> str:
    """With a header. The columns' names are ours, and need no quotes."""
    text = io.StringIO()
    write_rows(text, (map(row.get, columns) for row in rows))
    return f"{','.join(columns)}\n{text.getvalue()}"
