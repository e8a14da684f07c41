"""What a list measures. Equations are those of Schedl et al., Current Challenges and Visions (2018).

A metric that lacks its data is None.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from recommender.engine.aspects import Mix
from recommender.engine.index import Index
from recommender.engine.pipeline import top
from recommender.engine.storage import Rows


@dataclass(frozen=True)
class Shown:
    """A list, and what it is measured against."""

    index: Index
    mix: Mix
    rows: Rows
    seeds: Rows


@dataclass(frozen=True)
class Metric:
    compute: Callable[[Shown], float | None]
    definition: str
    needs: str


def diversity(shown: Shown) -> float | None:
    distances = shown.mix.distances(shown.rows, shown.rows)
    return known_mean(distances[np.triu_indices(len(shown.rows), 1)])


def unexpectedness(shown: Shown) -> float | None:
    return known_mean(shown.mix.to_nearest(shown.seeds, shown.rows))


def novelty(shown: Shown) -> float | None:
    if not shown.index.listener_count:
        return None
    return known_mean(-np.log2((shown.index.listeners[shown.rows] + 1) / (shown.index.listener_count + 1)))


def popularity(shown: Shown) -> float | None:
    percentiles = shown.index.popularity
    return None if percentiles is None else known_mean(100 * percentiles[shown.rows])


_COMPARABLE = "audio, features, tags or listens in the catalog"
METRICS = {
    "measured_diversity": Metric(
        diversity,
        "Mean distance over all pairs of tracks in the list, 0 to 1.",
        f"two tracks, and {_COMPARABLE}",
    ),
    "measured_unexpectedness": Metric(
        unexpectedness,
        "Mean distance from each track to its nearest seed, 0 to 1.",
        f"seeds, and {_COMPARABLE}",
    ),
    "measured_novelty": Metric(
        novelty,
        "Mean of -log2((track's listeners + 1) / (all listeners + 1)), in bits.",
        "listens in the catalog",
    ),
    "measured_popularity": Metric(
        popularity, "Mean popularity percentile of the tracks, 0 to 100.", "listens or popularity scores"
    ),
}
"""The metrics that are known as soon as a list is made."""


def measure(shown: Shown) -> dict[str, float | None]:
    return {name: metric.compute(shown) for name, metric in METRICS.items()}


def expected_rows(shown: Shown, known: Iterable[int]) -> set[int]:
    """Known tracks, and the hundredth of the catalog nearest to the seeds, at least one list's length."""
    closeness = -shown.mix.to_nearest(shown.seeds, None)
    closeness[shown.seeds] = np.nan
    if shown.index.showable is not None:
        closeness[~shown.index.showable] = np.nan
    nearest = top(closeness, max(shown.index.showable_count // 100, len(shown.rows)))
    return {*known, *shown.seeds.tolist(), *nearest.tolist()}


def serendipity(liked: Mapping[int, bool], expected: set[int]) -> float | None:
    """Among the rated tracks, the share that are liked and not expected (Eq. 13)."""
    return sum(likes and row not in expected for row, likes in liked.items()) / len(liked) if liked else None


def known_mean(values: np.ndarray) -> float | None:
    known = values[~np.isnan(values)]
    return float(known.mean(dtype=np.float64)) if len(known) else None
