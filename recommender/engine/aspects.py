"""Aspects: the ways in which two tracks differ, each a distance δ in [0, 1].

They compute the similarity 1 − δ, and give 0 for a pair of which either track lacks the aspect.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.engine.lines import add_lines, entries, gather, places_in
from recommender.engine.ranking import blocks, only
from recommender.engine.storage import Flags, Floats, Rows, Store

ERA_YEARS = 30
FEW_TRACKS, FEW_ENTRIES = 50, 10_000  # up to which scipy's overhead would be most of a comparison
Adder = Callable[[Rows, Floats], None]
"""Adds the similarity of some rows to the tracks that it was made for, in place."""


class Aspect(Protocol):
    has: Flags

    def among(self, others: Rows | None) -> Adder:
        """Prepare to compare with `others`, or with every track if that is None."""

    def nearest(self, rows: Rows) -> Floats:
        """For every track, its highest similarity to any of `rows`, or NaN."""

    def total(self, rows: Rows, weights: Floats) -> Floats:
        """For every track, the weighted sum of its similarities to `rows`. One without the aspect gets a usual sum."""


class Dense:
    """Descriptors, standardized over the catalog: δ = (1 − cosine) / 2."""

    def __init__(self, points: Floats, by_track: Floats, has: Flags) -> None:
        # A column for each track: its unit vector and a 1, so that a dot product is 1 + cosine. Zeros if it has none.
        # That suits scoring the catalog. `by_track` is the transpose, from which some tracks are gathered faster.
        self.points, self.by_track, self.has = points, by_track, has
        self.vectors = by_track[:, :-1]

    @classmethod
    def read(cls, store: Store, name: str) -> Self:
        return cls(store.array(name), store.array(f"{name}.transposed"), store.array(f"{name}.has"))

    @staticmethod
    def write(store: Store, name: str, values: NDArray[Any]) -> bool:
        """A track that lacks only some descriptors gets the catalog's mean for those."""
        varying = [column for column in values.T if np.fmax.reduce(column) > np.fmin.reduce(column)]
        if not varying:
            return False
        points = np.zeros((len(varying) + 1, len(values)), np.float32)
        for place, column in enumerate(varying):
            raw = column.astype(np.float64)
            points[place] = np.nan_to_num((raw - np.nanmean(raw)) / np.nanstd(raw))
        lengths = np.linalg.norm(points, axis=0)
        points /= np.where(lengths > 0, lengths, 1)
        points[-1] = lengths > 0
        store.put(name, points)
        store.put(f"{name}.transposed", np.ascontiguousarray(points.T))
        store.put(f"{name}.has", lengths > 0)
        return True

    def among(self, others: Rows | None) -> Adder:
        points = self.points if others is None else self.by_track.take(others, axis=0).T.copy()

        def add(rows: Rows, out: Floats) -> None:
            halves = self.by_track.take(rows, axis=0) / 2
            for block in blocks(points.shape[1], len(rows)):
                out[:, block] += halves @ points[:, block]

        return add

    def total(self, rows: Rows, weights: Floats) -> Floats:
        summed = weights @ self.by_track[rows] / 2
        sums = summed[:-1] @ self.points[:-1]
        return np.add(sums, summed[-1], out=sums)

    def nearest(self, rows: Rows) -> Floats:
        best = np.full(len(self.has), np.nan, np.float32)
        if len(halves := self.by_track[rows[self.has[rows]]] / 2):
            for block in blocks(len(best), len(halves)):
                (halves @ self.points[:, block]).max(axis=0, out=best[block])
        return only(best.clip(0, 1, out=best), self.has)


class Sparse:
    """Tags, listeners or playlists, which a track has or lacks: δ = 1 − cosine."""

    def __init__(self, vectors: csr_array, transposed: csr_array, has: Flags) -> None:
        self.vectors, self.transposed, self.has = vectors, transposed, has

    @classmethod
    def of(cls, values: csr_array) -> Self:
        vectors = (values > 0).astype(np.float32)
        sizes = np.diff(vectors.indptr)
        vectors.data /= np.repeat(np.sqrt(sizes), sizes)
        return cls(vectors, vectors.T.tocsr(), sizes > 0)

    @classmethod
    def read(cls, store: Store, name: str) -> Self:
        return cls(store.sparse(name), store.sparse(f"{name}.transposed"), store.array(f"{name}.has"))

    @classmethod
    def write(cls, store: Store, name: str, values: csr_array) -> bool:
        if not values.nnz:
            return False
        aspect = cls.of(values)
        store.put_sparse(name, aspect.vectors)
        store.put_sparse(f"{name}.transposed", aspect.transposed)
        store.put(f"{name}.has", aspect.has)
        return True

    @cached_property
    def _company(self) -> float:
        """How many tracks share a tag, a listener or a playlist, on average over the tracks that have it."""
        sizes = np.diff(self.transposed.indptr).astype(float)
        return float(sizes @ sizes / sizes.sum())

    def among(self, others: Rows | None) -> Adder:
        if others is None:
            return self._add_to_all
        if len(others) <= FEW_TRACKS and len((own := gather(self.vectors, others))[0]) <= FEW_ENTRIES:
            return self._among_few(*own)
        # All values in a track's vector are the same, so a cosine is a count of shared columns times two of them.
        scales = self.vectors.data.take(self.vectors.indptr.take(others), mode="clip")
        shared = self._counter(others)

        def add(rows: Rows, out: Floats) -> None:
            for place, row in enumerate(rows.tolist()):
                columns, values = entries(self.vectors, row)
                if len(columns):
                    out[place] += shared(columns).astype(np.float32) * values[0] * scales

        return add

    def _counter(self, others: Rows) -> Callable[[NDArray[Any]], NDArray[Any]]:
        """How many of some columns each of `others` has."""
        if len(others) < 10 * self._company:  # then turning their vectors over costs less than it saves
            transposed = self.vectors[others].tocsc()
            return lambda columns: np.bincount(places_in(transposed, columns), minlength=len(others))
        slots = np.zeros(len(self.has), np.min_scalar_type(len(others)))  # every other track counts in slot 0
        slots[others] = np.arange(1, len(others) + 1)
        own = slots[others].astype(np.intp)

        def count(columns: NDArray[Any]) -> NDArray[Any]:
            found = slots.take(places_in(self.transposed, columns), mode="clip")
            return np.bincount(found, minlength=len(others) + 1).take(own, mode="clip")

        return count

    def _among_few(self, columns: NDArray[Any], values: Floats, counts: NDArray[Any]) -> Adder:
        """As dense vectors over the columns that they use. The place 0 stands for every other column."""
        places = np.zeros(self.vectors.shape[1], np.int16)
        places[columns] = np.arange(1, len(columns) + 1)

        def spread(columns: NDArray[Any], values: Floats, counts: NDArray[Any]) -> Floats:
            dense = np.zeros((len(counts), width), np.float32)
            dense[np.arange(len(counts)).repeat(counts), places[columns]] = values
            return dense

        width = len(columns) + 1
        theirs = spread(columns, values, counts).T

        def add(rows: Rows, out: Floats) -> None:
            out += spread(*gather(self.vectors, rows)) @ theirs

        return add

    def _add_to_all(self, rows: Rows, out: Floats) -> None:
        for row, line in zip(rows, out, strict=True):
            add_lines(self.transposed, *entries(self.vectors, row), line)

    def total(self, rows: Rows, weights: Floats) -> Floats:
        query, sums = np.zeros(self.vectors.shape[1], np.float32), np.zeros(len(self.has), np.float32)
        add_lines(self.vectors, rows, weights, query)
        columns = np.flatnonzero(query != 0)
        add_lines(self.transposed, columns, query[columns], sums)
        return sums

    def nearest(self, rows: Rows) -> Floats:
        best, line = np.zeros((2, len(self.has)), np.float32)
        for row in rows:
            line.fill(0)
            add_lines(self.transposed, *entries(self.vectors, row), line)
            np.maximum(best, line, out=best)
        return only(best.clip(0, 1, out=best), self.has & self.has[rows].any())


class Scalar:
    """A gap between two numbers, at most 1: years over 30, or the codes of artists or of countries."""

    def __init__(self, levels: Floats, places: Rows, has: Flags) -> None:
        # The distinct values, with NaN last, and each track's place among them.
        self.levels, self.places, self.has = levels, places, has

    @classmethod
    def read(cls, store: Store, name: str) -> Self:
        return cls(store.array(name), store.array(f"{name}.places"), store.array(f"{name}.has"))

    @staticmethod
    def write(store: Store, name: str, values: NDArray[Any]) -> bool:
        if np.isnan(values).all():
            return False
        levels, places = np.unique(np.append(values, np.nan).astype(np.float32), return_inverse=True)
        store.put(name, levels)
        store.put(f"{name}.places", places[:-1])
        store.put(f"{name}.has", ~np.isnan(values))
        return True

    def among(self, others: Rows | None) -> Adder:
        values = self.levels.take(self.places if others is None else self.places[others])

        def add(rows: Rows, out: Floats) -> None:
            own = self.levels[self.places[rows]]
            for block in blocks(len(values), len(rows)):
                out[:, block] += _nearness(own, values[block])

        return add

    def total(self, rows: Rows, weights: Floats) -> Floats:
        sums = self._by_level(rows, lambda nearness: weights @ nearness)
        sums[-1] = sums @ self._shares
        return sums.take(self.places, mode="clip")

    def nearest(self, rows: Rows) -> Floats:
        best = self._by_level(rows, lambda nearness: nearness.max(axis=0, initial=0))
        best[-1 if self.has[rows].any() else 0 :] = np.nan
        return best.take(self.places, mode="clip")

    @cached_property
    def _shares(self) -> Floats:
        """Each value's share of the tracks that have one."""
        counts = np.bincount(self.places[self.has], minlength=len(self.levels))
        return (counts / counts.sum()).astype(np.float32)

    def _by_level(self, rows: Rows, reduce: Callable[[Floats], Floats]) -> Floats:
        own = self.levels[self.places[rows]]
        return np.concatenate([reduce(_nearness(own, self.levels[b])) for b in blocks(len(self.levels), len(own))])


def _nearness(first: Floats, second: Floats) -> Floats:
    gaps = first[:, None] - second
    np.subtract(1, np.abs(gaps, out=gaps), out=gaps)
    return np.fmax(gaps, np.zeros(len(second), np.float32), out=gaps)  # vectorized only against an array


KINDS: dict[str, type[Dense | Sparse | Scalar]] = {"dense": Dense, "sparse": Sparse, "scalar": Scalar}
