"""A playlist that leads from a start track to an end track."""

import numpy as np

from recommender.engine import quotas
from recommender.engine.mix import Mix
from recommender.engine.ranking import top
from recommender.engine.rerank import Stuck
from recommender.engine.scoring import NoList, Request
from recommender.engine.storage import Floats, Rows

CHOICES = 200
"""Tracks near each waypoint that the quotas choose from."""


def walk(request: Request, scores: Floats, mix: Mix) -> Rows:
    """Both ends, and between them the allowed track nearest to each of evenly spaced waypoints.

    At a share t of the way, that is the smallest (1 − t)·δ(start) + t·δ(end). Any track with a score may be
    used, unless `pool` narrows them to the most relevant.
    """
    settings = request.settings
    if len(request.chosen) < 2:
        raise NoList("A path needs two seed tracks.")
    ends = request.chosen[[0, -1]]
    usable = top(scores, settings.pool) if settings.pool else None
    from_start, from_end = mix.distances(ends, usable)
    from_start += 0 * (scores if usable is None else scores[usable])  # NaN for the tracks that are barred
    # Each waypoint has enough tracks within the bound, so a track that is farther than that from both ends is no use.
    farther = np.maximum(from_start, from_end)
    bound = farther[top(-farther, CHOICES)[CHOICES - 1 :]].min(initial=np.inf)
    hopeful = np.flatnonzero(np.minimum(from_start, from_end) <= bound)
    usable = hopeful if usable is None else usable[hopeful]
    from_start, progress = from_start[hopeful], from_start[hopeful] - from_end[hopeful]
    shares = np.linspace(0, 1, settings.length, dtype=np.float32)[1:-1]
    near = np.unique(np.concatenate([top(share * progress - from_start, CHOICES) for share in shares]))
    near = near[~np.isin(usable[near], ends)]
    pool = np.concatenate([ends, usable[near]])
    if len(pool) < settings.length:
        raise NoList(f"Only {len(near)} tracks can be compared with both ends, and the path needs {len(shares)}.")
    rules, taken = quotas.of(request, pool), [0, 1]
    for share in shares:
        allowed = quotas.open_places(rules, taken, len(pool))[2:]
        if not allowed.any():
            raise Stuck(len(taken), settings.length)
        taken.append(2 + int(np.where(allowed, from_start[near] - share * progress[near], np.inf).argmin()))
    between = sorted(taken[2:], key=lambda place: progress[near[place - 2]])
    return pool[[0, *between, 1]]
