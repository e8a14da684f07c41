"""NDCG@10 of the collaborative algorithms on the LFM-2b sample, beside `implicit` and a textbook EASE.

A fifth of the tracks of each listener who has five or more is hidden. The index is built from the rest alone.
"""

import csv
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from numpy.typing import NDArray
from scipy.sparse import csr_array, csr_matrix
from threadpoolctl import threadpool_limits

from recommender.engine.algorithms import ease
from recommender.engine.build import Columns, build_index
from recommender.engine.index import Index, open_index
from recommender.engine.lines import entries
from recommender.engine.pipeline import NoList, recommend
from recommender.engine.profile import Profile
from recommender.engine.ranking import top
from recommender.engine.settings import Settings
from recommender.evaluation.accuracy import ndcg

LENGTH = 10
Ranker = Callable[[int, NDArray[Any]], NDArray[Any]]
"""From a listener and their tracks to a list."""


def read(folder: Path) -> tuple[dict[str, Any], csr_array]:
    pairs = np.loadtxt(folder / "dataset.inter", str, delimiter="\t", skiprows=1)
    (_, listeners), (ids, rows) = (np.unique(column, return_inverse=True) for column in pairs.T)
    with (folder / "tracks.tsv").open(encoding="utf-8") as file:
        table = list(csv.reader(file, delimiter="\t"))
    artists, titles, countries = zip(*(table[int(track_id)] for track_id in ids), strict=True)
    texts = {"track_id": ids.tolist(), "artist": artists, "title": titles, "country": countries}
    return texts, csr_array((np.ones(len(rows), np.float32), (listeners.astype(np.int32), rows.astype(np.int32))))


def hide(plays: csr_array, seed: int) -> csr_array:
    rng, shown = np.random.default_rng(seed), plays.copy()
    for listener in np.flatnonzero(np.diff(plays.indptr) >= 5):
        values = entries(shown, listener)[1]
        values[rng.choice(len(values), round(len(values) / 5), replace=False)] = 0
    shown.eliminate_zeros()
    return shown


def ours(index: Index, settings: Settings, listener: int, given: NDArray[Any]) -> NDArray[Any]:
    try:
        return recommend(index, Profile(seeds=tuple(index.ids(given))), settings).rows
    except NoList:
        return given[:0]


def implicit_als(shown: csr_array) -> Ranker:
    model, matrix = AlternatingLeastSquares(64, 50, 20, iterations=15, random_state=0), csr_matrix(shown)
    model.fit(matrix, show_progress=False)
    return lambda listener, given: model.recommend(listener, matrix[listener], LENGTH)[0]


def textbook_ease(shown: csr_array) -> Ranker:
    inverse = np.linalg.inv((shown.T @ shown).toarray() + ease.PENALTY * np.eye(shown.shape[1], dtype=np.float32))

    def rank(listener: int, given: NDArray[Any]) -> NDArray[Any]:
        scores = -inverse[given].sum(axis=0) / inverse.diagonal()
        scores[given] = np.nan
        return top(scores, LENGTH)

    return rank


def report(name: str, rank: Ranker, shown: csr_array, hidden: csr_array) -> None:
    results = []
    for listener in np.flatnonzero(np.diff(hidden.indptr)):
        wanted = entries(hidden, listener)[0]
        hits = np.isin(rank(listener, entries(shown, listener)[0]), wanted)
        results.append(ndcg(np.pad(hits, (0, LENGTH - len(hits))).astype(float), np.ones(len(wanted))))
    print(f"  {name:14} {np.mean(results):.4f} ± {np.std(results) / len(results) ** 0.5:.4f}", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with dataset.inter and tracks.tsv")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="one split for each")
    parser.add_argument("--peers", action="store_true", help="run the peers too, which takes a minute more")
    options = parser.parse_args()
    texts, plays = read(options.folder)
    for seed in options.seeds:
        shown = hide(plays, seed)
        start = time.process_time()
        ease.fit(shown)
        print(f"Split {seed}: EASE fits {shown.shape[1]:,} tracks in {time.process_time() - start:.1f} CPU s")
        with TemporaryDirectory() as folder:
            index = open_index(build_index(Path(folder), Columns(texts, plays=shown)))
            print(f"  hybrid picked {index.store.facts['blend']}")
            for name in ("popular", "item_knn", "als", "ease", "hybrid"):
                report(name, partial(ours, index, Settings(algorithm=name, length=LENGTH)), shown, plays - shown)
        for peer in (implicit_als, textbook_ease) if options.peers else ():
            report(peer.__name__, peer(shown), shown, plays - shown)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
