"""Person and situation: a rule turns a value in the profile into a setting."""

import math
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from common.documents import Schema
from common.errors import suggest

MAINSTREAMINESS = "mainstreaminess"
"""A value that is computed from the seeds' genres, where the profile does not give it."""


class Rule(Schema):
    value: str = Field(description="An answer or score in the profile, such as mood_valence.")
    sets: str = Field(description="The setting, such as diversify or target_percentiles.energy.")
    map: dict[str, float | str] | None = Field(
        None,
        min_length=1,
        description="The setting for each value. Numbers in between are interpolated. "
        "Without a map, the setting is the value itself.",
    )

    def outcome(self, given: Any) -> Any:
        """None if the rule does not apply."""
        if given is None or given in ("", []):
            return None
        if self.map is None:
            return given
        points = sorted((_number(key), math.nan if isinstance(to, str) else to) for key, to in self.map.items())
        if not np.isnan([*points, (_number(given), 0)]).any():
            return float(np.interp(_number(given), *np.transpose(points)))
        return self.map.get(f"{given:g}" if isinstance(given, float) else str(given))


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return math.nan


def outcomes(rules: Iterable[Rule], values: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that these values give. Where rules meet on one, the mean of numbers holds, or the last text."""
    found: dict[str, list[Any]] = {}
    for rule in rules:
        if (outcome := rule.outcome(values.get(rule.value))) is not None:
            found.setdefault(rule.sets, []).append(outcome)
    return {
        name: fmean(each) if all(isinstance(one, int | float) for one in each) else each[-1]
        for name, each in found.items()
    }


_ENERGY, _VALENCE = "target_percentiles.energy", "target_percentiles.valence"
_ACTIVITIES = {
    "working": 35,
    "studying": 20,
    "exercising": 90,
    "relaxing": 15,
    "commuting": 55,
    "socializing": 75,
    "chores": 65,
}
PRESETS: dict[str, list[tuple[str, str, dict[Any, float] | None]]] = {
    "mood_match": [("mood_valence", _VALENCE, {-1: 10, 1: 90}), ("mood_arousal", _ENERGY, {-1: 10, 1: 90})],
    "mood_regulate": [("mood_valence", _VALENCE, {-1: 90, 1: 60}), ("mood_arousal", _ENERGY, {-1: 80, 1: 20})],
    "big_five": [
        ("openness", "diversify", {1: 0, 5: 0.6}),
        ("extraversion", _ENERGY, {1: 20, 5: 80}),
        ("agreeableness", _VALENCE, {1: 30, 5: 70}),
        ("neuroticism", _VALENCE, {1: 70, 5: 30}),
    ],
    "activity": [("activity", _ENERGY, dict(_ACTIVITIES))],
    "time_of_day": [("local_hour", _ENERGY, {0: 25, 4: 15, 9: 55, 18: 70, 24: 25})],
    "own_country": [("country", "region", None)],
    "own_genres": [("genre", "genres", None)],
}
"""Assumptions to start from, and no findings."""


def _expanded(given: Any) -> Any:
    given = [given] if isinstance(given, str | dict) else given
    if not isinstance(given, list | tuple):
        return given
    rules: list[Any] = []
    for each in given:
        if not isinstance(each, str):
            rules.append(each)
        elif each in PRESETS:
            rules += [{"value": value, "sets": sets, "map": points} for value, sets, points in PRESETS[each]]
        else:
            raise ValueError(f"There is no preset '{each}'. {suggest(each, PRESETS)}")
    return rules


Rules = Annotated[tuple[Rule, ...], BeforeValidator(_expanded, json_schema_input_type=list[str | Rule])]
