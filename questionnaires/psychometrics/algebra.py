"""Linear algebra and numerical derivatives that do not depend on the variables' units."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def unit_diagonal(matrix: Array) -> tuple[Array, Array]:
    """A symmetric matrix scaled as covariances are to correlations, and the scale of each row."""
    scale = np.sqrt(np.abs(np.diag(matrix)))
    scale[scale == 0] = 1
    return matrix / np.outer(scale, scale), scale


def inverse(matrix: Array) -> Array:
    scaled, scale = unit_diagonal(matrix)
    return np.linalg.inv(scaled) / np.outer(scale, scale)


def degenerate(matrix: Array, tolerance: float = 1e-10) -> Array:
    """The rows that keep a symmetric matrix from being positive definite, worst first. Empty if it is."""
    values, vectors = np.linalg.eigh(unit_diagonal(matrix)[0])
    share = (vectors[:, values < tolerance] ** 2).sum(axis=1)
    order = np.argsort(-share.round(6), kind="stable")
    return order[share[order] > 0.05 * share.max(initial=0)]


def collinear(values: Array) -> Array:
    """The columns that are constant or follow from each other."""
    shifted = values - values[0]  # exactly zero in a constant column, which its mean need not leave
    centered = shifted - shifted.mean(axis=0)
    return degenerate(centered.T @ centered)


def derivative(function: Callable[[Array], Any], point: Array, steps: Array) -> Array:
    """Central differences. The first axis runs over the elements of `point`."""
    moves = zip(np.diag(steps), steps, strict=True)
    return np.array([(function(point + move) - function(point - move)) / (2 * step) for move, step in moves])
