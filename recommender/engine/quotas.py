"""Conditions on a list as a whole. Given the places in the pool taken so far, each says which may come next."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.engine.scoring import Request
from recommender.engine.storage import Flags, Rows

Quota = Callable[[list[int]], Flags]
ROUNDING = 1e-6


def of(request: Request, pool: Rows) -> list[Quota]:
    index, settings = request.index, request.settings
    quotas = []
    if settings.artist_gap > 1:
        # Where ends are pinned or joined, a gap is only sure to hold if no artist returns.
        gap = settings.artist_gap if settings.shape == "open" else settings.length
        quotas.append(spaced(index.artists[pool], gap, settings.length))
        if settings.shape == "continuation":
            fresh = ~np.isin(index.artists[pool], index.artists[request.chosen[1 - settings.artist_gap :]])
            quotas.append(lambda taken: fresh)
    if "same_song" in settings.skip:
        quotas.append(spaced(index.store.array("songs")[pool], settings.length, settings.length))
    if settings.familiar is not None:
        quotas.append(exactly(np.isin(pool, request.known), familiar_count(settings)))
    if settings.max_minutes and (durations := index.attribute("duration")) is not None:
        quotas.append(within_time(np.nan_to_num(durations[pool]), 60 * settings.max_minutes, settings.length))
    return quotas


def familiar_count(settings: Any) -> int:
    return int(settings.familiar * settings.length + 0.5)


def open_places(quotas: Sequence[Quota], taken: list[int], size: int) -> Flags:
    flags = np.ones(size, bool)
    for quota in quotas:
        flags &= quota(taken)
    flags[taken] = False
    return flags


def spaced(artists: NDArray[Any], gap: int, length: int) -> Quota:
    """Keeps the list such that some order of it has no artist twice within `gap` tracks.

    An artist fits at most ⌈length / gap⌉ times, and only as many artists can reach that as the last round has places.
    """
    codes = np.unique(artists, return_inverse=True)[1]
    most = -(-length // gap)
    places = length - (most - 1) * gap

    def quota(taken: list[int]) -> Flags:
        counts = np.bincount(codes[taken], minlength=len(codes))
        return (counts < (most if (counts >= most).sum() < places else most - 1))[codes]

    return quota


def exactly(marked: Flags, count: int) -> Quota:
    """The marked tracks go first, since there are few of them and other quotas could shut them out."""
    return lambda taken: marked if marked[taken].sum() < count else ~marked


def within_time(seconds: NDArray[Any], limit: float, length: int) -> Quota:
    """Leaves enough time to fill the list with the pool's shortest other tracks."""
    by_length = np.argsort(seconds, kind="stable")[: 2 * length]

    def quota(taken: list[int]) -> Flags:
        shortest = seconds[by_length[~np.isin(by_length, taken)][: length - len(taken)]]
        spare = limit - seconds[taken].sum(dtype=float) - shortest.sum(dtype=float)
        return (seconds <= shortest[-1] + spare) & (spare >= 0)

    return quota


def tolerance(relevance: NDArray[Any], plain: list[int], allowance: float) -> Quota:
    """At every length, the mean relevance stays within `allowance` of that of the list without re-ranking."""
    floors = np.cumsum(relevance[plain] - allowance, dtype=float) - ROUNDING
    return lambda taken: relevance >= floors[len(taken)] - relevance[taken].sum(dtype=float)
