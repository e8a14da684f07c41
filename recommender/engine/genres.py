"""Genre distributions: of lists, of people and of countries (Schedl, Hauger and Schnitzer 2012, Figure 1)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from common.errors import InputError
from recommender.engine.index import Index
from recommender.engine.lines import gather
from recommender.engine.search import words
from recommender.engine.storage import Flags, Rows

NEEDS_GENRES = "The catalog has no genres. Import a track table with a 'genre' column."
SMOOTHING = 0.01
MIN_LISTENERS = 10


def key(name: str) -> bytes:
    """The same for 'Hip-Hop', 'hip hop' and 'hiphop'."""
    return b"".join(words(name))


def numbers(index: Index, names: Iterable[str]) -> list[int]:
    """The columns of `index.genres` that have these names."""
    wanted = {key(name) for name in names}
    return [number for number, name in enumerate(index.genre_names) if key(name) in wanted]


def members(index: Index, names: Iterable[str]) -> Flags:
    """Whether each track has any of these genres."""
    found = np.zeros(index.size, bool)
    found[index.store.sparse("genres.transposed")[numbers(index, names)].indices] = True
    return found


def distribution(index: Index, rows: Rows) -> NDArray[np.float64] | None:
    """Each genre's share of these tracks. A track with two genres counts half for each."""
    if index.genres is None:
        return None
    numbers, parts, _ = gather(index.genres, rows)
    return _shares(np.bincount(numbers, parts, index.genres.shape[1])) if len(numbers) else None


def miscalibration(wanted: NDArray[Any], given: NDArray[Any]) -> NDArray[Any]:
    """The Kullback-Leibler divergence in bits, with Steck's (2018) smoothing. `given` may have many lines."""
    own = wanted > 0
    smoothed = (1 - SMOOTHING) * given[..., own] + SMOOTHING * wanted[own]
    return np.log2(wanted[own] / smoothed) @ wanted[own]


def mainstreaminess(index: Index, shares: NDArray[Any] | None) -> float | None:
    """The overlap of a genre distribution with that of all listening: 1 if equal, 0 if they share no genre."""
    if shares is None or not index.store.has("genres.world"):
        return None
    return overlap(shares, index.store.array("genres.world"))


def overlap(first: NDArray[Any], second: NDArray[Any]) -> float:
    return float(np.minimum(first, second).sum())


def write_world(index: Index) -> None:
    if index.genres is not None and (listening := index.genres.T @ index.listeners).any():
        index.store.put("genres.world", _shares(listening))


@dataclass(frozen=True)
class CountryProfiles:
    """The arrays have a line for each country and a column for each genre."""

    countries: list[str]
    genres: list[str]
    listeners: list[int]
    shares: NDArray[np.float64]

    @property
    def mean(self) -> NDArray[np.float64]:
        """Every country counts the same, however many listeners it has."""
        return self.shares.mean(axis=0)

    @property
    def deviations(self) -> NDArray[np.float64]:
        """1.5 is 150% more than the mean, and -1 is never."""
        return self.shares / self.mean - 1

    @property
    def mainstreaminess(self) -> list[float]:
        return [overlap(shares, self.mean) for shares in self.shares]


def country_profiles(index: Index, min_listeners: int = MIN_LISTENERS) -> CountryProfiles:
    regions = index.store.facts["regions"]
    if index.genres is None:
        raise InputError(NEEDS_GENRES)
    if not regions:
        raise InputError("The catalog's listeners have no countries. Import listens with a 'country' column.")
    region = index.store.array("listener.region")
    placed = np.flatnonzero(region >= 0)
    lives_in = csr_array((np.ones(len(placed)), (region[placed], placed)), (len(regions), len(region)))
    listening, sizes = (lives_in @ index.heard @ index.genres).toarray(), lives_in.sum(axis=1)
    kept = np.flatnonzero((sizes >= min_listeners) & listening.any(axis=1))
    if not len(kept):
        raise InputError(f"No country has {min_listeners} listeners and listens to tracks with a genre.")
    heard = np.flatnonzero(listening[kept].any(axis=0))
    return CountryProfiles(
        [regions[each] for each in kept],
        [index.genre_names[each] for each in heard],
        sizes[kept].astype(int).tolist(),
        _shares(listening[np.ix_(kept, heard)]),
    )


def _shares(amounts: NDArray[Any]) -> NDArray[np.float64]:
    return amounts / amounts.sum(axis=-1, keepdims=True, dtype=np.float64)
