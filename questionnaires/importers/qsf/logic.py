"""Qualtrics's display, skip and branch logic as rules, where it rests on options that were picked."""

import re
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from questionnaires.importers.result import Written


class Unsupported(Exception):
    """Something cannot be converted. The message says why."""


class Pick(NamedTuple):
    """The value that a column has when an option is picked."""

    column: str
    value: Any


Picks = Mapping[str, Pick]
"""By the option's path, such as QID1/2, or QID1/2/3 in a matrix."""


def picked(picks: Picks, locator: str, operator: str) -> Written:
    path = re.sub(r"^q://|/Selectable(Choice|Answer)", "", locator)
    if path not in picks or operator not in ("Selected", "NotSelected"):
        raise Unsupported("it tests something other than an option picked in an earlier question")
    column, value = picks[path]
    return {column: value} if operator == "Selected" else {"not": [{column: value}]}


def unless(picks: Picks, locator: str, operator: str) -> Written:
    """The rule for the questions that a skip passes over."""
    return picked(picks, locator, {"Selected": "NotSelected", "NotSelected": "Selected"}.get(operator, ""))


def rule_from(logic: Mapping[str, Any], picks: Picks) -> Written:
    """Logic has numbered sets, and a set has numbered tests."""

    def of_set(tests: Mapping[str, Any]) -> Written:
        parts = _numbered(tests)
        rules = [picked(picks, str(part.get("LeftOperand")), str(part.get("Operator"))) for part in parts]
        return _joined(rules, {str(part.get("Conjuction")) for part in parts[1:]})  # Qualtrics's spelling

    sets = _numbered(logic)
    joints = {"And" if each.get("Type") == "AndIf" else "Or" for each in sets[1:]}
    return _joined(list(map(of_set, sets)), joints)


def all_of(rules: Iterable[Written]) -> Written:
    return reduce(_both, rules, {})


def _numbered(group: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    parts = [part for key, part in group.items() if key.isdigit()]
    if not (parts and all(isinstance(part, dict) for part in parts)):
        raise Unsupported("it is incomplete")
    return parts


def _joined(rules: list[Written], joints: set[str]) -> Written:
    if joints <= {"And"}:
        return all_of(rules)
    if joints == {"Or"}:
        return {"any": rules}
    raise Unsupported("it mixes 'and' with 'or'")


def _both(first: Written, second: Written) -> Written:
    """A rule has each key once. What would repeat one is added as 'not not'."""
    repeated = {key: value for key, value in second.items() if key in first and key != "not" and first[key] != value}
    excluded = [*first.get("not", []), *second.get("not", []), *([{"not": [repeated]}] if repeated else [])]
    distinct = list({repr(rule): rule for rule in excluded}.values())
    return {**first, **second, **{key: first[key] for key in repeated}, **({"not": distinct} if distinct else {})}
