"""Targets on track attributes, such as a tempo or a level of energy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from recommender.engine.index import Index
from recommender.engine.ranking import filled
from recommender.engine.reasons import Blend, Reason, weighted_sum
from recommender.engine.storage import Floats, Rows

RELEVANCE = Reason("relevance")


def gaps(index: Index, settings: Any, rows: Rows | slice = slice(None)) -> dict[str, Floats]:
    """For each target, how far these tracks are from it: as a share of the attribute's range, and at most 1."""
    wanted = {
        name: float(np.interp(percent, np.arange(101), index.percentiles(name)))
        for name, percent in settings.target_percentiles.items()
    }
    found = {}
    for name, target in (wanted | settings.targets).items():
        values, percentiles = index.attribute(name), index.percentiles(name)
        assert values is not None
        spread = float(percentiles[99] - percentiles[1] or percentiles[100] - percentiles[0] or 1)
        found[name] = (np.abs(values[rows] - target) / spread).clip(0, 1)
    return found


def blend(index: Index, settings: Any, relevance: Callable[[], Floats]) -> Blend | None:
    """The weighted mean of relevance, from 0 to 1, and of the nearness to each target."""
    if not settings.target_weight or not (found := gaps(index, settings)):
        return None
    nearness = {Reason("target", name): filled(1 - gap) for name, gap in found.items()}
    total = 1 + settings.target_weight * len(nearness)
    weights = {RELEVANCE: 1 / total} | dict.fromkeys(nearness, settings.target_weight / total)
    return Blend({RELEVANCE: relevance(), **nearness}, weighted_sum(weights))
