"""A mix of aspects: the mean δ over those that both tracks have, and NaN if they share none."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from recommender.engine.aspects import Aspect
from recommender.engine.storage import Floats, Rows

DEFAULT_MIX = ("features", "tags", "listeners")
BATCH_CELLS = 12_000_000


class Mix:
    def __init__(self, aspects: Mapping[str, Aspect], size: int) -> None:
        self.names, self.aspects, self.size = list(aspects), list(aspects.values()), size

    def among(self, others: Rows | None) -> "Comparison":
        return Comparison(self, others)

    def distances(self, rows: Rows, others: Rows | None) -> Floats:
        """From each of `rows` to each of `others`, or to every track if that is None."""
        return self.among(others).distances(rows)

    def to_nearest(self, rows: Rows, others: Rows | None) -> Floats:
        """For each of `others`, the distance to the nearest of `rows`."""
        return 1 - self.among(others).closeness(rows)


class Comparison:
    """Some tracks, gathered once so that many others can be compared with them."""

    def __init__(self, mix: Mix, others: Rows | None) -> None:
        self.aspects, self.whole = mix.aspects, others is None
        self.size = mix.size if others is None else len(others)
        self.adders = [aspect.among(others) for aspect in mix.aspects]
        self.has = [aspect.has if others is None else aspect.has[others] for aspect in mix.aspects]

    def distances(self, rows: Rows) -> Floats:
        with np.errstate(invalid="ignore"):
            distances = 1 - self._sums(rows) / (self._owned(rows) @ self._has_as_numbers)
        return distances.clip(0, 1, out=distances)

    def closeness(self, rows: Rows) -> Floats:
        """For each track, its similarity, 1 − δ, to the nearest of `rows`."""
        if self.whole and len(self.aspects) == 1:
            return self.aspects[0].nearest(rows)
        best = np.full(self.size, np.nan, np.float32)
        groups: dict[tuple[float, ...], list[int]] = {}
        for row, owned in zip(rows.tolist(), self._owned(rows).tolist(), strict=True):
            groups.setdefault(tuple(owned), []).append(row)
        for pattern, group in groups.items():  # rows with the same aspects share their divisor
            shared = np.zeros(self.size, np.uint8)
            for has, owns in zip(self.has, pattern, strict=True):
                if owns:
                    shared += has
            for sums in self.batches(np.array(group)):
                with np.errstate(invalid="ignore"):
                    np.fmax(best, sums.max(axis=0) / shared, out=best)
        return best.clip(0, 1, out=best)

    def batches(self, rows: Rows) -> Iterator[Floats]:
        """The similarities summed over the aspects, for a few rows at a time."""
        step = max(1, BATCH_CELLS // max(self.size, 1))
        return (self._sums(rows[start : start + step]) for start in range(0, len(rows), step))

    def _sums(self, rows: Rows) -> Floats:
        sums = np.zeros((len(rows), self.size), np.float32)
        for add in self.adders:
            add(rows, sums)
        return sums

    def _owned(self, rows: Rows) -> Floats:
        return np.array([aspect.has[rows] for aspect in self.aspects], np.float32).reshape(len(self.has), len(rows)).T

    @cached_property
    def _has_as_numbers(self) -> Floats:
        return np.array(self.has, np.float32).reshape(len(self.has), self.size)
