"""The index: an immutable snapshot of a catalog. Rows are in the order of the track ids."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from common.errors import InputError, suggest
from recommender.engine.aspects import DEFAULT_MIX, KINDS, Aspect, Mix
from recommender.engine.storage import FORMAT, Floats, Rows, Store

TEXTS = ("track_id", "title", "artist", "album", "country", "license", "credit", "clip")


@dataclass(frozen=True)
class Entry:
    """What the index can say about one track."""

    row: int
    track_id: str
    title: str
    artist: str
    album: str
    country: str
    license: str
    credit: str
    clip: str
    seconds: float


class Index:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.texts = {name: store.strings(name) for name in TEXTS}
        self.size = len(self.texts["track_id"])
        self.has_clip: NDArray[np.bool_] = store.array("has_clip")
        self.has_audio: bool = store.facts["with_audio"] > 0
        self.listener_count: int = store.facts["listeners"]

    @cached_property
    def aspects(self) -> dict[str, Aspect]:
        return {name: KINDS[kind](self.store, name) for name, kind in self.store.facts["aspects"].items()}

    @cached_property
    def listeners(self) -> NDArray[Any]:
        """How many people have listened to each track."""
        return self.store.array("listeners")

    @cached_property
    def popularity(self) -> Floats | None:
        """Each track's percentile by listeners or, without listens, by its imported popularity score."""
        return self.store.array("popularity") if self.store.has("popularity") else None

    @property
    def showable(self) -> NDArray[np.bool_] | None:
        """The tracks that a study may show, or None for all: where there is audio, only those that play."""
        return self.has_clip if 0 < self.store.facts["with_audio"] < self.size else None

    @property
    def showable_count(self) -> int:
        return int(self.store.facts["with_audio"] or self.size)

    def attribute(self, name: str) -> Floats | None:
        """A number per track, such as year or tempo, with NaN where it is unknown."""
        names = self.store.facts["attributes"]
        return self.store.array(f"attribute.{names.index(name)}") if name in names else None

    def mix(self, names: Sequence[str] | None = None) -> Mix:
        return Mix([self.aspects[name] for name in self.mix_names(names)], self.size)

    def mix_names(self, names: Sequence[str] | None = None) -> list[str]:
        for name in names or ():
            if name not in self.aspects:
                raise InputError(f"The catalog has no aspect '{name}'. {suggest(name, self.aspects)}")
        return list(names or (name for name in DEFAULT_MIX if name in self.aspects))

    def entry(self, row: int) -> Entry:
        texts = {name: column[row] for name, column in self.texts.items()}
        return Entry(row=int(row), seconds=round(float(self.store.array("seconds")[row]), 3), **texts)

    def find(self, track_id: str) -> int | None:
        ids = self.texts["track_id"]
        row = bisect_left(ids, track_id)
        return row if row < self.size and ids[row] == track_id else None

    def rows(self, track_ids: Iterable[str]) -> Rows:
        rows = []
        for track_id in track_ids:
            if (row := self.find(track_id)) is None:
                raise InputError(f"The catalog has no track with the id '{track_id}'.")
            rows.append(row)
        return np.array(rows, np.intp)

    def ids(self, rows: Iterable[int]) -> list[str]:
        return [self.texts["track_id"][row] for row in rows]


@lru_cache(maxsize=32)
def open_index(folder: Path) -> Index:
    if not (folder / "index.json").exists():
        raise InputError(f"The index {folder} is missing. Restore it from a backup.")
    store = Store(folder)
    if store.facts["format"] > FORMAT:
        raise InputError(f"The index {folder} was written by a later release of Earwitness. Upgrade to read it.")
    return Index(store)
