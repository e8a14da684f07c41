from typing import Any

import numpy as np

from recommender.engine.algorithms.base import Algorithm, Request
from recommender.engine.aspects import Mix
from recommender.engine.index import Index
from recommender.engine.storage import Floats


class Popular(Algorithm):
    """The tracks with the most listeners or, without listens, the highest popularity score."""

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        if index.popularity is None:
            return "It needs to know what is popular. Import listens, or a track table with a 'popularity' column."
        return None

    def score(self, request: Request) -> Floats:
        index = request.index
        return np.array(index.listeners if index.listener_count else index.attribute("popularity"), np.float32)
