"""Matrix factorization for implicit feedback (Hu, Koren and Volinsky 2008), fitted by the `implicit` library."""

import numpy as np
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from recommender.engine.algorithms.collaborative import Collaborative
from recommender.engine.index import Index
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
        # A column for each track with listens, and a last one of zeros that all other tracks share.
        factors, columns = np.zeros((FACTORS, len(heard) + 1), np.float32), np.full(index.size, len(heard))
        factors[:, :-1], columns[heard] = model.item_factors.T, np.arange(len(heard))
        index.store.put("als", factors)
        index.store.put("als.columns", columns)
        index.store.put("als.gram", factors @ factors.T + REGULARIZATION * np.eye(FACTORS))

    def total(self, request: Request) -> Floats:
        store = request.index.store
        request.notes["pulls"] = _pulls(request)
        scores = request.notes["pulls"] @ request.taste[1] @ store.array("als")
        scores[-1] = np.nan
        return scores.take(store.array("als.columns"), mode="clip")

    def links(self, request: Request, rows: Rows) -> Floats:
        return request.notes["pulls"].T @ factors_of(request.index, rows)


def factors_of(index: Index, rows: Rows) -> Floats:
    """A column for each track."""
    return index.store.array("als")[:, index.store.array("als.columns")[rows]]


def _pulls(request: Request) -> Floats:
    """A column for each track of the taste: its part in the person's factors. A disliked track is a confident 0."""
    (rows, weights), store = request.taste, request.index.store
    own = factors_of(request.index, rows)
    confidence = 1 + (CONFIDENCE - 1) * np.abs(weights)
    gram = store.array("als.gram") + (own * (confidence - 1)) @ own.T
    return np.linalg.solve(gram, own * ((weights > 0) * confidence / weights)).astype(np.float32)
