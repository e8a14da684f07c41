"""Picking the weights of a blend of scores that rank hidden listens highest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recommender.engine.storage import Flags, Floats

MIN_CASES = 20
DEPTH = 20
STEPS = (0.03, 0.06, 0.12, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2.5, 4)
UNTESTED = 0.25
FLOOR = 0.001
"""No weight is lower, so that content still ranks the tracks, and follows the seeds, that nobody has heard."""
MIN_GAIN = 1.003


class Case(NamedTuple):
    scores: Floats
    """A line for each part, and a column for each candidate."""
    hits: Flags
    hidden: int


def best_weights(cases: Sequence[Case], parts: int) -> list[float]:
    """Coordinate ascent on NDCG, with the first part's weight held at 1. With too few cases, a fixed blend."""
    if len(cases) < MIN_CASES:
        return [1.0] + [UNTESTED] * (parts - 1)
    width = max(DEPTH, *(len(case.hits) for case in cases))
    scores, hits = np.full((parts, len(cases), width), np.nan, np.float32), np.zeros((len(cases), width), bool)
    for number, case in enumerate(cases):
        scores[:, number, : len(case.hits)], hits[number, : len(case.hits)] = case.scores, case.hits
    discounts = 1 / np.log2(np.arange(DEPTH) + 2)
    ideals = discounts.cumsum()[[min(case.hidden, DEPTH) - 1 for case in cases]]

    def ndcg(weights: Floats) -> float:
        ranked = np.argsort(-np.tensordot(weights, scores, 1), axis=1)[:, :DEPTH]
        return float(np.mean(np.take_along_axis(hits, ranked, 1) @ discounts / ideals))

    spreads = np.nanstd(scores, axis=2).mean(axis=1) + 1e-6
    units = spreads[0] / spreads
    best = FLOOR * units
    best[0] = 1
    for _ in range(3):
        for part in range(1, parts):
            trials = np.tile(best, (len(STEPS), 1))
            trials[:, part] = units[part] * np.array(STEPS)
            results = [ndcg(trial) for trial in trials]
            if max(results) > MIN_GAIN * ndcg(best):
                best = trials[np.argmax(results)]
    return [float(f"{weight:.3g}") for weight in best]
