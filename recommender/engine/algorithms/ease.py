"""EASE (Steck 2019): a ridge regression of each track on all the others, in closed form."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.linalg.lapack import spotrf, spotri
from scipy.sparse import csr_array

from recommender.engine.algorithms.collaborative import Collaborative
from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.ranking import only, strongest
from recommender.engine.scoring import Request
from recommender.engine.storage import Floats, Rows

PENALTY = 100
KEPT = 500
"""Weights for each track. The others are too near zero to change a ranking, and would take gigabytes."""
MAX_TRACKS = 30_000
MAX_SIDE = 12_000
BLOCK = 256


class Ease(Collaborative):
    """Predicts each track from all the others that a person has heard, by ridge regression."""

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        if index.listener_count and not fits(index):
            return (
                f"It is limited to {MAX_TRACKS:,} tracks with listens, and to {MAX_SIDE:,} if there are more than "
                f"{MAX_SIDE:,} listeners. Use 'als' or 'hybrid'."
            )
        return super().lacks(index, settings, mix)

    def train(self, index: Index) -> None:
        if fits(index) and not index.store.has("ease"):
            index.store.put_sparse("ease", fit(index.heard))

    def total(self, request: Request) -> Floats:
        index = request.index
        return only(summed(index.store.sparse("ease"), *request.taste), index.aspects["listeners"].has)

    def links(self, request: Request, rows: Rows) -> Floats:
        return request.index.store.sparse("ease")[request.taste[0]][:, rows].toarray()


def fits(index: Index) -> bool:
    tracks = int(np.count_nonzero(index.listeners))
    return 0 < tracks <= MAX_TRACKS and min(tracks, index.listener_count) <= MAX_SIDE


def summed(weights: csr_array, rows: Rows, liking: Floats) -> Floats:
    return weights[rows].T @ liking


def fit(heard: csr_array) -> csr_array:
    """Tracks by tracks: what hearing the first says about hearing the second."""
    size = heard.shape[1]
    used = np.unique(heard.indices)
    kept = strongest(_weights(heard[:, used]), KEPT, len(used)).tocoo()
    return csr_array((kept.data, (used[kept.row], used[kept.col])), (size, size))


def _weights(heard: csr_array) -> Iterator[Floats]:
    """Line by line, −P / diag(P) with a zero diagonal, where P = (XᵀX + λI)⁻¹.

    With fewer listeners than tracks the smaller inverse does, since λP = I − Xᵀ(XXᵀ + λI)⁻¹X.
    """
    tracks = heard.T.tocsr()
    blocks = [slice(start, start + BLOCK) for start in range(0, heard.shape[1], BLOCK)]
    if heard.shape[0] >= heard.shape[1]:
        inverse = _inverse(tracks)
        diagonal, parts = -inverse.diagonal(), (inverse[block] for block in blocks)
    else:
        half = tracks @ _inverse(heard)
        diagonal = 1 - np.concatenate([tracks[block].multiply(half[block]).sum(axis=1) for block in blocks])
        parts = ((tracks @ half[block].T).T for block in blocks)
    for block, part in zip(blocks, parts, strict=True):
        lines = np.divide(part, diagonal, order="C", dtype=np.float32)
        np.fill_diagonal(lines[:, block], 0)
        yield from lines


def _inverse(lines: csr_array) -> Floats:
    """Of the lines' products with each other, plus the penalty. It is computed in place, from one triangle."""
    size, columns = lines.shape[0], lines.T.tocsr()
    gram = np.empty((size, size), np.float32)
    for start in range(0, size, BLOCK):
        (lines[start : start + BLOCK] @ columns).toarray(out=gram[start : start + BLOCK])
    gram[np.diag_indices(size)] += PENALTY
    factor, failed = spotrf(gram.T, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("EASE's matrix is not positive definite in single precision.")
    inverse = spotri(factor, overwrite_c=True)[0].T
    for start in range(0, size, BLOCK):
        block = slice(start, start + BLOCK)
        inverse[:start, block] = inverse[block, :start].T
        inverse[block, block] += np.tril(inverse[block, block], -1).T
    return inverse
