"""A mix of aspects: the mean δ over those that both tracks have, and NaN if they share none."""

from collections.abc import Mapping
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from recommender.engine.aspects import Aspect
from recommender.engine.ranking import blocks
from recommender.engine.storage import Floats, Rows

DEFAULT_MIX = ("features", "tags", "listeners")
BATCH_CELLS = 12_000_000
Pattern = tuple[bool, ...]
"""Which of a mix's aspects a track has."""


class Mix:
    def __init__(self, aspects: Mapping[str, Aspect], size: int) -> None:
        self.names, self.aspects, self.size = list(aspects), list(aspects.values()), size

    def among(self, others: Rows | None) -> "Comparison":
        return Comparison(self, others)

    def distances(self, rows: Rows, others: Rows | None) -> Floats:
        """From each of `rows` to each of `others`, or to every track if that is None."""
        return self.among(others).distances(rows)


class Comparison:
    """Some tracks, gathered once so that many others can be compared with them."""

    def __init__(self, mix: Mix, others: Rows | None) -> None:
        self.aspects, self.whole = mix.aspects, others is None
        self.size = mix.size if others is None else len(others)
        self.adders = [aspect.among(others) for aspect in mix.aspects]
        self.has = [(each.has if others is None else each.has[others]).view(np.uint8) for each in mix.aspects]
        self._counted: dict[Pattern, NDArray[np.uint8]] = {}

    def line(self, row: int) -> Floats:
        """The distances from one track. Re-ranking asks for many, one at a time."""
        sums = self._sums(np.array([row]))[0]
        return _distances(sums, self._counts(tuple([each.has.item(row) for each in self.aspects])))

    def distances(self, rows: Rows) -> Floats:
        counts = np.zeros((len(rows), self.size), np.uint8)
        for pattern, places in self._groups(rows).items():
            counts[places] = self._counts(pattern)
        return _distances(self._sums(rows), counts)

    def closeness(self, rows: Rows) -> Floats:
        """For each track, its similarity, 1 − δ, to the nearest of `rows`."""
        if self.whole and len(self.aspects) == 1:
            return self.aspects[0].nearest(rows)
        best = np.full(self.size, np.nan, np.float32)
        step = max(1, BATCH_CELLS // max(self.size, 1))
        for pattern, places in self._groups(rows).items():
            for start in range(0, len(places), step):
                sums, counts = self._sums(rows[places[start : start + step]]), self._counts(pattern)
                for block in blocks(self.size):
                    np.fmax(best[block], _means(sums[:, block].max(axis=0), counts[block]), out=best[block])
        return best.clip(0, 1, out=best)

    def _groups(self, rows: Rows) -> dict[Pattern, list[int]]:
        """The places of the rows that have the same aspects."""
        groups: dict[Pattern, list[int]] = {}
        for place, pattern in enumerate(zip(*(each.has[rows].tolist() for each in self.aspects), strict=True)):
            groups.setdefault(pattern, []).append(place)
        return groups

    def _counts(self, pattern: Pattern) -> NDArray[np.uint8]:
        """How many of these aspects each track has."""
        if pattern not in self._counted:
            self._counted[pattern] = sum(compress(self.has, pattern), np.zeros(self.size, np.uint8))
        return self._counted[pattern]

    def _sums(self, rows: Rows) -> Floats:
        sums = np.zeros((len(rows), self.size), np.float32)
        for add in self.adders:
            add(rows, sums)
        return sums


def _means(sums: Floats, counts: NDArray[np.uint8]) -> Floats:
    """In place, with NaN for a count of 0."""
    with np.errstate(invalid="ignore"):
        return np.divide(sums, counts, out=sums)


def _distances(sums: Floats, counts: NDArray[np.uint8]) -> Floats:
    """From sums of similarities, in place."""
    return np.abs(np.subtract(1, _means(sums, counts), out=sums), out=sums)  # rounding can pass 1
