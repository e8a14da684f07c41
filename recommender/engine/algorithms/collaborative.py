"""What the algorithms that learn from listens have in common."""

from typing import Any

import numpy as np

from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.reasons import UNEXPLAINED, Reason
from recommender.engine.scoring import Algorithm, NoList, Request
from recommender.engine.storage import Floats, Rows


class Collaborative(Algorithm):
    """A track's score is a sum of links to it from the tracks that the person chose or rated."""

    needs_seeds = True

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        return None if index.listener_count else "It learns from who listens to what. Import listens."

    def total(self, request: Request) -> Floats:
        raise NotImplementedError

    def links(self, request: Request, rows: Rows) -> Floats:
        """A line for each track of the taste: what it adds to the score of each of `rows`, at a weight of 1."""
        raise NotImplementedError

    def score(self, request: Request) -> Floats:
        if not request.index.listeners[request.seeds].any():
            raise NoList("Nobody has listened to any of the seeds. 'hybrid' and 'content' can start from such tracks.")
        return self.total(request)

    def explain(self, request: Request, rows: Rows) -> list[Reason]:
        """The seed that adds the most, if the two tracks do share a listener."""
        own, weights = request.taste
        added = (self.links(request, rows) * weights[:, None])[weights > 0]
        shared = request.index.mix(["listeners"]).distances(own[weights > 0], rows) < 1
        return [
            Reason("co_listened", seed=int(request.seeds[best]))
            if added[best, place] > 0 and shared[best, place]
            else UNEXPLAINED
            for place, best in enumerate(np.argmax(added, axis=0))
        ]
