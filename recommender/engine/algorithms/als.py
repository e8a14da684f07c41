"""Matrix factorization for implicit feedback (Hu, Koren and Volinsky 2008), fitted by the `implicit` library."""

import numpy as np
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from recommender.engine.algorithms.collaborative import Collaborative
from recommender.engine.index import Index
from recommender.engine.ranking import only
from recommender.engine.scoring import Request
from recommender.engine.storage import Floats, Rows

FACTORS = 64
REGULARIZATION = 50
CONFIDENCE = 20
ITERATIONS = 15


class Als(Collaborative):
    """Matrix factorization of who listens to what. The person's factors are solved for, with the tracks' held fixed."""

    def train(self, index: Index) -> None:
        if not index.listener_count:
            return
        from implicit.cpu.als import AlternatingLeastSquares  # slow to import, and never needed in a request

        heard = np.flatnonzero(index.listeners)
        with threadpool_limits(1, "blas"):
            model = AlternatingLeastSquares(FACTORS, REGULARIZATION, CONFIDENCE, iterations=ITERATIONS, random_state=0)
            model.fit(csr_matrix(index.heard[:, heard]), show_progress=False)
        factors = np.zeros((FACTORS, index.size), np.float32)
        factors[:, heard] = model.item_factors.T
        index.store.put("als", factors)
        index.store.put("als.gram", factors @ factors.T + REGULARIZATION * np.eye(FACTORS))

    def total(self, request: Request) -> Floats:
        index = request.index
        person = _pulls(request) @ request.taste[1]
        return only(person @ index.store.array("als"), index.aspects["listeners"].has)

    def links(self, request: Request, rows: Rows) -> Floats:
        return _pulls(request).T @ request.index.store.array("als")[:, rows]


def _pulls(request: Request) -> Floats:
    """A column for each track of the taste: its part in the person's factors. A disliked track is a confident 0."""
    (rows, weights), store = request.taste, request.index.store
    own = store.array("als")[:, rows]
    confidence = 1 + (CONFIDENCE - 1) * np.abs(weights)
    gram = store.array("als.gram") + (own * (confidence - 1)) @ own.T
    return np.linalg.solve(gram, own * ((weights > 0) * confidence / weights)).astype(np.float32)
