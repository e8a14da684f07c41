"""The diversities at which `target_diversity` can land nearly everyone's list."""

from collections.abc import Iterator, Sequence
from math import ceil, floor

import numpy as np

from common.documents import Problem
from recommender.engine.index import Index
from recommender.engine.pipeline import NoList, recommend
from recommender.engine.profile import Profile
from recommender.engine.ranking import pair_mean
from recommender.engine.settings import Settings

PROFILES = 40


def reachable(
    index: Index, settings: Settings, measure_on: Sequence[str] | None = None, seed_count: int = 3
) -> tuple[float, float] | None:
    """The range that the lists of 40 random profiles all reach, or None if they have none in common.

    A further profile falls short of either end with a chance of 1 in 41.
    """
    rng, mix = np.random.default_rng(0), index.mix(settings.diversify_on or measure_on)
    showable = index.store.array("search.order")
    ends = [settings.model_copy(update={"target_diversity": target, "order": "rank"}) for target in (0.0, 1.0)]
    ranges = []
    for seed in range(PROFILES):
        seeds = rng.choice(showable, min(seed_count, len(showable)), replace=False)
        profile = Profile(seeds=tuple(index.ids(seeds)))
        try:
            lists = [recommend(index, profile, end, seed, measure_on=measure_on, showable_only=True) for end in ends]
        except NoList:
            continue
        ranges.append([pair_mean(mix.distances(each.rows, each.rows)) for each in lists])
    if not (known := [pair for pair in ranges if None not in pair]):
        return None
    lows, highs = np.array(known, float).T
    low, high = ceil(100 * lows.max() - 1e-3) / 100, floor(100 * highs.min() + 1e-3) / 100
    return (low, high) if low <= high else None


def problems(settings: Settings, reach: tuple[float, float] | None) -> Iterator[Problem]:
    """Whether the target lies outside what `reachable` gave for these settings."""
    target, advice = settings.target_diversity, "Raise 'pool' or 'relevance_tolerance', or relax the limits."
    if target is not None and reach is None:
        yield Problem(("target_diversity",), f"No one diversity can be reached for everyone. {advice}")
    elif target is not None and reach is not None and not reach[0] <= target <= reach[1]:
        message = f"Not everyone's list can reach {target:g}. Choose a value from {reach[0]:g} to {reach[1]:g}."
        yield Problem(("target_diversity",), f"{message} For a wider range: {advice[0].lower()}{advice[1:]}")
