"""Holding listens back. No pair of a listener and a track is ever on both sides."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from common.errors import InputError
from recommender.evaluation.listens import Listens, pair_keys

FEWEST_TRACKS = 5
"""Listeners with fewer only train, in the splits that draw from each listener's tracks."""
GIVEN = 3
"""The seeds of a new listener, as if picked at the start of a study."""


@dataclass(frozen=True)
class Split:
    train: Listens
    """What the index is built from."""
    given: Listens
    """What the profiles are made from."""
    test: Listens


def random(listens: Listens, share: float, rng: np.random.Generator) -> Split:
    """A share of each listener's tracks."""
    place, size = _shuffled(listens, rng)
    held = (size >= FEWEST_TRACKS) & (place < np.clip(np.round(size * share), 1, size - 1))
    return Split(listens[~held], listens[~held], listens[held])


def temporal(listens: Listens, share: float, rng: np.random.Generator) -> Split:
    """What listeners first played after one moment, the same for all, so that nothing is learned from the future."""
    dated = listens[listens["time"] != 0]
    if not len(dated):
        raise InputError("The temporal split needs listens with times, and the catalog has none.")
    late = dated["time"] > np.quantile(dated["time"], 1 - share)
    new = ~np.isin(pair_keys(dated), pair_keys(dated[~late]))
    return Split(dated[~late], dated[~late], dated[new])


def cold_listeners(listens: Listens, share: float, rng: np.random.Generator) -> Split:
    """A share of the listeners is new: the index knows nothing of them, and their profiles hold a few tracks."""
    place, size = _shuffled(listens, rng)
    new = _drawn(listens["listener"], listens["listener"][size >= FEWEST_TRACKS], share, rng)
    return Split(listens[~new], listens[new & (place < GIVEN)], listens[new & (place >= GIVEN)])


def cold_tracks(listens: Listens, share: float, rng: np.random.Generator) -> Split:
    """A share of the tracks is new: the index has what describes them, but none of their listens."""
    new = _drawn(listens["row"], listens["row"], share, rng)
    return Split(listens[~new], listens[~new], listens[new])


SPLITS: dict[str, Callable[[Listens, float, np.random.Generator], Split]] = {
    split.__name__: split for split in (random, temporal, cold_listeners, cold_tracks)
}


def _shuffled(listens: Listens, rng: np.random.Generator) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each listen, its track's place in a random order of its listener's tracks, and how many those are."""
    _, first, pair = np.unique(pair_keys(listens), return_index=True, return_inverse=True)
    _, starts, person, sizes = np.unique(
        listens["listener"][first], return_index=True, return_inverse=True, return_counts=True
    )
    place = np.argsort(np.lexsort((rng.random(len(person)), person))) - starts[person]
    return place[pair], sizes[person][pair]


def _drawn(
    values: NDArray[np.int64], among: NDArray[np.int64], share: float, rng: np.random.Generator
) -> NDArray[np.bool_]:
    choices = rng.permutation(np.unique(among))
    return np.isin(values, choices[: max(1, round(share * len(choices)))])
