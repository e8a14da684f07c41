"""Landing a list at a stated diversity, while giving up as little relevance as a local search can find."""

from collections.abc import Sequence

import numpy as np

from recommender.engine.mix import Mix
from recommender.engine.quotas import Quota, open_places
from recommender.engine.storage import Floats, Rows

BAND = 0.005
"""How near the target is near enough."""
SWAPS_A_TRACK = 8
STEP_COST = 0.02
"""Added to each swap's loss, as a share of the pool's range of relevance, so that a few large steps beat many small."""


def approach(
    pool: Rows, relevance: Floats, start: list[int], mix: Mix, target: float, quotas: Sequence[Quota]
) -> tuple[list[int], str]:
    """Swap one track at a time, and say whether that was for variety or for cohesion.

    While the list is off target, the swap is the one that gains the most for the relevance it loses. Once it is on
    target, it is the one that wins back the most relevance and stays there. Pairs with no known δ do not count.
    """
    comparison, taken = mix.among(pool), list(start)
    distances = comparison.distances(pool[taken])
    known, distances = (~np.isnan(distances)).astype(np.float32), np.nan_to_num(distances)
    step_cost = STEP_COST * float(np.ptp(relevance)) + 1e-6
    term = ""
    for _ in range(SWAPS_A_TRACK * len(taken)):
        (total, totals), (count, counts) = _after_swaps(distances, taken), _after_swaps(known, taken)
        if not count:
            break
        term = term or ("variety" if total / count < target else "cohesion")
        miss = abs(total / count - target)
        misses = np.abs(totals / np.maximum(counts, 0.5) - target)
        gains = relevance - relevance[taken, None]
        # Swapping in a track that cannot be compared would hide a distance, and not change it.
        allowed = counts >= count
        allowed[:, taken] = False
        for leaving in range(len(taken) if quotas else 0):
            allowed[leaving] &= open_places(quotas, taken[:leaving] + taken[leaving + 1 :], len(pool))
        if miss <= BAND:
            merit = gains * (allowed & (misses <= BAND))
        else:
            merit = (miss - np.maximum(misses, 0.9 * BAND) - 1e-6) / (np.maximum(-gains, 0) + step_cost) * allowed
        leaving, entering = divmod(int(merit.argmax()), len(pool))
        if merit[leaving, entering] <= 0:
            break
        taken[leaving] = entering
        line = comparison.distances(pool[[entering]])[0]
        known[leaving], distances[leaving] = ~np.isnan(line), np.nan_to_num(line)
    return taken, term


def _after_swaps(values: Floats, taken: list[int]) -> tuple[float, Floats]:
    """The sum over the list's pairs: as it is, and after each of its tracks is swapped for each in the pool."""
    within = values[:, taken]
    np.fill_diagonal(within, 0)
    own = within.sum(axis=1)
    total = float(own.sum()) / 2
    return total, (values.sum(axis=0) - values) + (total - own)[:, None]
