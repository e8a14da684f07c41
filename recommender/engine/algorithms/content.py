from typing import Any

from recommender.engine.algorithms.base import Algorithm, Request
from recommender.engine.aspects import Mix
from recommender.engine.index import Index
from recommender.engine.storage import Floats


class Content(Algorithm):
    """Scores a track by its similarity, 1 − δ, to the nearest seed."""

    needs_seeds = True

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        if not mix.aspects:
            return "It needs a way to compare tracks. Import audio, a table with features or tags, or listens."
        return None

    def score(self, request: Request) -> Floats:
        return 1 - request.mix.to_nearest(request.seeds, None)
