"""The one pipeline behind every list: score → constraints → pool → re-rank → order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from common.errors import InputError
from recommender.engine import rerank
from recommender.engine.algorithms import ALGORITHMS
from recommender.engine.algorithms.base import Request
from recommender.engine.index import Index
from recommender.engine.profile import Profile
from recommender.engine.settings import Settings
from recommender.engine.storage import Floats, Rows

ENGINE_VERSION = 1
"""Raised whenever the same index, profile, settings and seed would give another list."""


class NoList(InputError):
    """The settings cannot give a full list for this profile."""


@dataclass(frozen=True)
class Recommendation:
    rows: Rows
    scores: Floats


def recommend(
    index: Index,
    profile: Profile,
    settings: Settings,
    seed: int = 0,
    *,
    measure_on: Sequence[str] | None = None,
    showable_only: bool = False,
) -> Recommendation:
    """A list of exactly `settings.length` tracks, without the seeds. Ties break by track id."""
    request = Request(index, profile, settings, index.mix(measure_on), np.random.default_rng(seed))
    algorithm = ALGORITHMS[settings.algorithm]
    if algorithm.needs_seeds and not profile.seeds:
        raise NoList(f"'{settings.algorithm}' needs at least one seed track.")
    scores = algorithm.score(request)

    scores[request.seeds] = scores[index.rows(profile.exclude)] = np.nan
    if showable_only and index.showable is not None:
        scores[~index.showable] = np.nan

    pool = top(scores, (settings.pool or default_pool(index)) if settings.diversify else settings.length)
    if len(pool) < settings.length:
        raise NoList(f"Only {len(pool)} tracks can be recommended, and the list needs {settings.length}.")

    if settings.diversify:
        distance = index.mix(settings.diversify_on or measure_on)
        pool = pool[rerank.diversify(pool, scores[pool], distance, settings.diversify, settings.length)]
    return Recommendation(pool, scores[pool])


def default_pool(index: Index) -> int:
    return min(max(index.size // 10, 200), 5000)


def top(scores: Floats, count: int) -> Rows:
    """The rows of the highest scores, best first and ties by row. NaN is never among them."""
    cut = -np.partition(-scores, count - 1)[count - 1] if count < len(scores) else np.nan
    if np.isnan(cut):
        rows = np.flatnonzero(~np.isnan(scores))
    else:
        above = np.flatnonzero(scores > cut)
        rows = np.concatenate([above, np.flatnonzero(scores == cut)[: count - len(above)]])
    return rows[np.lexsort((rows, -scores[rows]))]
