"""A mix of aspects: the mean δ over those that both tracks have, and NaN if they share none."""

from collections.abc import Iterator, Mapping
from itertools import compress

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


class Comparison:
    """Some tracks, gathered once so that many others can be compared with them."""

    def __init__(self, mix: Mix, others: Rows | None) -> None:
        self.aspects, self.whole = mix.aspects, others is None
        self.size = mix.size if others is None else len(others)
        self.adders = [aspect.among(others) for aspect in mix.aspects]
        self.has = [(each.has if others is None else each.has[others]).view(np.uint8) for each in mix.aspects]
        self._shares: dict[tuple[bool, ...], Floats] = {}

    def line(self, row: int) -> Floats:
        """The distances from one track. Re-ranking asks for many, one at a time."""
        sums = self._sums(np.array([row]))[0]
        sums *= self._share(tuple([each.has.item(row) for each in self.aspects]))
        return _distances(sums)

    def distances(self, rows: Rows) -> Floats:
        distances = self._sums(rows)
        for places, share in self._groups(rows):
            distances[places if len(places) < len(rows) else slice(None)] *= share
        return _distances(distances)

    def closeness(self, rows: Rows) -> Floats:
        """For each track, its similarity, 1 − δ, to the nearest of `rows`."""
        if self.whole and len(self.aspects) == 1:
            return self.aspects[0].nearest(rows)
        best = np.full(self.size, np.nan, np.float32)
        step = max(1, BATCH_CELLS // max(self.size, 1))
        for places, share in self._groups(rows):
            for start in range(0, len(places), step):
                highest = self._sums(rows[places[start : start + step]]).max(axis=0)
                np.fmax(best, np.multiply(highest, share, out=highest), out=best)
        return best.clip(0, 1, out=best)

    def _groups(self, rows: Rows) -> Iterator[tuple[list[int], Floats]]:
        """The places of rows with the same aspects, and their share."""
        groups: dict[tuple[bool, ...], list[int]] = {}
        for place, pattern in enumerate(zip(*(each.has[rows].tolist() for each in self.aspects), strict=True)):
            groups.setdefault(pattern, []).append(place)
        for pattern, places in groups.items() if self.aspects else [((), list(range(len(rows))))]:
            yield places, self._share(pattern)

    def _share(self, pattern: tuple[bool, ...]) -> Floats:
        """1 over how many of the marked aspects each track has, or NaN for none."""
        if pattern not in self._shares:
            counts = sum(compress(self.has, pattern), np.zeros(self.size, np.uint8)).astype(np.float32)
            with np.errstate(invalid="ignore"):
                self._shares[pattern] = np.divide(counts, counts**2, out=counts)
        return self._shares[pattern]

    def _sums(self, rows: Rows) -> Floats:
        sums = np.zeros((len(rows), self.size), np.float32)
        for add in self.adders:
            add(rows, sums)
        return sums


def _distances(similarities: Floats) -> Floats:
    return np.abs(np.subtract(1, similarities, out=similarities), out=similarities)  # rounding can pass 1
