"""The model of Schedl, Hauger and Schnitzer (2012), as its text intends: rank by the largest fit × boost."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Annotated, Any, Literal, get_args

import numpy as np
from pydantic import Field

from recommender.engine import audience
from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.ranking import filled, known_mean, sample
from recommender.engine.reasons import Blend, Reason, weighted_sum
from recommender.engine.scoring import NEEDS_ASPECTS, Algorithm, Request, nearest_seeds
from recommender.engine.storage import Floats, Rows

Weight = Annotated[float, Field(ge=0, le=100)]
Boost = Literal[audience.Measure, "novelty", "recentness"]
LEAST_LEARNED = 0.01
_OPPOSITES = {"novelty": ("novel", "familiar"), "recentness": ("recent", "old")}


class SerendipityOptions(audience.AudienceOptions):
    similar: dict[str, Weight] = Field(
        {}, description="Weights of the aspects to be near the seeds in. By default, 1 for each that is measured."
    )
    diverse: dict[str, Weight] = Field({}, description="Weights of the aspects to be far from the seeds in.")
    boost: dict[Boost, Annotated[float, Field(ge=-100, le=100)]] = Field(
        {}, description="Weights of popularity, hotness, novelty and recentness. A negative one favors the opposite."
    )
    recent_years: float = Field(10, gt=0, le=1000, description="Recentness falls to 1/e over this many years.")
    from_feedback: float = Field(0, ge=0, le=1, description="The share of each weight that is learned from liking.")
    from_history: float = Field(0, ge=0, le=1, description="The share of each weight that is inferred from the seeds.")


class Serendipity(Algorithm):
    """Near the seeds in some aspects and far in others, boosted by popularity, hotness, novelty or recentness."""

    Options = SerendipityOptions
    needs_seeds = True

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        if not any(_fit_weights(settings, mix).values()):
            return "Give an aspect under 'similar' or 'diverse' a weight above 0." if mix.aspects else NEEDS_ASPECTS
        if settings.from_feedback + settings.from_history > 1 + 1e-9:
            return "from_feedback and from_history are shares of one weight. Lower their sum to 1."
        if "recentness" in settings.boost and index.attribute("year") is None:
            return "Recentness needs release years. Import a track table with a 'year' column."
        measures = [name for name in settings.boost if name in get_args(audience.Measure)]
        return index.lacks_aspects([*settings.similar, *settings.diverse]) or audience.lacks(index, settings, measures)

    def needed_values(self, settings: Any) -> Iterable[str]:
        return settings.resemble

    def score(self, request: Request) -> Floats:
        weights = _fit_weights(request.settings, request.mix)
        weights |= {Reason("boost", name): weight for name, weight in request.settings.boost.items()}
        terms = {term: _values(request, term) for term, weight in weights.items() if weight}
        weights = {term: _learned(request, term, weights[term], values) for term, values in terms.items()}
        terms = {term: 1 - values if weights[term] < 0 else values for term, values in terms.items()}
        blend = Blend(terms, partial(_combine, {term: abs(weight) for term, weight in weights.items()}))
        request.notes.update(blend=blend, weights=weights)
        return blend.score()

    def explain(self, request: Request, rows: Rows) -> list[Reason]:
        def by_term(term: Reason, own: Rows) -> list[Reason]:
            if term.term == "similar":
                return nearest_seeds(request, request.index.mix([term.detail]), own)
            if term.term != "boost":
                return [term] * len(own)
            low = request.notes["weights"][term] < 0
            if term.detail in _OPPOSITES:
                return [Reason(_OPPOSITES[term.detail][low])] * len(own)
            return audience.reasons(request, term.detail, own, not low)

        return request.notes["blend"].explain(rows, by_term)


def _fit_weights(settings: Any, mix: Mix) -> dict[Reason, float]:
    similar = settings.similar or {name: 1.0 for name in mix.names if name not in settings.diverse}
    groups = {"similar": similar, "different": settings.diverse}
    return {Reason(kind, name): weight for kind, group in groups.items() for name, weight in group.items()}


def _values(request: Request, term: Reason) -> Floats:
    """From 0 to 1 for every track. Only a similarity can be NaN: an unknown distance earns nothing."""
    index = request.index
    if term.term != "boost":
        closeness = index.aspects[term.detail].nearest(request.seeds)
        return closeness if term.term == "similar" else np.fmax(1 - closeness, np.zeros_like(closeness))
    if term.detail == "novelty":
        known = np.union1d(request.known, request.chosen)
        by_artist = np.ones(index.size, np.float32)
        by_artist[index.artists[known]] = 0.5
        novelty = by_artist.take(index.artists, mode="clip")
        novelty[known] = 0
        return novelty
    if term.detail == "recentness":
        years: Any = index.attribute("year")
        age = np.float32(index.percentiles("year")[-1]) - years
        return filled(np.exp(age / np.float32(-request.settings.recent_years)))
    return filled(audience.levels(request, term.detail))


def _combine(weights: Mapping[Reason, float], terms: Mapping[Reason, Any]) -> Floats:
    """A similarity that a track lacks counts as the mean of those it has. With none, it has no score."""
    similar, different, boosts = (
        {term: weight for term, weight in weights.items() if term.term == kind}
        for kind in ("similar", "different", "boost")
    )
    if len(similar) > 1:
        known = {term: ~np.isnan(terms[term]) for term in similar}
        zero = np.zeros_like(terms[next(iter(similar))])
        with np.errstate(invalid="ignore"):
            fit = weighted_sum(similar)({term: np.fmax(terms[term], zero) for term in similar})
            fit *= sum(similar.values()) / weighted_sum(similar)(known)
        fit += weighted_sum(different)(terms)
    else:
        fit = weighted_sum(similar | different)(terms)
    scale = 1 / (sum(similar.values()) + sum(different.values())) / (1 + sum(boosts.values()))
    fit *= (1 + weighted_sum(boosts)(terms)) * scale
    return fit


def _learned(request: Request, term: Reason, by_hand: float, values: Floats) -> float:
    """The weight set by hand, mixed with 2·|that weight|·tanh(evidence) for each source that has any evidence."""
    settings, weight = request.settings, by_hand
    history = request.chosen[:0] if term == Reason("boost", "novelty") else request.chosen  # all of it is known
    for share, rows, liking in (
        (settings.from_feedback, request.rated, np.array([*request.profile.feedback.values()])),
        (settings.from_history, history, np.ones(len(history))),
    ):
        if share and (evidence := _evidence(request, term, values, rows, liking)) is not None:
            learned = 2 * abs(by_hand) * float(np.tanh(evidence))
            weight += share * ((learned if term.term == "boost" else max(learned, LEAST_LEARNED * by_hand)) - by_hand)
    return weight


def _evidence(request: Request, term: Reason, values: Floats, rows: Rows, liking: Any) -> float | None:
    """The mean of liking × the term's z-score in the catalog. No track is compared with itself."""
    own = values[rows]
    if term.term != "boost":
        distances = request.index.mix([term.detail]).distances(request.seeds, rows)
        distances[request.seeds[:, None] == rows] = np.nan
        own = np.fmin.reduce(distances) if term.term == "different" else 1 - np.fmin.reduce(distances)
    catalog = sample(values)
    catalog = catalog[~np.isnan(catalog)]
    return known_mean(liking * (own - catalog.mean()) / catalog.std()) if len(catalog) and catalog.std() else None
