"""Measuring thousands of lists from a small catalog, in which the same tracks come up again and again."""

from dataclasses import fields
from functools import cached_property, lru_cache

import numpy as np

from recommender.engine.index import Index
from recommender.engine.storage import Floats, Rows
from recommender.evaluation.measured import Shown

MOST_TRACKS = 2000
"""Their distances take 16 MB."""


class Recalled(Shown):
    """It compares each track with the catalog only once in a process."""

    @cached_property
    def _mixed(self) -> Floats:
        return self._from(np.concatenate([self.rows, self.seeds])).take(self.rows, axis=1)

    def closeness(self) -> Floats:
        return np.subtract(1, np.fmin.reduce(self._from(self.seeds), initial=np.nan))

    def _from(self, rows: Rows) -> Floats:
        aspects = tuple(self.mix.names)
        return np.array([_line(self.index, aspects, row) for row in rows.tolist()]).reshape(-1, self.index.size)


def recalling(shown: Shown) -> Shown:
    own = (getattr(shown, each.name) for each in fields(shown))
    return Recalled(*own) if shown.index.size <= MOST_TRACKS else shown


@lru_cache(MOST_TRACKS)
def _line(index: Index, aspects: tuple[str, ...], row: int) -> Floats:
    return index.mix(aspects).among(None).line(row)
