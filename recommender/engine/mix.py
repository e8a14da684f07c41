"""A mix of aspects: the mean δ over those that both tracks have, and NaN if they share none."""

from collections.abc import Mapping
from itertools import compress
from typing import Any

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
        self.has = [(each.has if others is None else each.has[others]).view(np.uint8) for each in mix.aspects]

    def distances(self, rows: Rows) -> Floats:
        shared = np.zeros((len(rows), self.size), np.uint8)
        for aspect, has in zip(self.aspects, self.has, strict=True):
            shared += aspect.has[rows, None].view(np.uint8) * has
        with np.errstate(invalid="ignore"):
            distances: Any = 1 - self._sums(rows) / shared
        return distances.clip(0, 1, out=distances)

    def closeness(self, rows: Rows) -> Floats:
        """For each track, its similarity, 1 − δ, to the nearest of `rows`."""
        if self.whole and len(self.aspects) == 1:
            return self.aspects[0].nearest(rows)
        best = np.full(self.size, np.nan, np.float32)
        groups: dict[tuple[bool, ...], list[int]] = {}
        for row in rows.tolist():
            groups.setdefault(tuple(aspect.has[row] for aspect in self.aspects), []).append(row)
        step = max(1, BATCH_CELLS // max(self.size, 1))
        for pattern, group in groups.items():  # rows with the same aspects share their divisor
            shared = np.zeros(self.size, np.uint8)
            for has in compress(self.has, pattern):
                shared += has
            for start in range(0, len(group), step):
                highest = self._sums(np.array(group[start : start + step])).max(axis=0)
                with np.errstate(invalid="ignore"):
                    np.fmax(best, np.divide(highest, shared, out=highest), out=best)
        return best.clip(0, 1, out=best)

    def _sums(self, rows: Rows) -> Floats:
        sums = np.zeros((len(rows), self.size), np.float32)
        for add in self.adders:
            add(rows, sums)
        return sums
