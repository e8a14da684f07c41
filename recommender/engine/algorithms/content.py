from typing import Any

from pydantic import Field

from common.documents import Schema
from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.ranking import filled
from recommender.engine.reasons import Reason
from recommender.engine.scoring import NEEDS_ASPECTS, Algorithm, Request, nearest_seeds
from recommender.engine.storage import Floats, Rows

AVERSION = 0.5


class ContentOptions(Schema):
    similar_on: tuple[str, ...] | None = Field(
        None, min_length=1, description="Aspects that 'content' compares. By default, those that the study measures."
    )


class Content(Algorithm):
    """Scores a track by its similarity, 1 − δ, to the nearest seed, less half that to the nearest disliked track."""

    Options = ContentOptions
    needs_seeds = True

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        if settings.similar_on:
            return index.lacks_aspects(settings.similar_on)
        return None if mix.aspects else NEEDS_ASPECTS

    def score(self, request: Request) -> Floats:
        everything, (rows, weights) = _mix(request).among(None), request.taste
        scores = everything.closeness(request.seeds)
        if (weights < 0).any():
            scores -= AVERSION * filled(everything.closeness(rows[weights < 0]))
        return scores

    def explain(self, request: Request, rows: Rows) -> list[Reason]:
        return nearest_seeds(request, _mix(request), rows)


def _mix(request: Request) -> Mix:
    return request.index.mix(request.settings.similar_on) if request.settings.similar_on else request.mix
