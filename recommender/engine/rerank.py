"""Choosing the list from the pool, which is sorted by relevance. Lists here are places in the pool."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.engine import dose, genres, quotas
from recommender.engine.mix import Mix
from recommender.engine.quotas import Quota
from recommender.engine.ranking import scaled
from recommender.engine.scoring import NoList, Request
from recommender.engine.storage import Floats, Rows


class Stuck(NoList):
    """The pool has no track left that the quotas allow."""

    def __init__(self, found: int, length: int) -> None:
        super().__init__(
            f"Only {found} of {length} tracks could be found within artist_gap, skip, familiar and max_minutes. "
            "Relax them, or raise 'pool'."
        )


@dataclass(frozen=True)
class Criterion:
    """Something that the next track should bring, from 0 to 1, given those taken so far."""

    term: str
    weight: float
    gain: Callable[[list[int]], NDArray[Any]]


def choose(request: Request, pool: Rows, scores: Floats, relevance: Floats, mix: Mix) -> dict[int, str]:
    """The places taken, in order. Each has the term that brought it in, or none if relevance was enough."""
    settings = request.settings
    rules = quotas.of(request, pool)
    plain = list(greedy(pool, scores, settings.length, rules)) if rules else list(range(settings.length))
    soft = []
    if settings.relevance_tolerance is not None:
        soft.append(quotas.tolerance(relevance, plain, settings.relevance_tolerance))
    criteria = []
    if settings.diversify:
        criteria.append(Criterion("variety", settings.diversify, _variety(pool, mix)))
    if settings.calibrate:
        criteria.append(Criterion("calibration", settings.calibrate, _calibration(request, pool)))
    if settings.target_diversity is not None:
        taken, term = dose.approach(pool, relevance, plain, mix, settings.target_diversity, rules + soft)
        chosen = dict.fromkeys(sorted(taken), term)
    elif criteria:
        chosen = greedy(pool, scores, settings.length, rules, criteria, soft)
    else:
        chosen = dict.fromkeys(sorted(plain), "")
    return {place: "" if place in plain else term for place, term in chosen.items()}


def greedy(
    pool: Rows,
    scores: Floats,
    length: int,
    rules: Sequence[Quota],
    criteria: Sequence[Criterion] = (),
    soft: Sequence[Quota] = (),
) -> dict[int, str]:
    """After the most relevant track, each step takes the largest weighted sum of relevance and the criteria.

    Relevance, min-max scaled over the pool, has the weight that the criteria leave: 1 − λ for one of them.
    """
    merit = math.prod(1 - criterion.weight for criterion in criteria) * scaled(scores)
    chosen: dict[int, str] = {}
    while len(taken := list(chosen)) < length:
        allowed = quotas.open_places(rules, taken, len(pool))
        first = best = int(allowed.argmax())
        if not allowed[first]:
            raise Stuck(len(taken), length)
        term = ""
        for quota in soft:
            allowed &= quota(taken)
        if taken and criteria and (not soft or allowed.any()):
            gains = {criterion.term: criterion.weight * criterion.gain(taken) for criterion in criteria}
            total = sum(gains.values(), merit)
            total[~allowed] = -np.inf
            tied = (total == total[total.argmax()]).nonzero()[0]
            best = int(tied[pool[tied].argmin()])
            term = max(gains, key=lambda name: gains[name][best] - gains[name][first])
        chosen[best] = term
    return chosen


def _variety(pool: Rows, mix: Mix) -> Callable[[list[int]], NDArray[Any]]:
    """The mean δ to the tracks taken. A track with no known δ gets no credit for variety."""
    comparison, counted = mix.among(pool), list[int]()
    total, unknown = np.zeros((2, len(pool)), np.float32)

    def gain(taken: list[int]) -> NDArray[Any]:
        for place in taken[len(counted) :]:
            distances = comparison.line(pool[place])
            gaps = np.isnan(distances).nonzero()
            distances[gaps] = 0
            unknown[gaps] += 1
            np.add(total, distances, out=total)
            counted.append(place)
        with np.errstate(invalid="ignore"):
            return scaled(total / (len(taken) - unknown))

    return gain


def _calibration(request: Request, pool: Rows) -> Callable[[list[int]], NDArray[Any]]:
    """How near the list would be to the seeds' genre shares. A track without a genre gets no credit."""
    wanted = genres.distribution(request.index, request.seeds)
    if wanted is None or request.index.genres is None:
        raise NoList("The list cannot be calibrated, since none of the seeds has a genre.")
    own, liked = request.index.genres[pool], np.flatnonzero(wanted)
    shares, has_genre = own[:, liked].toarray(), np.diff(own.indptr) > 0

    def gain(taken: list[int]) -> NDArray[Any]:
        given = (shares[taken].sum(axis=0) + shares) / np.float32(has_genre[taken].sum() + 1)
        divergence = genres.miscalibration(wanted[liked].astype(np.float32), given)
        return scaled(np.where(has_genre, -divergence, np.nan))

    return gain
