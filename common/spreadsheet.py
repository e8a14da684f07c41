"""Writing CSV in which text stays text when a spreadsheet opens it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

_RISKY = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠", "'")


def guard(text: str) -> str:
    return "'" + text if text.startswith(_RISKY) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and text.startswith(_RISKY, 1) else text


def cell(value: Any) -> str:
    """Equal values, such as 1, 1.0 and True, are written alike."""
    if isinstance(value, str):
        return '"' + guard(value).replace('"', '""') + '"' if value else ""
    if isinstance(value, float):
        return str(value + 0.0).removesuffix(".0") if math.isfinite(value) else ""
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return str(int(value) if isinstance(value, bool) else value)


def csv_lines(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> str:
    """Text is quoted, so that a ';' in it opens no new cell. A missing value is not, since R refuses ""
    as a number. Before Python 3.12 the csv module cannot do both."""
    by_column = (_cells([row.get(name) for row in rows]) for name in columns)
    return "\n".join([*map(",".join, zip(*by_column, strict=True)), ""])


def _cells(values: list[Any]) -> Iterable[str]:
    return map({value: cell(value) for value in set(values)}.__getitem__, values)


def csv_text(rows: Iterable[Mapping[Any, Any]], columns: Sequence[str]) -> str:
    """With a header. The columns' names are ours, and need no quotes."""
    return f"{','.join(columns)}\n{csv_lines(list(rows), columns)}"
