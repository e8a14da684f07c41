"""A weighted sum of collaborative and content scores, so that tracks which nobody has heard can be recommended."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from common.documents import Schema
from recommender.engine import blending
from recommender.engine.algorithms import ease
from recommender.engine.algorithms.item_knn import ItemKnn
from recommender.engine.aspects import Sparse
from recommender.engine.index import Index
from recommender.engine.lines import entries
from recommender.engine.mix import Mix
from recommender.engine.ranking import top
from recommender.engine.reasons import Blend, Reason, weighted_sum
from recommender.engine.scoring import Algorithm, Request, nearest_seeds
from recommender.engine.storage import Floats, Rows

Part = Callable[[Rows, Floats], Floats]
"""Scores every track from some tracks and their weights."""
MIN_HISTORY = 5
MAX_CASES = 1500
MAX_CASE_CELLS = 300_000_000
CANDIDATES = 40
_COLLABORATIVE = {"ease": ease.Ease(), "listeners": ItemKnn()}


class HybridOptions(Schema):
    blend: dict[str, Annotated[float, Field(gt=0, le=1000)]] = Field(
        {}, description="Weights of 'ease' and of aspects for 'hybrid'. By default, those that the index picked."
    )


class Hybrid(Algorithm):
    """Blends listens and content, with the weights that best predicted some held-out listeners' listens."""

    Options = HybridOptions
    needs_seeds = True

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        lack = _COLLABORATIVE["ease" if "ease" in settings.blend else "listeners"].lacks(index, settings, mix)
        return lack or index.lacks_aspects(name for name in settings.blend if name != "ease")

    def train(self, index: Index) -> None:
        if not index.listener_count:
            return
        _COLLABORATIVE["ease"].train(index)
        rng = np.random.default_rng(0)
        able = np.flatnonzero(np.diff(index.heard.indptr) >= MIN_HISTORY)
        held = rng.permutation(able)[: min(len(able) // 4, MAX_CASES, max(MAX_CASE_CELLS // index.size, 100))]
        others = index.heard[np.setdiff1d(np.arange(index.listener_count), held)]
        parts = _parts(index, ease.fit(others) if index.store.has("ease") else None)
        parts["listeners"] = Sparse.of(others.T.tocsr()).total
        weights = blending.best_weights(list(_cases(index.heard[held], parts, rng)), len(parts))
        index.store.facts["blend"] = {name: weight for name, weight in zip(parts, weights, strict=True) if weight}

    def score(self, request: Request) -> Floats:
        index = request.index
        weights = request.settings.blend or index.store.facts["blend"]
        parts = _parts(index, index.store.sparse("ease") if "ease" in weights else None)
        terms = {Reason("similar", name): parts[name](*request.taste) for name in weights}
        blend = request.notes["blend"] = Blend(terms, weighted_sum({term: weights[term.detail] for term in terms}))
        return blend.score()

    def explain(self, request: Request, rows: Rows) -> list[Reason]:
        def by_part(part: Reason, own: Rows) -> list[Reason]:
            if part.detail in _COLLABORATIVE:
                return _COLLABORATIVE[part.detail].explain(request, own)
            return nearest_seeds(request, request.index.mix([part.detail]), own)

        return request.notes["blend"].explain(rows, by_part)


def _parts(index: Index, ease_weights: csr_array | None) -> dict[str, Part]:
    """The strongest collaborative part comes first."""
    parts: dict[str, Part] = {} if ease_weights is None else {"ease": partial(ease.summed, ease_weights)}
    return parts | {name: index.aspects[name].total for name in ("listeners", *index.aspects)}


def _cases(histories: csr_array, parts: dict[str, Part], rng: np.random.Generator) -> Iterator[blending.Case]:
    """A fifth of each history is hidden. The candidates are the tracks that any one part would recommend."""
    for listener in range(histories.shape[0]):
        history = rng.permutation(entries(histories, listener)[0])
        hidden, given = np.split(history, [round(len(history) / 5)])
        scores = [part(given, np.ones(len(given), np.float32)) for part in parts.values()]
        for line in scores:
            line[given] = np.nan
        candidates = np.unique(np.concatenate([top(line, CANDIDATES) for line in scores]))
        yield blending.Case(np.array([line[candidates] for line in scores]), np.isin(candidates, hidden), len(hidden))
