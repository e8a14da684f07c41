"""One row of a spreadsheet as an item."""

import re
from collections.abc import Mapping
from typing import Any

from common.cells import number_reader
from common.errors import InputError, suggest
from common.tables import plain_name
from questionnaires import world
from questionnaires.importers import answers
from questionnaires.importers.result import Written
from questionnaires.items import ITEM_TYPES
from questionnaires.items.choice import WithOptions
from questionnaires.scales import built_in_scales

SWITCHES = ("required", "not_applicable", "prefer_not_to_say", "other")
TYPE_NAMES = {
    **{name: name for name in ITEM_TYPES},
    **dict.fromkeys(("scale", "rating", "likert_scale"), "likert"),
    **dict.fromkeys(("single", "single_choice", "radio"), "choice"),
    **dict.fromkeys(("checkbox", "checkboxes", "multi"), "multiple"),
    **dict.fromkeys(("open", "free_text", "long_text", "short_text"), "text"),
    **{"semantic_differential": "differential", "numeric": "number", "rank": "ranking", "dropdown": "list"},
}
_YES = {"yes", "y", "true", "t", "1", "1.0", "x", "✓", "ja", "j", "wahr", "oui", "vrai", "sí", "si"}
_NO = {"no", "n", "false", "f", "0", "0.0", "nein", "falsch", "non", "faux"}
_REVERSED = {"r", "(r)", "rev", "reverse", "reversed", "negative", "-1", "−1"}
_FORWARD = {"forward", "normal", "positive", "+", "+1"}
_MARKED_REVERSED = re.compile(r"\s*[(\[](r|rev\.?|reversed?)[)\]](?=[.\s]*$)", re.I)

Row = Mapping[str, str]
"""The cells that hold something, by field."""


def item_from(row: Row, usual_scale: answers.Answers) -> Written:
    """`usual_scale` is for a Likert item that has none of its own. Raises `InputError`."""
    given = answers.parse(row["answers"]) if "answers" in row else None
    kind = _kind(row.get("type", ""), given)
    text = _MARKED_REVERSED.sub("", row["text"])
    item: Written = {"text": text} if kind == "likert" else {"type": kind, "text": text}
    item |= {key: row[key] for key in ("hint", "lead") if key in row}
    limits: Written = {key: row[key] for key in ("min", "max", "correct") if key in row}
    if kind != "choice":  # whose right answer is a code
        limits = {key: _number(text, key) for key, text in limits.items()}
    if kind in ("likert", "attention"):
        item["scale"] = _scale(given, limits.pop("min", None), limits.pop("max", None)) or usual_scale
    elif given:
        item |= _answers(kind, given)
    if plain_name(row.get("type", "")) == "short_text":
        item["lines"] = 1
    item |= limits
    for key in SWITCHES:
        if key in row and (value := _switch(row[key], key)) != (key == "required"):
            item[key] = value
    if _is_reversed(row, marked=text != row["text"]):
        item["reverse"] = True
    return item


def _kind(written: str, given: answers.Answers | None) -> str:
    if not written:
        if given is None or answers.is_numbered(given):
            return "likert"
        return "list" if isinstance(given, str) else "choice"
    if plain_name(written) == "multiple_choice":
        raise InputError(f"'{written}' could mean one answer or several. Write 'choice' or 'multiple'.")
    if plain_name(written) not in TYPE_NAMES:
        raise InputError(f"There is no item type '{written}'. {suggest(written, ITEM_TYPES)}")
    return TYPE_NAMES[plain_name(written)]


def _scale(given: answers.Answers | None, low: Any, high: Any) -> answers.Answers | None:
    if given and not answers.is_numbered(given):
        raise InputError("A scale's codes are whole numbers. Renumber them, or give the item the type 'choice'.")
    if (low, high) == (None, None):
        return answers.filled(given) if isinstance(given, dict) else given
    if not (isinstance(low, int) and isinstance(high, int) and 0 < high - low < 100):
        raise InputError("A scale needs both 'min' and 'max', as whole numbers with 'min' the lower.")
    points = answers.numbered(low, high)
    if isinstance(given, dict) and given.keys() <= points.keys():
        return points | given
    if isinstance(given, list) and len(given) in (2, len(points)):
        return points | dict(zip((low, high) if len(given) == 2 else points, given, strict=True))
    if given is None or (isinstance(given, str) and (low, high) == (1, len(built_in_scales()[given]))):
        return given or points
    raise InputError(f"The answers do not fit a scale from {low} to {high}. Correct them, or clear 'min' and 'max'.")


def _answers(kind: str, given: answers.Answers) -> Written:
    if issubclass(ITEM_TYPES[kind], WithOptions):
        return {"options": built_in_scales().get(given, given) if isinstance(given, str) else given}
    if kind not in ("differential", "slider") or isinstance(given, str) or len(given) != 2:
        usable = "the two ends, as in 'calm | lively'" if kind in ("differential", "slider") else "none"
        lists = f" ({' and '.join(world.LISTS)} need the type 'list')" if given in tuple(world.LISTS) else ""
        raise InputError(f"As answers, an item of type '{kind}' takes {usable}{lists}.")
    ends: Written = dict(zip(("low", "high"), given.values() if isinstance(given, dict) else given, strict=True))
    if isinstance(given, list):
        return ends
    first, last = given
    if kind == "differential" and first != 1:
        raise InputError("A differential is numbered from 1. For other numbers, use the type 'likert'.")
    return ends | ({"points": last} if kind == "differential" else {"min": first, "max": last})


def _number(text: str, column: str) -> float | None:
    number = number_reader([text], column)(text)
    return int(number) if number is not None and number.is_integer() else number


def _switch(text: str, column: str, yes: set[str] = _YES, no: set[str] = _NO) -> bool:
    if text.casefold() not in yes | no:
        raise InputError(
            f"'{text}' in the column '{column}' is unclear. Write {'yes or no' if no >= _NO else '+ or -'}."
        )
    return text.casefold() in yes


def _is_reversed(row: Row, marked: bool) -> bool:
    """Under 'reverse', 1 means yes. Under 'keying', it means no."""
    said = {True} if marked else set()
    if "reverse" in row:
        said.add(_switch(row["reverse"], "reverse", _YES | _REVERSED, _NO | _FORWARD))
    if "keying" in row:
        said.add(_switch(row["keying"], "keying", _REVERSED | {"-", "−", "–"}, _FORWARD | {"1", "1.0"}))
    if len(said) > 1:
        raise InputError("The row says both that the item is reversed and that it is not.")
    return True in said
