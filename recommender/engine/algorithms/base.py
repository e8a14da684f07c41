"""What an algorithm is given, and what it must provide."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from common.documents import Schema
from recommender.engine.aspects import Mix
from recommender.engine.index import Index
from recommender.engine.profile import Profile
from recommender.engine.storage import Floats, Rows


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

    @cached_property
    def seeds(self) -> Rows:
        return self.index.rows(self.profile.seeds)


class Algorithm:
    """Scores every track. The rest of the pipeline turns the scores into a list."""

    Options: ClassVar[type[Schema]] = Schema
    """Its own settings, which a study file gives under `recommender:`."""
    needs_seeds: ClassVar[bool] = False

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        """What the catalog is missing for this algorithm, and what to import."""
        return None

    def train(self, index: Index) -> None:
        """Add arrays to `index.store` while the index is built."""

    def score(self, request: Request) -> Floats:
        """A new array with a score per track. Higher is better, and NaN cannot be recommended."""
        raise NotImplementedError
