"""Reading lines of compressed sparse matrices. scipy's indexing costs 0.1 ms a call, and a list makes dozens."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from recommender.engine.storage import Floats

Compressed: TypeAlias = csr_array | csc_array
"""Its lines are the rows of the one, and the columns of the other."""
FEW, LONG = 4, 2000
"""So few lines, or lines this long, are best taken one at a time."""
MANY = 20_000
"""From this many entries on, the speed of scipy repays its cost."""


def entries(matrix: Compressed, line: int) -> tuple[NDArray[Any], Floats]:
    """The places and values in one line."""
    own = slice(matrix.indptr.item(line), matrix.indptr.item(line + 1))
    return matrix.indices[own], matrix.data[own]


def gather(matrix: Compressed, lines: NDArray[Any]) -> tuple[NDArray[Any], Floats, NDArray[Any]]:
    """The places and values in these lines, one line after the other, and how many each has."""
    stored, sizes = _stored(matrix, lines)
    return matrix.indices.take(stored, mode="clip"), matrix.data.take(stored, mode="clip"), sizes  # unchecked is faster


def places_in(matrix: Compressed, lines: NDArray[Any]) -> NDArray[Any]:
    """The same, for where the values do not matter."""
    if 0 < len(lines) <= FEW:
        return np.concatenate([entries(matrix, line)[0] for line in lines.tolist()])
    return matrix.indices.take(_stored(matrix, lines)[0], mode="clip")


def add_lines(matrix: csr_array, lines: NDArray[Any], weights: Floats, out: Floats) -> None:
    """Add the weighted sum of these lines to `out`."""
    few = len(lines) <= FEW
    count = 0 if few else np.sum(matrix.indptr[1:][lines] - matrix.indptr[lines])
    if few or count > LONG * len(lines):
        for line, weight in zip(lines.tolist(), weights, strict=True):
            places, values = entries(matrix, line)
            np.add.at(out, places, weight * values)
    elif count <= max(MANY, len(out) / 4):
        places, values, sizes = gather(matrix, lines)
        np.add.at(out, places, values * weights.repeat(sizes))
    elif count < matrix.nnz / 2:
        out += matrix[lines].T @ weights
    else:  # copying them would cost more than a pass over all
        out += matrix.T @ np.bincount(lines, weights, matrix.shape[0]).astype(np.float32)


def _stored(matrix: Compressed, lines: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Where the entries of these lines are stored, and how many each has."""
    ends = matrix.indptr[1:].take(lines)
    sizes = ends - matrix.indptr.take(lines)
    stored = (ends - sizes.cumsum()).repeat(sizes)
    stored += np.arange(len(stored))
    return stored, sizes
