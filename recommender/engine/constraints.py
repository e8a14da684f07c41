"""Which tracks may be in a list, each taken by itself."""

from typing import Any

import numpy as np

from recommender.engine import genres
from recommender.engine.index import Index
from recommender.engine.scoring import Request
from recommender.engine.storage import Flags


def within_limits(index: Index, settings: Any) -> Flags | None:
    """None if there are no limits. A track whose value is unknown is not within a limit on it."""
    tests = [genres.members(index, settings.genres)] if settings.genres else []
    ranges = {name: (limit.min, limit.max) for name, limit in settings.limits.items()}
    if settings.max_minutes:
        ranges.setdefault("duration", (None, None))
    for name, (low, high) in ranges.items():
        values = index.attribute(name)
        assert values is not None
        tests.append((values >= (-np.inf if low is None else low)) & (values <= (np.inf if high is None else high)))
    return np.logical_and.reduce(tests) if tests else None


def allowed(request: Request, showable_only: bool) -> Flags:
    """Seeds are not barred here, since a share of familiar tracks may draw on them."""
    index, settings = request.index, request.settings
    flags = within_limits(index, settings)
    flags = np.ones(index.size, bool) if flags is None else flags
    if showable_only and index.showable is not None:
        flags &= index.showable
    for name in set(settings.skip) - {"known"}:
        groups, others = index.store.array(f"{name.removeprefix('same_')}s"), np.ones(index.size, bool)
        others[groups[request.seeds]] = False
        flags &= others.take(groups)
    if "known" in settings.skip:
        flags[request.known] = False
    flags[index.rows(request.profile.exclude)] = False
    return flags
