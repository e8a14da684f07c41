"""Landing a list at a stated diversity, while giving up as little relevance as a local search can find."""

from collections.abc import Sequence
from math import comb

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
    step_cost = STEP_COST * float(np.ptp(relevance)) + 1e-6
    # A line for each track of the list, and a column for each track that could take its place.
    distances, known, gains, costs = np.empty((4, len(taken), len(pool)), np.float32)

    def seat(line: int, place: int) -> None:
        own = comparison.line(pool[place])
        taken[line], gains[line] = place, relevance - relevance[place]
        known[line], distances[line] = ~np.isnan(own), np.fmax(own, np.zeros_like(own))
        costs[line] = step_cost - gains[line].clip(-1, 0)

    for line, place in enumerate(start):
        seat(line, place)
    term = ""
    for _ in range(SWAPS_A_TRACK * len(taken)):
        total, means = _after_swaps(distances, taken)
        count, counts = (comb(len(taken), 2),) * 2 if known.min() else _after_swaps(known, taken)
        if not count:
            break
        term = term or ("variety" if total / count < target else "cohesion")
        means /= np.clip(counts, 0.5, np.inf, dtype=np.float32)
        miss, misses = abs(total / count - target), np.abs(np.subtract(means, target, out=means), out=means)
        if miss <= BAND:
            merit = gains * (misses <= BAND)
        else:
            merit = np.subtract(miss - 1e-6, misses.clip(0.9 * BAND, np.inf, out=misses), out=misses)
            merit /= costs
        # Swapping in a track that cannot be compared would hide a distance, and not change it.
        merit[counts < count] = merit[:, taken] = 0
        for leaving in range(len(taken) if quotas else 0):
            merit[leaving] *= open_places(quotas, taken[:leaving] + taken[leaving + 1 :], len(pool))
        leaving, entering = divmod(int(merit.argmax()), len(pool))
        if merit[leaving, entering] <= 0:
            break
        seat(leaving, entering)
    return taken, term


def _after_swaps(values: Floats, taken: list[int]) -> tuple[float, Floats]:
    """The sum over the list's pairs: as it is, and after each of its tracks is swapped for each in the pool."""
    within = values[:, taken]
    np.fill_diagonal(within, 0)
    own = within.sum(axis=1)
    total = float(own.sum()) / 2
    totals = values.sum(axis=0) - values
    return total, np.add(totals, (total - own)[:, None], out=totals)
