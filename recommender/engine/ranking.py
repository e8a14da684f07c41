"""Small operations on scores, in which NaN stands for unknown."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.engine.storage import Flags, Floats, Rows

SAMPLE = 20_000


def top(scores: NDArray[Any], count: int) -> Rows:
    """The rows of the highest scores in single precision, best first and ties by row. NaN is never among them."""
    # A sample gives a cut that spares sorting most of the scores.
    stride = max(1, math.isqrt(len(scores)) // 8)
    some, rank = scores[::stride], 3 * count // (2 * stride) + 8
    some = np.sort(some[~np.isnan(some)])
    if len(some) < rank or len(rows := np.flatnonzero(scores >= some[-rank])) < count:
        rows = np.flatnonzero(~np.isnan(scores))
    # One integer holds both score and row, since integers sort many times faster than a stable argsort does.
    bits = np.subtract(0, scores[rows], dtype=np.float32).view(np.int32)
    keys = (bits ^ ((bits >> 31) & 0x7FFFFFFF)).astype(np.int64) << 32 | rows
    if len(keys) > 4 * count:
        keys = np.partition(keys, count)[:count]
    return np.sort(keys)[:count] & 0xFFFFFFFF


def strongest(lines: Iterable[Floats], count: int, width: int) -> csr_array:
    """A matrix of these lines with only the `count` entries of each that are farthest from zero."""
    columns, values = [np.zeros(0, np.intp)], [np.zeros(0, np.float32)]
    for line in lines:
        filled = np.flatnonzero(line != 0)
        columns.append(filled if len(filled) <= count else filled[top(np.abs(line[filled]), count)])
        values.append(line[columns[-1]])
    starts = np.cumsum([len(each) for each in columns])
    return csr_array((np.concatenate(values), np.concatenate(columns), starts), (len(starts) - 1, width))


def blocks(size: int, height: int = 1) -> list[slice]:
    """Runs of columns that fit in the processor's cache."""
    width = max(256, 60_000 // max(height, 1))
    return [slice(start, start + width) for start in range(0, size, width)]


def only(scores: Floats, flags: Flags) -> Floats:
    """A copy of the scores with NaN where the flag is not set."""
    with np.errstate(invalid="ignore"):
        barred = np.float32(0) / flags  # much faster than assigning through a mask
    return np.add(barred, scores, out=barred)


def scaled(values: NDArray[Any]) -> NDArray[Any]:
    """From 0 to 1, with 0 for the unknown."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    zeros = np.zeros(len(values), values.dtype)  # fmax is vectorized only against an array
    return np.fmax((values - low) / (high - low), zeros, out=zeros) if high > low else zeros


def known_mean(values: NDArray[Any]) -> float | None:
    if math.isnan(total := np.add.reduce(values, None, np.float64)):
        values = values[~np.isnan(values)]
        total = np.add.reduce(values, None, np.float64)
    return float(total) / values.size if values.size else None


def pair_mean(distances: Floats) -> float | None:
    """Over the known pairs of different tracks, given the distance from each track to each."""
    return known_mean(distances[~np.eye(len(distances), distances.shape[1], dtype=np.bool_)])


def sample(values: NDArray[Any]) -> NDArray[Any]:
    """Evenly spaced values: all of them in a small catalog."""
    return values[:: max(1, len(values) // SAMPLE)]


def typical(values: Floats) -> float:
    """The catalog's mean."""
    mean = known_mean(sample(values))
    return (known_mean(values) or 0.0) if mean is None else mean


def filled(values: Floats, default: float | None = None) -> Floats:
    """With `default`, or else the catalog's mean, for the unknown."""
    unknown = np.flatnonzero(np.isnan(values))
    if len(unknown):
        values = values.copy()
        values[unknown] = typical(values) if default is None else default
    return values
