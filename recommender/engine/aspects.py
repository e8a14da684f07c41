"""Aspects: the ways in which two tracks differ, each a distance in [0, 1], or NaN where a track lacks it."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.engine.storage import Floats, Rows, Store

ERA_YEARS = 30
DEFAULT_MIX = ("features", "tags", "listeners")


class Aspect(Protocol):
    def distances(self, rows: Rows, others: Rows | None) -> Floats:
        """From each of `rows` to each of `others`, or to every track if that is None."""


def _among(array: Any, others: Rows | None) -> Any:
    return array if others is None else array[others]


class Dense:
    """Descriptors, standardized over the catalog: δ = (1 − cosine) / 2."""

    def __init__(self, store: Store, name: str) -> None:
        self.vectors = store.array(f"aspect.{name}")  # of unit length, or NaN

    @staticmethod
    def write(store: Store, name: str, values: NDArray[Any]) -> bool:
        """A track that lacks only some descriptors gets the catalog's mean for those."""
        columns = [i for i, column in enumerate(values.T) if np.fmax.reduce(column) > np.fmin.reduce(column)]
        if not columns:
            return False
        vectors = np.empty((len(values), len(columns)), np.float32)
        for place, column in enumerate(columns):
            raw = values[:, column].astype(np.float64)
            vectors[:, place] = np.nan_to_num((raw - np.nanmean(raw)) / np.nanstd(raw))
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        vectors /= np.where(lengths > 0, lengths, np.nan)
        store.put(f"aspect.{name}", vectors)
        return True

    def distances(self, rows: Rows, others: Rows | None) -> Floats:
        cosine = self.vectors[rows] @ _among(self.vectors, others).T
        cosine *= -0.5
        cosine += 0.5
        return np.clip(cosine, 0, 1, out=cosine)


class Sparse:
    """Tags or listeners: δ = 1 − cosine."""

    def __init__(self, store: Store, name: str) -> None:
        self.vectors = store.sparse(f"aspect.{name}")
        self.transposed = store.sparse(f"aspect.{name}.transposed")
        self.lacking = store.array(f"aspect.{name}.lacking")

    @staticmethod
    def write(store: Store, name: str, values: csr_array) -> bool:
        if not values.nnz:
            return False
        vectors = values.astype(np.float32)
        sizes = np.diff(vectors.indptr)
        vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), sizes)
        store.put_sparse(f"aspect.{name}", vectors)
        store.put_sparse(f"aspect.{name}.transposed", vectors.T.tocsr())
        store.put(f"aspect.{name}.lacking", sizes == 0)
        return True

    def distances(self, rows: Rows, others: Rows | None) -> Floats:
        right = self.transposed if others is None else self.vectors[others].T
        distances = np.clip(1 - (self.vectors[rows] @ right).toarray(), 0, 1)
        distances[self.lacking[rows]] = np.nan
        distances[:, _among(self.lacking, others)] = np.nan
        return distances


class Scalar:
    """A gap between two numbers, at most 1: years over 30, or the codes of artists or of countries."""

    def __init__(self, store: Store, name: str) -> None:
        self.values = store.array(f"aspect.{name}")

    @staticmethod
    def write(store: Store, name: str, values: NDArray[Any]) -> bool:
        if np.isnan(values).all():
            return False
        store.put(f"aspect.{name}", values.astype(np.float32))
        return True

    def distances(self, rows: Rows, others: Rows | None) -> Floats:
        return np.minimum(np.abs(self.values[rows, None] - _among(self.values, others)), 1)


KINDS: dict[str, type[Dense | Sparse | Scalar]] = {"dense": Dense, "sparse": Sparse, "scalar": Scalar}


class Mix:
    """The mean over the aspects that both tracks have."""

    def __init__(self, aspects: Sequence[Aspect], size: int) -> None:
        self.aspects, self.size = aspects, size

    def distances(self, rows: Rows, others: Rows | None) -> Floats:
        if len(self.aspects) == 1:
            return self.aspects[0].distances(rows, others)
        total = np.zeros((len(rows), self.size if others is None else len(others)), np.float32)
        count = np.zeros_like(total)
        for aspect in self.aspects:
            distances = aspect.distances(rows, others)
            count += ~np.isnan(distances)
            total += np.fmax(distances, 0)
        with np.errstate(invalid="ignore"):
            return total / count

    def to_nearest(self, rows: Rows, others: Rows | None) -> Floats:
        """For each of `others`, the distance to the nearest of `rows`."""
        nearest = np.full(self.size if others is None else len(others), np.nan, np.float32)
        batch = max(1, 20_000_000 // max(len(nearest), 1))
        for start in range(0, len(rows), batch):
            distances = self.distances(rows[start : start + batch], others)
            np.fmin(nearest, np.fmin.reduce(distances, axis=0), out=nearest)
        return nearest
