"""How well lists find held-out listens. Equations are those of Schedl et al., Current Challenges and Visions (2018).

A list is given by `hits`, whether each of its tracks is relevant, or by `gains`, the true rating of each with 0
for a track that the listener has none for. `ideal` holds the gains of all the listener's held-out tracks.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Hits = NDArray[np.bool_]
Numbers = NDArray[Any]


def mae(ratings: Numbers, predicted: Numbers) -> float:
    """Eq. 1."""
    return float(np.mean(np.abs(ratings - predicted)))


def rmse(ratings: Numbers, predicted: Numbers) -> float:
    """Eq. 2."""
    return float(np.sqrt(np.mean((ratings - predicted) ** 2)))


def precision(hits: Hits) -> float:
    """Eq. 3."""
    return float(hits.mean())


def average_precision(hits: Hits, relevant: int) -> float:
    """Eq. 4. Its mean over listeners is MAP."""
    precisions = np.cumsum(hits) / np.arange(1, len(hits) + 1)
    return float(precisions[hits].sum() / min(relevant, len(hits)))


def recall(hits: Hits, relevant: int) -> float:
    """Eq. 5."""
    return float(hits.sum() / relevant)


def ndcg(gains: Numbers, ideal: Numbers) -> float:
    """Eqs. 6 and 7."""
    return _share_of_best(gains, ideal, 1 / np.log2(np.arange(len(gains)) + 2))


def half_life_utility(gains: Numbers, ideal: Numbers, neutral: float, half_life: float) -> float:
    """Eq. 8 with 2^((rank − 1)/(h − 1)) as its denominator, as a share of the best list's utility."""
    weights = 2 ** (-np.arange(len(gains)) / (half_life - 1))
    return _share_of_best(np.maximum(gains - neutral, 0), np.maximum(ideal - neutral, 0), weights)


def _share_of_best(gains: Numbers, ideal: Numbers, weights: Numbers) -> float:
    best = np.sort(ideal)[::-1][: len(weights)]
    return float(gains @ weights / (best @ weights[: len(best)]))


def percentile_ranks(scores: Numbers, among: Numbers) -> Numbers:
    """Where each of `scores` stands `among` all candidates' scores, its own included: 0 is first, and 100 last.

    Ties share the middle of their places. Tracks without a score tie for last.
    """
    scores, ordered = np.nan_to_num(scores, nan=-np.inf), np.sort(np.nan_to_num(among, nan=-np.inf))
    place = (ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right") - 1) / 2
    return 100 - 100 * place / max(len(ordered) - 1, 1)


def percentile_rank(ranks: Numbers, ideal: Numbers) -> float:
    """Eq. 9. Its mean over listeners is MPR."""
    return float(np.average(ranks, weights=ideal))


def spread(counts: Numbers) -> float:
    """Eq. 10: the entropy, in nats, of how often each track was recommended."""
    shares = counts[counts > 0] / counts.sum()
    return float(-np.sum(shares * np.log(shares)))


def coverage(scores: Numbers) -> float:
    """Eq. 11: the share of held-out tracks that have a score."""
    return float(np.mean(~np.isnan(scores)))


def catalog_coverage(counts: Numbers) -> float:
    """The share of the catalog that is in at least one list."""
    return float(np.mean(counts > 0))
