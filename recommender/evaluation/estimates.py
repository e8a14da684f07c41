"""From each listener's values to a figure with an interval. Listeners are the unit that is resampled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.evaluation.cases import Scale

RESAMPLES = 1000
FEWEST_FOR_INTERVAL = 10


@dataclass(frozen=True)
class Estimate:
    value: float | None = None
    low: float | None = None
    high: float | None = None
    listeners: int = 0


def bootstrap(statistic: Callable[[NDArray[np.intp]], float], count: int, seed: int) -> Estimate:
    """`statistic` takes the places of some of `count` listeners. The interval is the 95% percentile interval."""
    if not count:
        return Estimate()
    value, rng = statistic(np.arange(count)), np.random.default_rng(seed)
    if count < FEWEST_FOR_INTERVAL:
        return Estimate(value, listeners=count)
    resampled = [statistic(rng.integers(count, size=count)) for _ in range(RESAMPLES)]
    low, high = np.quantile(resampled, [0.025, 0.975]).tolist()
    return Estimate(value, low, high, count)


def mean(values: Sequence[float], seed: int) -> Estimate:
    known = np.array(values, float)
    return bootstrap(lambda drawn: float(known[drawn].mean()), len(known), seed)


def pooled(metric: Callable[..., float], tables: Sequence[NDArray[Any]], seed: int) -> Estimate:
    """A metric over all held-out tracks at once. Each listener has a table, whose columns are its arguments."""
    tables = [table for table in tables if len(table)]
    if not tables:
        return Estimate()
    owner, arguments = np.repeat(np.arange(len(tables)), [len(table) for table in tables]), np.concatenate(tables).T

    def statistic(drawn: NDArray[np.intp]) -> float:
        return metric(*np.repeat(arguments, np.bincount(drawn, minlength=len(tables))[owner], axis=1))

    return bootstrap(statistic, len(tables), seed)


def predict_ratings(tables: Sequence[NDArray[Any]], scale: Scale) -> list[NDArray[Any]]:
    """Each listener's held-out ratings beside predicted ones, from rows of rating, own mean and percentile rank.

    Scores are not ratings. So a rating is predicted by a regression on the listener's own mean and the track's
    rank, and that is fitted on the other half of the listeners.
    """
    tables = [table for table in tables if len(table)]
    if len(tables) < 2:
        return []
    predictions = []
    for half in (0, 1):
        others = np.concatenate(tables[1 - half :: 2])
        center = others.mean(axis=0)
        slopes = np.linalg.lstsq(others[:, 1:] - center[1:], others[:, 0] - center[0])[0]
        for table in tables[half::2]:
            predicted = center[0] + (table[:, 1:] - center[1:]) @ slopes
            predictions.append(np.column_stack([table[:, 0], np.clip(predicted, scale.low, scale.high)]))
    return predictions
