import numpy as np

from recommender.engine.scoring import Algorithm, Request
from recommender.engine.storage import Floats


class Random(Algorithm):
    """Every track is equally likely."""

    term = "random"
    predicts = False

    def score(self, request: Request) -> Floats:
        return request.rng.random(request.index.size, np.float32)
