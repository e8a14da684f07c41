"""The order in which the chosen tracks play. Orders here are places in the list as it was chosen."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.engine.mix import Mix
from recommender.engine.ranking import pair_mean
from recommender.engine.scoring import Request
from recommender.engine.storage import Rows

Preference = Callable[[list[int], list[int]], list[int]]
"""Given the places played and those left, the latter with the most wanted first."""


def order(request: Request, rows: Rows, mix: Mix) -> list[int]:
    settings = request.settings
    artists = request.index.artists[rows].tolist()
    if settings.order == "smooth" or settings.shape != "open":
        return _smooth(request, rows, mix, artists)
    places = request.rng.permutation(len(rows)).tolist() if settings.order == "shuffled" else list(range(len(rows)))
    return _arrange(places, lambda played, left: left, artists, settings.artist_gap)


def _arrange(places: list[int], prefer: Preference, artists: list[int], gap: int) -> list[int]:
    """Play the most wanted track after which the rest can still keep the gap."""
    played: list[int] = []
    left = list(places)
    while left:
        wanted = prefer(played, left)
        if gap > 1 and len(set(artists)) < len(artists):
            so_far, rest = [artists[place] for place in played], Counter(artists[place] for place in left)
            wanted = [next(place for place in wanted if _can_finish(so_far, artists[place], rest, gap))]
        played.append(wanted[0])
        left.remove(wanted[0])
    return played


def _can_finish(played: list[int], following: int, rest: Counter[int], gap: int) -> bool:
    """Tries it out, by always playing the free artist with the most tracks left."""
    recent, left = played[1 - gap :], rest.copy()
    artist: int | None = None if following in recent else following
    while artist is not None:
        recent = [*recent, artist][1 - gap :]
        left[artist] -= 1
        if not left[artist]:
            del left[artist]
        if not left:
            return True
        artist = max((each for each in left if each not in recent), key=lambda each: (left[each], each), default=None)
    return False


def _keeps_gap(artists: list[int], gap: int) -> bool:
    return not any(artist in artists[max(0, place - gap + 1) : place] for place, artist in enumerate(artists))


def _smooth(request: Request, rows: Rows, mix: Mix, artists: list[int]) -> list[int]:
    """Nearest neighbors first. Then stretches are reversed for as long as that shortens the transitions (2-opt)."""
    settings, size = request.settings, len(rows)
    follows = request.chosen[-1:] if settings.shape == "continuation" else rows[:0]
    known = mix.distances(np.concatenate([rows, follows]), rows)
    # Two more places stand before the first track and after the last. They are free, unless a seed comes before.
    before, after = size, size + 1
    costs = np.zeros((size + 2, size + 2))
    costs[: len(known), :size] = np.nan_to_num(known, nan=pair_mean(known) or 0)

    def nearest(played: list[int], left: list[int]) -> list[int]:
        return sorted(left, key=costs[played[-1] if played else before].__getitem__)

    places = _arrange(list(range(size)), nearest, artists, settings.artist_gap)
    circle = settings.shape == "circle"
    tour = np.array([*places, places[0]] if circle else [before, *places, after])
    while (shorter := _shortened(tour, costs, artists, 1 if circle else settings.artist_gap)) is not None:
        tour = shorter
    return list((tour[:-1] if circle else tour[1:-1]).tolist())


def _shortened(tour: Rows, costs: NDArray[Any], artists: list[int], gap: int) -> Rows | None:
    starts, ends = tour[:-1], tour[1:]
    steps = costs[starts, ends]
    savings = np.triu(steps[:, None] + steps - costs[np.ix_(starts, starts)] - costs[np.ix_(ends, ends)], 2)
    useful = np.argwhere(savings > 1e-5)
    for first, last in useful[np.argsort(-savings[tuple(useful.T)], kind="stable")]:
        changed = np.concatenate([tour[: first + 1], tour[last:first:-1], tour[last + 1 :]])
        if gap == 1 or _keeps_gap([artists[place] for place in changed[1:-1]], gap):
            return changed
    return None
