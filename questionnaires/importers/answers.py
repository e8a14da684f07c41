"""An item's answers as one piece of text, the way people type them in a cell."""

import re
from typing import Any

from common.errors import InputError
from questionnaires import world
from questionnaires.scales import built_in_scales

MAX_FILLED = 11  # points
_CODED = re.compile(r"\s*([-+−]?[\w.]+)\s*=\s*(.*)|\s*([-+−]?\d+)\s*(?::|[.)]|\s[-–])\s+(.+)", re.S)
_RANGE = re.compile(r"([-+−]?\d{1,3})\s*(?:[-–]|to|\.{2,3}|…)\s*([-+−]?\d{1,3})", re.I)

Answers = str | list[str] | dict[Any, str]
"""The name of built-in ones, labels, or a label for each code."""


def parse(text: str) -> Answers:
    """From 'agreement5', 'Never | Often', '0 = Never; 1 = Often', '1-7', or one answer on each line."""
    if (name := re.sub(r"[\s_]", "", text.casefold())) in (*built_in_scales(), *world.LISTS):
        return name
    if ends := _RANGE.fullmatch(text):
        return numbered(int(_code(ends[1])), int(_code(ends[2])))
    separator = next((each for each in (r"\|", r"[\r\n]", ";") if re.search(each, text)), r",(?=\s*[-+−]?\w+\s*=)")
    parts = [part for each in re.split(separator, text) if (part := each.strip(" \t\u00a0;,"))]
    if len(parts) < 2:
        raise InputError(
            f"'{text[:80]}' is no list of answers. Put | between them, or name a built-in scale "
            f"({', '.join(built_in_scales())})."
        )
    matches = [_CODED.fullmatch(part) for part in parts]
    if not any(matches):
        return parts
    coded: dict[Any, str] = {}
    for part, match in zip(parts, matches, strict=True):
        code = _code((match[1] or match[3]) if match else part)
        if not (match or isinstance(code, int)):
            raise InputError(f"The answer '{part}' has no code, and others have one. Write it as 'code = {part}'.")
        if code in coded:
            raise InputError(f"Two answers have the code {code}. Give each its own.")
        coded[code] = ((match[2] or match[4]) if match else "") or str(code)
    return coded


def numbered(first: int, last: int) -> dict[Any, str]:
    return {point: str(point) for point in range(first, last + 1)}


def is_numbered(answers: Answers) -> bool:
    """Whether they can be the points of a scale."""
    if isinstance(answers, dict):
        return all(isinstance(code, int) for code in answers)
    return isinstance(answers, list) or answers in built_in_scales()


def filled(points: dict[Any, str]) -> dict[Any, str]:
    """Scales are often given by their ends alone. The points between them are labeled with their numbers."""
    low, high = min(points, default=0), max(points, default=0)
    if len(points) > 3 or not 2 <= high - low < MAX_FILLED:
        return points
    return dict(sorted((numbered(low, high) | points).items(), reverse=next(iter(points)) == high))


def _code(text: str) -> int | str:
    return int(text.replace("−", "-")) if re.fullmatch(r"[-+−]?[0-9]{1,18}", text) else text
