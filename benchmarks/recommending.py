"""How long a list of 20 takes, re-ranked, explained and measured, on a generated catalog of any size.

Tracks have 12 features, 3 of 1,000 tags, a genre, an artist and a year. There are 3 dated listens for each track, 30
for each listener, skewed to the popular tracks. A profile is 5 tracks, drawn as listens are. Times are CPU time.
"""

import multiprocessing
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_array, csr_matrix
from threadpoolctl import threadpool_limits

from recommender.engine import search
from recommender.engine.algorithms import als
from recommender.engine.build import Columns, Dated, build_index
from recommender.engine.index import Index, open_index
from recommender.engine.pipeline import recommend
from recommender.engine.profile import Profile
from recommender.engine.settings import Settings, problems
from recommender.evaluation.listing import make_list

SERENDIPITY = {
    "similar": {"features": 2},
    "diverse": {"artist": 1, "era": 1},
    "boost": {"novelty": 1, "popularity": -1},
}
CASES: dict[str, dict[str, Any]] = {
    **{name: {"algorithm": name} for name in ("random", "popular", "content", "item_knn", "als", "ease", "hybrid")},
    "serendipity": {"algorithm": "serendipity", **SERENDIPITY},
    "title": {"algorithm": "title", "title": "tag3 tag40"},
    "fixed": {"algorithm": "fixed", "tracks": [f"{row:08}" for row in range(0, 2000, 10)]},
    "popular in a region": {"algorithm": "popular", "region": "AT"},
    "popular by hotness": {"algorithm": "popular", "popular_by": "hotness"},
    "content, target_diversity": {"diversify": 0, "target_diversity": 0.65},
    "content, artist_gap, smooth": {"artist_gap": 3, "order": "smooth"},
    "content, calibrated": {"diversify": 0, "calibrate": 0.5},
    "content, a target, a limit": {"target_percentiles": {"energy": 80}, "limits": {"year": {"min": 1990}}},
    "content, path": {"diversify": 0, "shape": "path"},
}


def generate(size: int) -> Columns:
    rng, people, listens = np.random.default_rng(0), size // 10, 3 * size

    def skewed(values: int, shape: Any) -> Any:
        """The chance of a value falls with its rank + 100 or, among few values, its rank + 1."""
        offset = 100 if values > 10_000 else 1
        return (offset * (values / offset + 1) ** rng.random(shape) - offset).astype(np.int32)

    # Each listener mostly keeps to one of 50 scenes, whose tracks lie near each other and share a genre.
    by_rank, scenes = rng.permutation(size // 50 * 50).reshape(-1, 50), np.zeros(size, int)
    scenes[by_rank] = np.arange(50)
    listener = rng.integers(people, size=listens, dtype=np.int32)
    scene = np.where(rng.random(listens) < 0.7, listener % 50, rng.integers(50, size=listens))
    row = by_rank[skewed(by_rank.size, listens) // 50, scene].astype(np.int32)
    features = rng.normal(size=(50, 12))[scenes] + rng.normal(size=(size, 12))
    words = ["".join(letters) for letters in rng.choice(list("abcdefghijklmnoprstuvy"), (50_000, 6))]
    texts = {
        "track_id": [f"{each:08}" for each in range(size)],
        "title": [" ".join(words[word] for word in own) for own in skewed(len(words), (size, 3)).tolist()],
        "artist": [f"The {words[each % 50_000]} {each}" for each in (skewed(size // 500, size) * 50 + scenes).tolist()],
    }
    return Columns(
        dict(texts),
        attributes={"year": rng.integers(1960, 2025, size).astype(float), "energy": features[:, 0]},
        dense={"features": features},
        tags=[[f"tag{tag}" for tag in set(own)] for own in skewed(1000, (size, 3)).tolist()],
        genres=[[f"genre{each % 20}"] for each in scenes.tolist()],
        plays=csr_array((np.ones(listens, np.float32), (listener, row)), (people, size)),
        dated=Dated(listener, row, 1.7e9 + rng.integers(365 * 86_400, size=listens)),
        listener_countries=rng.choice(["AT", "BR", "DE", "JP", "US"], people).tolist(),
    )


def generated(size: int, folder: Path) -> Path:
    parent = folder.resolve() / str(size)
    if not any(parent.glob("*/index.json")):
        columns, start = generate(size), time.process_time()
        build_index(parent, columns)
        print(f"The index took {time.process_time() - start:.0f} CPU s to build.")
    return next(parent.glob("*/index.json")).parent


def profiles(index: Index, count: int) -> list[Profile]:
    seeds = np.random.default_rng(1).choice(index.heard.indices, (count, 5))
    return [Profile(seeds=tuple(index.ids(own))) for own in seeds]


def timed(name: str, call: Callable[[Any], Any], inputs: list[Any]) -> None:
    call(inputs[0])
    times = []
    for each in inputs:
        start = time.process_time()
        call(each)
        times.append(1000 * (time.process_time() - start))
    print(f"{name:30} median {np.median(times):6.1f} ms   p95 {np.percentile(times, 95):6.1f} ms", flush=True)


def against_implicit(index: Index, people: list[Profile]) -> None:
    """Both fold the person in and rank with the same factors."""
    model = AlternatingLeastSquares(als.FACTORS, als.REGULARIZATION, als.CONFIDENCE, num_threads=1)
    model.item_factors = np.ascontiguousarray(als.factors_of(index, np.arange(index.size)).T)

    def theirs(profile: Profile) -> Any:
        rows = np.unique(index.rows(profile.seeds))
        history = csr_matrix((np.ones(len(rows), np.float32), rows, [0, len(rows)]), (1, index.size))
        return model.recommend(0, history, 20, recalculate_user=True)

    timed("plain als", partial(recommend, index, settings=Settings(algorithm="als", length=20)), people)
    timed("implicit's recommend", theirs, people)


def worker_memory(folder: Path) -> tuple[int, int]:
    """Megabytes after some lists: the process's own, and those that are mapped from files and so shared."""
    index = open_index(folder)
    for profile in profiles(index, 5):
        for name in ("content", "als", "hybrid"):
            make_list(index, profile, Settings(algorithm=name), 0, None)
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["RssAnon"].split()[0]) // 1024, int(status["RssFile"].split()[0]) // 1024


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("tracks", type=int)
    parser.add_argument("folder", type=Path, help="where the index is kept for the next run")
    parser.add_argument("--profiles", type=int, default=100)
    options = parser.parse_args()
    index = open_index(generated(options.tracks, options.folder))
    people = profiles(index, options.profiles)
    for name, given in CASES.items():
        settings = Settings.model_validate({"length": 20, "diversify": 0.4, **given})
        if problem := next(problems(settings, index, index.mix()), None):
            print(f"{name:30} {problem.message}")
        else:
            timed(name, partial(make_list, index, settings=settings, seed=0, measure_on=None), people)
    against_implicit(index, people)
    entries = [index.entry(row) for row in index.rows(profile.seeds[0] for profile in people)]
    queries = [f"{entry.artist} {entry.title}"[: 1 + number % 30] for number, entry in enumerate(entries)]
    timed("search, as typed", partial(search.search, index), queries)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(
            "A worker holds {} MB of its own and shares {} MB.".format(*pool.apply(worker_memory, [index.store.folder]))
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
