import numpy as np

from recommender.engine.algorithms.base import Algorithm, Request
from recommender.engine.storage import Floats


class Random(Algorithm):
    """Every track is equally likely."""

    def score(self, request: Request) -> Floats:
        return request.rng.random(request.index.size, np.float32)
