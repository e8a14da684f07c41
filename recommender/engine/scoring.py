"""What an algorithm is given, and what it must provide."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from common.documents import Schema
from common.errors import InputError
from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.profile import Profile
from recommender.engine.reasons import UNEXPLAINED, Reason
from recommender.engine.storage import Floats, Rows

NEEDS_POPULARITY = "It needs to know what is popular. Import listens, or a track table with a 'popularity' column."
NEEDS_ASPECTS = "It needs a way to compare tracks. Import audio, a table with features or tags, or listens."


class NoList(InputError):
    """The settings cannot give a full list for this profile."""


@dataclass
class Request:
    """One call of the pipeline."""

    index: Index
    profile: Profile
    settings: Any
    """A `Settings`, which has the fields of every algorithm's `Options`."""
    mix: Mix
    """The distance with which the study measures its lists."""
    rng: np.random.Generator
    notes: dict[str, Any] = field(default_factory=dict)
    """What `score` leaves for `explain`."""

    @cached_property
    def chosen(self) -> Rows:
        """The seeds as given, in their order: by the settings, or else by the person."""
        return self.index.rows(dict.fromkeys(self.settings.seeds or self.profile.seeds))

    @cached_property
    def taste(self) -> tuple[Rows, Floats]:
        """The tracks that say something about the person, each with a weight from -1 to 1."""
        weights = dict.fromkeys(self.chosen.tolist(), 1.0)
        weights.update(zip(self.rated.tolist(), self.profile.feedback.values(), strict=True))
        telling = {row: weight for row, weight in weights.items() if weight}
        return np.array(list(telling), np.intp), np.array(list(telling.values()), np.float32)

    @cached_property
    def seeds(self) -> Rows:
        """The chosen tracks, and those that the person liked."""
        rows, weights = self.taste
        return rows[weights > 0]

    @cached_property
    def rated(self) -> Rows:
        return self.index.rows(self.profile.feedback)

    @cached_property
    def known(self) -> Rows:
        return np.unique(self.index.rows((*self.profile.seeds, *self.profile.known)))


class Algorithm:
    """Scores every track. The rest of the pipeline turns the scores into a list."""

    Options: ClassVar[type[Schema]] = Schema
    """Its own settings, which a study file gives under `recommender:`."""
    needs_seeds: ClassVar[bool] = False
    keeps_seeds: ClassVar[bool] = False
    """Whether its lists may hold the person's seeds and rated tracks."""
    predicts: ClassVar[bool] = True
    """Whether its scores estimate how much the person will like a track."""
    term: ClassVar[str] = "model"
    """The explanation of all its tracks, unless `explain` says more."""

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        """What the catalog or the settings are missing for this algorithm, and what to do about it."""
        return None

    def needed_values(self, settings: Any) -> Iterable[str]:
        """The names in `Profile.values` that it reads."""
        return ()

    def train(self, index: Index) -> None:
        """Add arrays to `index.store` while the index is built."""

    def score(self, request: Request) -> Floats:
        """A new array with a score per track. Higher is better, and NaN cannot be recommended."""
        raise NotImplementedError

    def explain(self, request: Request, rows: Rows) -> list[Reason]:
        """Why each of these tracks has its score. `score` has run on this request."""
        return [Reason(self.term)] * len(rows)


def nearest_seeds(request: Request, mix: Mix, rows: Rows) -> list[Reason]:
    """That each track is like the seed nearest to it, unless it has nothing in common with any."""
    distances = np.nan_to_num(mix.distances(request.seeds, rows), nan=1)
    aspect = mix.names[0] if len(mix.names) == 1 else ""
    nearest = zip(request.seeds[distances.argmin(axis=0)].tolist(), distances.min(axis=0), strict=True)
    return [Reason("similar", aspect, seed) if distance < 1 else UNEXPLAINED for seed, distance in nearest]


def listed(index: Index, track_ids: Iterable[str]) -> Floats:
    """Scores that rank these tracks in their order, from 1 downward, and no others."""
    rows = index.rows(dict.fromkeys(track_ids))
    scores = np.full(index.size, np.nan, np.float32)
    scores[rows] = np.linspace(1, 0, len(rows), endpoint=False)
    return scores
