"""The one pipeline behind every list: score terms → constraints → pool → re-rank → order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from common.errors import InputError
from recommender.engine import constraints, ordering, path, quotas, rerank, targets
from recommender.engine.algorithms import ALGORITHMS
from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.profile import Profile
from recommender.engine.ranking import only, top
from recommender.engine.reasons import Blend, Reason
from recommender.engine.scoring import NoList, Request
from recommender.engine.settings import Settings, adapted
from recommender.engine.storage import Floats, Rows

__all__ = ["ENGINE_VERSION", "NoList", "Recommendation", "Scored", "recommend", "score"]

ENGINE_VERSION = 1
"""Raised whenever the same index, profile, settings and seed would give another list."""
MAX_POOL = 200_000


@dataclass(frozen=True)
class Scored:
    """The catalog after the first two stages."""

    request: Request
    scores: Floats
    """NaN for the tracks that cannot be recommended."""
    unconstrained: Floats
    """The same before the constraints."""
    familiar: Rows
    """The known tracks that are within the constraints."""
    low: float
    high: float
    blend: Blend | None

    @property
    def predicts(self) -> bool:
        return ALGORITHMS[self.request.settings.algorithm].predicts or self.blend is not None

    def of(self, rows: Rows) -> Floats:
        """A seed, or another track that is in a list without having a score, gets the lowest."""
        return np.nan_to_num(self.unconstrained[rows], nan=self.low)

    def relevance(self, rows: Rows) -> Floats:
        """Scores from 0 for the worst track that could be recommended to 1 for the best."""
        return _between(self.of(rows), self.low, self.high).clip(0, 1)


@dataclass(frozen=True)
class Recommendation:
    rows: Rows
    scored: Scored
    terms: list[str]
    """For each track, the re-ranking term that brought it in, or nothing if its score did."""

    @property
    def scores(self) -> Floats:
        return self.scored.of(self.rows)

    @property
    def all_scores(self) -> Floats:
        return self.scored.scores

    def reasons(self) -> list[Reason]:
        request, blend = self.scored.request, self.scored.blend

        def by_term(term: Reason, rows: Rows) -> list[Reason]:
            if term != targets.RELEVANCE:
                return [term] * len(rows)
            return ALGORITHMS[request.settings.algorithm].explain(request, rows)

        reasons = blend.explain(self.rows, by_term) if blend else by_term(targets.RELEVANCE, self.rows)
        return [Reason(term) if term else reason for term, reason in zip(self.terms, reasons, strict=True)]


def recommend(
    index: Index,
    profile: Profile,
    settings: Settings,
    seed: int = 0,
    *,
    measure_on: Sequence[str] | None = None,
    showable_only: bool = False,
) -> Recommendation:
    """A list of exactly `settings.length` tracks, or `NoList`. Ties break by track id."""
    scored = score(index, profile, settings, seed, measure_on=measure_on, showable_only=showable_only)
    request = scored.request
    mix = index.mix(request.settings.diversify_on or measure_on)
    if request.settings.shape == "path":
        rows = path.walk(request, scored.scores, mix)
        return Recommendation(rows, scored, ["path"] * len(rows))
    rows, terms = _choose(scored, mix)
    places = ordering.order(request, rows, mix)
    return Recommendation(rows[places], scored, [terms[place] for place in places])


def score(
    index: Index,
    profile: Profile,
    settings: Settings,
    seed: int = 0,
    *,
    measure_on: Sequence[str] | None = None,
    showable_only: bool = False,
) -> Scored:
    _keep_freed_memory()
    try:
        settings = adapted(settings, index, profile)
    except InputError as error:
        raise NoList(f"A rule under 'adapt' gave a value that cannot be used. {error}") from error
    request = Request(index, profile, settings, index.mix(measure_on), np.random.default_rng(seed))
    algorithm = ALGORITHMS[settings.algorithm]
    if algorithm.needs_seeds and not len(request.seeds):
        raise NoList(f"'{settings.algorithm}' needs at least one seed track.")
    unconstrained = own = algorithm.score(request)

    allowed = constraints.allowed(request, showable_only)
    familiar = request.known[allowed[request.known]]
    familiar = np.setdiff1d(familiar, request.rated[np.array([*profile.feedback.values()]) < 0])
    if not algorithm.keeps_seeds:
        allowed[request.chosen] = allowed[request.rated] = False
    scores = only(unconstrained, allowed)
    low, high = _range(scores)
    if blend := targets.blend(index, settings, lambda: _between(own, low, high)):
        unconstrained = blend.score()
        scores = only(unconstrained, allowed)
        low, high = _range(scores)
    return Scored(request, scores, unconstrained, familiar, low, high, blend)


@cache
def _keep_freed_memory() -> None:
    """glibc returns freed memory to the system, and fetching it again can take a third of a list's time. It keeps
    up to twice the largest block below 32 MiB that it has seen freed. This one is untouched, so it costs nothing."""
    np.empty(32_000_000, np.uint8)


def _choose(scored: Scored, mix: Mix) -> tuple[Rows, list[str]]:
    """Where the quotas exhaust the default pool, it grows."""
    request, settings = scored.request, scored.request.settings
    size = (settings.pool or default_pool(request.index)) if _reranks(settings) else settings.length
    while True:
        pool = _pool(scored, size)
        try:
            chosen = rerank.choose(request, pool, scored.of(pool), scored.relevance(pool), mix)
            break
        except rerank.Stuck:
            if settings.pool or len(pool) < size or size >= MAX_POOL:
                raise
            size = min(8 * size, MAX_POOL)
    rows = pool[list(chosen)]
    wanted = np.isin(rows, request.known) if settings.familiar else np.zeros(len(rows), bool)
    return rows, ["familiar" if known else term for known, term in zip(wanted, chosen.values(), strict=True)]


def _pool(scored: Scored, size: int) -> Rows:
    """The most relevant tracks, best first. For a share of familiar tracks, the known ones join them."""
    settings, known = scored.request.settings, scored.request.known
    if settings.familiar is None:
        pool, needed = top(scored.scores, size), settings.length
    else:
        wanted = quotas.familiar_count(settings)
        if len(scored.familiar) < wanted:
            raise NoList(f"The list needs {wanted} familiar tracks, and the profile has {len(scored.familiar)}.")
        pool, needed = top(scored.scores, size + len(known)), settings.length - wanted
        pool = pool[~np.isin(pool, known)][:size]
    if len(pool) < needed:
        raise NoList(f"Only {len(pool)} tracks can be recommended, and the list needs {needed}.")
    if settings.familiar:
        pool = np.union1d(pool, scored.familiar)
        pool = pool[top(scored.of(pool), len(pool))]
    return pool


def _reranks(settings: Any) -> bool:
    by_quota = settings.artist_gap > 1 or settings.max_minutes or "same_song" in settings.skip
    return bool(settings.diversify or settings.calibrate or settings.target_diversity is not None or by_quota)


def default_pool(index: Index) -> int:
    return min(max(index.size // 10, 200), 5000)


def _range(scores: Floats) -> tuple[float, float]:
    return float(np.nan_to_num(np.fmin.reduce(scores))), float(np.nan_to_num(np.fmax.reduce(scores)))


def _between(scores: Floats, low: float, high: float) -> Floats:
    return (scores - low) / (high - low) if high > low else scores * 0 + 1
