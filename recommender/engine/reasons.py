"""Explanations, as data that a page puts into words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from recommender.engine.index import Index
from recommender.engine.ranking import blocks, typical
from recommender.engine.storage import Floats, Rows

TERMS = {
    "similar": "It is like the seed, in the aspect that the detail names if one aspect did it.",
    "different": "It is unlike the seeds in the aspect that the detail names.",
    "co_listened": "Listeners of the seed also play it.",
    "popular": "It has many listeners, or its artist has.",
    "obscure": "It has few listeners, or its artist has.",
    "hot": "It was played much lately, or its artist was.",
    "quiet": "It was played little lately, or its artist was.",
    "regional": "It is popular in the region that the detail names.",
    "similar_people": "It is popular among listeners who resemble the person.",
    "novel": "It is new to the person, as far as the profile tells.",
    "familiar": "The person knows it, or its artist.",
    "recent": "It is a recent release.",
    "old": "It is an old release.",
    "target": "The attribute that the detail names is near its target.",
    "variety": "It replaced a more relevant track to make the list more diverse.",
    "cohesion": "It replaced a more relevant track to make the list less diverse.",
    "calibration": "It replaced a more relevant track to bring the list nearer to the person's genres.",
    "path": "It lies on the way from the first track to the last.",
    "title": "It matches the playlist's title.",
    "curated": "The researcher listed it.",
    "random": "It was drawn at random.",
    "model": "A model chose it and gave no reason.",
}


class Reason(NamedTuple):
    term: str
    detail: str = ""
    seed: int | None = None

    def as_json(self, index: Index) -> dict[str, str]:
        seed = "" if self.seed is None else index.ids([self.seed])[0]
        return {key: value for key, value in {"term": self.term, "detail": self.detail, "seed": seed}.items() if value}


UNEXPLAINED = Reason("model")


@dataclass
class Blend:
    """A score made of several terms, each with a value for every track."""

    terms: dict[Reason, Floats]
    combine: Callable[[Mapping[Reason, Any]], Floats]

    def score(self) -> Floats:
        scores = np.empty_like(next(iter(self.terms.values())), np.float32)
        for block in blocks(len(scores)):
            scores[block] = self.combine({term: values[block] for term, values in self.terms.items()})
        return scores

    def explain(self, rows: Rows, by_term: Callable[[Reason, Rows], list[Reason]]) -> list[Reason]:
        """For each track, what `by_term` says of the term in which being only average would cost it the most."""
        own = {term: values[rows] for term, values in self.terms.items()}
        average = {term: own[term] * 0 + typical(values) for term, values in self.terms.items()}  # NaN stays
        losses = np.nan_to_num([self.combine(own) - self.combine({**own, term: average[term]}) for term in own])
        decisive = np.where(losses.max(axis=0) > 0, losses.argmax(axis=0), -1)
        reasons: dict[int, Reason] = {}
        for number, term in enumerate(own):
            if len(led := rows[decisive == number]):
                reasons.update(zip(led.tolist(), by_term(term, led), strict=True))
        return [reasons.get(row, UNEXPLAINED) for row in rows.tolist()]


def weighted_sum(weights: Mapping[Reason, float]) -> Callable[[Mapping[Reason, Any]], Any]:
    def combine(terms: Mapping[Reason, Any]) -> Any:
        total: Any = 0
        for term, weight in weights.items():
            total += np.float32(weight) * terms[term]
        return total

    return combine
