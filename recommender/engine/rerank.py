"""Choosing the list from the pool."""

import numpy as np

from recommender.engine.aspects import Aspect
from recommender.engine.storage import Floats, Rows


def diversify(pool: Rows, relevance: Floats, distance: Aspect, weight: float, length: int) -> Rows:
    """Positions in `pool`, which is sorted by relevance, in the order in which they are taken.

    After the most relevant track, each step takes the largest (1 − weight)·relevance + weight·(mean δ to
    those taken), both min-max scaled over the pool. A track with no known δ gets no credit for variety.
    """
    merit = (1 - weight) * _scaled(relevance)
    total, count = np.zeros(len(pool)), np.zeros(len(pool))
    taken = [0]
    while len(taken) < length:
        distances = distance.distances(pool[taken[-1:]], pool)[0]
        total += np.fmax(distances, 0)
        count += ~np.isnan(distances)
        with np.errstate(invalid="ignore"):
            gain = merit + weight * _scaled(total / count)
        gain[taken] = -np.inf
        best = np.flatnonzero(gain == gain.max())
        taken.append(int(best[pool[best].argmin()]))
    return np.array(taken, np.intp)


def _scaled(values: np.ndarray) -> np.ndarray:
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return np.fmax((values - low) / (high - low), 0) if high > low else np.zeros(len(values))
