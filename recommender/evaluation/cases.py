"""The listeners of an evaluation: what the recommender is told of each, and what it should find."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from common.errors import InputError
from recommender.engine.build import Columns
from recommender.engine.storage import Rows
from recommender.evaluation.listens import Listens, latest_ratings
from recommender.evaluation.splits import Split


@dataclass(frozen=True)
class Scale:
    """What ratings mean. Without any, every play is liked and has a gain of 1."""

    low: float = 0
    high: float = 1
    neutral: float = 0
    """A track is relevant if its rating is above this."""
    unrated: float = 1
    """What a play without a rating counts as."""

    @classmethod
    def of(cls, listens: Listens, neutral: float | None = None) -> "Scale | None":
        """From the lowest to the highest rating given, or None if they do not vary."""
        ratings = listens["rating"][~np.isnan(listens["rating"])].astype(float)
        if not len(ratings) or (low := ratings.min()) == (high := ratings.max()):
            return None
        neutral = (low + high) / 2 if neutral is None else neutral
        if neutral >= high:
            raise InputError(f"No track is rated above {neutral:g}. The ratings run from {low:g} to {high:g}.")
        return cls(low, high, neutral, ratings[ratings > neutral].mean())

    def gains(self, ratings: Any) -> Any:
        """Ratings as they are, or shifted so that none is negative."""
        return np.nan_to_num(ratings, nan=self.unrated) - min(self.low, 0)


@dataclass(frozen=True)
class Tracks:
    """Some of one listener's tracks, by row."""

    rows: Rows
    ratings: NDArray[Any]
    """NaN where there is none."""
    liked: NDArray[np.bool_]


@dataclass(frozen=True)
class Case:
    listener: int
    given: Tracks
    held: Tracks
    values: dict[str, Any]
    """Country, age and traits, as a participant's profile would have them."""


def cases(split: Split, columns: Columns, scale: Scale | None, rng: np.random.Generator) -> Iterator[Case]:
    """In random order, the listeners who like at least one given track and one held-out track."""
    given, test = (part[np.argsort(part["listener"], kind="stable")] for part in (split.given, split.test))
    sides = [(part, np.ascontiguousarray(part["listener"])) for part in (given, test)]
    for listener in rng.permutation(np.intersect1d(given["listener"], test["listener"])).tolist():
        known, held = (_tracks(part[slice(*who.searchsorted([listener, listener + 1]))], scale) for part, who in sides)
        if known.liked.any() and held.liked.any():
            numbers = {name: float(values[listener]) for name, values in columns.listener_numbers.items()}
            values: dict[str, Any] = {name: value for name, value in numbers.items() if not np.isnan(value)}
            if columns.listener_countries and columns.listener_countries[listener]:
                values["country"] = columns.listener_countries[listener]
            yield Case(listener, known, held, values)


def _tracks(listens: Listens, scale: Scale | None) -> Tracks:
    rows = np.unique(listens["row"])
    ratings = np.full(len(rows), np.nan)
    if scale is None:
        return Tracks(rows, ratings, np.ones(len(rows), bool))
    rated = latest_ratings(listens)
    ratings[rows.searchsorted(rated["row"])] = rated["rating"]
    return Tracks(rows, ratings, ~(ratings <= scale.neutral))
