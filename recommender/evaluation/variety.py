"""Eq. 14 as a sum, and with the other two distances that the paper names. `measured.diversity` is its usual form."""

from collections.abc import Callable, Sequence
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse

from recommender.engine.ranking import known_mean

Vectors = Any
"""A row for each track of a list, as an array or a sparse matrix. A track that lacks the aspect has zeros."""
Distances = NDArray[np.float64]


def summed(mean: float | None, length: int) -> float | None:
    """The sum over unordered pairs. A pair that cannot be compared counts as the mean of the others."""
    return None if mean is None else mean * comb(length, 2)


def pearson(vectors: Vectors) -> Distances:
    """(1 − r) / 2, with r the correlation of two tracks' vectors."""
    products, sums = _products(vectors), np.asarray(vectors.sum(axis=1), np.float64)
    covariance = products - np.outer(sums, sums) / vectors.shape[1]
    variance = covariance.diagonal()
    deviation = np.sqrt(np.where(variance > 1e-6 * products.diagonal(), variance, np.nan))
    return np.clip((1 - covariance / np.outer(deviation, deviation)) / 2, 0, 1)


def hamming(vectors: Vectors) -> Distances:
    """The share of places at which one track is above zero and the other is not.

    For tags and listeners that is having one. For descriptors it is lying above the catalog's mean.
    """
    shared = _products((vectors > 0).astype(np.float32))
    own = np.where(_products(vectors).diagonal() > 0, shared.diagonal(), np.nan)
    return (own[:, None] + own - 2 * shared) / vectors.shape[1]


def diversity_by(distance: Callable[[Vectors], Distances], aspects: Sequence[Vectors]) -> float | None:
    """The mean over pairs of tracks of the mean over the aspects that both have."""
    if not aspects:
        return None
    first, second = np.triu_indices(aspects[0].shape[0], 1)
    pairs = np.array([distance(vectors)[first, second] for vectors in aspects])
    with np.errstate(invalid="ignore"):
        return known_mean(np.nansum(pairs, axis=0) / np.sum(~np.isnan(pairs), axis=0))


def _products(vectors: Vectors) -> NDArray[np.float64]:
    products = vectors @ vectors.T
    return np.asarray(products.toarray() if issparse(products) else products, np.float64)
