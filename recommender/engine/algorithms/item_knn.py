import numpy as np

from recommender.engine.algorithms.collaborative import Collaborative
from recommender.engine.ranking import only
from recommender.engine.scoring import Request
from recommender.engine.storage import Floats, Rows


class ItemKnn(Collaborative):
    """Sums the cosines between a track's listeners and each seed's. Every track that shares one is a neighbor."""

    def total(self, request: Request) -> Floats:
        sums = request.index.aspects["listeners"].total(*request.taste)
        return only(sums, sums != 0)

    def links(self, request: Request, rows: Rows) -> Floats:
        return np.nan_to_num(1 - request.index.mix(["listeners"]).distances(request.taste[0], rows))
