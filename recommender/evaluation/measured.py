"""What a list measures. Equations are those of Schedl et al., Current Challenges and Visions (2018).

A metric that lacks its data is None.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.engine import genres
from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.ranking import known_mean, pair_mean, top
from recommender.engine.storage import Floats, Rows


@dataclass(frozen=True)
class Shown:
    """A list, and what it is measured against."""

    index: Index
    mix: Mix
    rows: Rows
    seeds: Rows
    known: Rows = field(default_factory=lambda: np.zeros(0, np.intp))
    relevance: Floats | None = None

    def distances(self, aspect: str) -> Floats:
        """A line for each track and then for each seed, and a column for each track."""
        if aspect not in self._by_aspect:
            both = np.concatenate([self.rows, self.seeds])
            self._by_aspect[aspect] = self.index.mix([aspect]).distances(both, self.rows)
        return self._by_aspect[aspect]

    def part(self, kept: NDArray[np.bool_]) -> "Shown":
        """Some of its tracks, with the distances that are known already."""
        part = replace(self, rows=self.rows[kept], relevance=None)
        lines = np.append(kept, np.ones(len(self.seeds), bool))
        part._by_aspect.update({name: distances[lines][:, kept] for name, distances in self._by_aspect.items()})
        return part

    def closeness(self) -> Floats:
        """For every track of the catalog, its similarity to the nearest seed."""
        return self.mix.among(None).closeness(self.seeds)

    @cached_property
    def _by_aspect(self) -> dict[str, Floats]:
        return {}

    @cached_property
    def _mixed(self) -> Floats:
        total, count = np.zeros((2, len(self.rows) + len(self.seeds), len(self.rows)), np.float32)
        for distances in map(self.distances, self.mix.names):
            total += np.fmax(distances, 0)
            count += ~np.isnan(distances)
        with np.errstate(invalid="ignore"):
            return total / count

    @property
    def within(self) -> Floats:
        return self._mixed[: len(self.rows)]

    @property
    def from_seeds(self) -> Floats:
        return self._mixed[len(self.rows) :]

    @cached_property
    def genre_shares(self) -> NDArray[Any] | None:
        return genres.distribution(self.index, self.rows)


@dataclass(frozen=True)
class Metric:
    compute: Callable[[Shown], float | None]
    definition: str
    needs: str


def diversity(shown: Shown) -> float | None:
    return pair_mean(shown.within)


def aspect_diversity(aspect: str, shown: Shown) -> float | None:
    return pair_mean(shown.distances(aspect)[: len(shown.rows)])


def unexpectedness(shown: Shown) -> float | None:
    return known_mean(np.fmin.reduce(shown.from_seeds, initial=np.nan))


def unserendipity(shown: Shown) -> float | None:
    return known_mean(1 - shown.from_seeds)


def coherence(shown: Shown) -> float | None:
    return known_mean(1 - shown.within.diagonal(1))


def novelty(shown: Shown) -> float | None:
    if not shown.index.listener_count:
        return None
    return known_mean(-np.log2((shown.index.listeners[shown.rows] + 1) / (shown.index.listener_count + 1)))


def popularity(shown: Shown) -> float | None:
    percentiles = shown.index.popularity
    return None if percentiles is None else known_mean(100 * percentiles[shown.rows])


def relevance(shown: Shown) -> float | None:
    return None if shown.relevance is None else known_mean(shown.relevance)


def familiarity(shown: Shown) -> float | None:
    known = np.append(shown.seeds, shown.known)
    return known_mean(np.isin(shown.rows, known).astype(float)) if len(known) else None


def genre_coverage(shown: Shown) -> float | None:
    return None if shown.genre_shares is None else float(np.mean(shown.genre_shares > 0))


def genre_redundancy(shown: Shown) -> float | None:
    if shown.genre_shares is None or shown.index.genres is None:
        return None
    starts = shown.index.genres.indptr
    return float(1 - np.count_nonzero(shown.genre_shares) / np.sum(starts[shown.rows + 1] - starts[shown.rows]))


def miscalibration(shown: Shown) -> float | None:
    wanted = genres.distribution(shown.index, shown.seeds)
    if wanted is None or shown.genre_shares is None:
        return None
    return float(genres.miscalibration(wanted, shown.genre_shares))


def mainstreaminess(shown: Shown) -> float | None:
    return genres.mainstreaminess(shown.index, shown.genre_shares)


_COMPARABLE = "audio, features, tags or listens in the catalog"
METRICS = {
    "measured_diversity": Metric(
        diversity, "Mean distance over all pairs of tracks in the list, 0 to 1.", f"two tracks, and {_COMPARABLE}"
    ),
    "measured_unexpectedness": Metric(
        unexpectedness, "Mean distance from each track to its nearest seed, 0 to 1.", f"seeds, and {_COMPARABLE}"
    ),
    "measured_novelty": Metric(
        novelty, "Mean of -log2((track's listeners + 1) / (all listeners + 1)), in bits.", "listens in the catalog"
    ),
    "measured_popularity": Metric(
        popularity, "Mean popularity percentile of the tracks, 0 to 100.", "listens or popularity scores"
    ),
    "measured_relevance": Metric(
        relevance,
        "Mean score of the tracks, from 0 for the algorithm's worst candidate to 1 for its best. "
        "It compares lists of one algorithm only.",
        "an algorithm that predicts, which random and fixed do not",
    ),
    "measured_coherence": Metric(
        coherence, "Mean similarity of each track to the next, 0 to 1.", f"two tracks, and {_COMPARABLE}"
    ),
    "measured_unserendipity": Metric(
        unserendipity, "Mean similarity over all pairs of a track and a seed, 0 to 1.", f"seeds, and {_COMPARABLE}"
    ),
    "measured_familiarity": Metric(
        familiarity, "Share of the tracks that the person had chosen or said they knew.", "seeds or known tracks"
    ),
    "measured_genre_coverage": Metric(genre_coverage, "Share of the catalog's genres that are in the list.", "genres"),
    "measured_genre_redundancy": Metric(
        genre_redundancy, "Share of the list's genre labels that repeat an earlier one.", "genres"
    ),
    "measured_miscalibration": Metric(
        miscalibration,
        "Kullback-Leibler divergence of the list's genre shares from the seeds', in bits.",
        "genres of tracks and seeds",
    ),
    "measured_mainstreaminess": Metric(
        mainstreaminess, "Overlap of the list's genre shares with those of all listening, 0 to 1.", "genres and listens"
    ),
}
"""The metrics that are known as soon as a list is made, whatever the catalog."""
MAIN_METRICS = ("measured_diversity", "measured_unexpectedness", "measured_popularity", "measured_relevance")
"""For where there is no room for all."""


def aspect_metrics(aspects: Iterable[str]) -> dict[str, Metric]:
    """Diversity in each of a catalog's aspects."""
    return {
        f"measured_diversity_{name}": Metric(
            partial(aspect_diversity, name),
            f"Mean distance in the aspect '{name}' over all pairs of tracks in the list, 0 to 1.",
            "two tracks that have the aspect",
        )
        for name in aspects
    }


def measure(shown: Shown) -> dict[str, float | None]:
    return {name: metric.compute(shown) for name, metric in (METRICS | aspect_metrics(shown.index.aspects)).items()}


def expected_rows(shown: Shown, known: Iterable[int]) -> set[int]:
    """Known tracks, and the hundredth of the catalog nearest to the seeds, at least one list's length."""
    closeness = shown.closeness()
    closeness[shown.seeds] = np.nan
    if shown.index.showable is not None:
        closeness[~shown.index.showable] = np.nan
    nearest = top(closeness, max(shown.index.showable_count // 100, len(shown.rows)))
    return {*known, *shown.seeds.tolist(), *nearest.tolist()}


def serendipity(liked: Mapping[int, bool], expected: set[int]) -> float | None:
    """Among the rated tracks, the share that are liked and not expected (Eq. 13)."""
    return sum(likes and row not in expected for row, likes in liked.items()) / len(liked) if liked else None
