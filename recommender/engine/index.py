"""The index: an immutable snapshot of a catalog. Rows are in the order of the track ids."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from common.errors import InputError, suggest
from recommender.engine.aspects import KINDS, Aspect, Sparse
from recommender.engine.mix import DEFAULT_MIX, Mix
from recommender.engine.storage import FORMAT, Floats, Rows, Store

TEXTS = ("track_id", "title", "artist", "album", "country", "license", "credit", "clip")
SOURCES = {
    "features": "audio, or a track table with columns of audio features",
    **dict.fromkeys(("timbre", "rhythm", "harmony"), "audio"),
    "tags": "a track table with tags or genres",
    "listeners": "listens",
    "playlists": "a track table with a row for each track of each playlist",
    "artist": "a track table with an 'artist' column",
    "era": "a track table with a 'year' column",
    "country": "a track table with a 'country' column",
}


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
        self.artists: Rows = store.array("artists")
        self.heard = store.sparse("heard")
        """Listeners by tracks: 1 for a track that the listener has played."""
        self.find = lru_cache(maxsize=50_000)(self._find)

    @cached_property
    def aspects(self) -> dict[str, Aspect]:
        stored = self.store.facts["aspects"]
        return {name: KINDS[kind].read(self.store, array) for name, (kind, array) in sorted(stored.items())}

    def sparse_aspect(self, name: str) -> Sparse:
        aspect = self.aspects[name]
        assert isinstance(aspect, Sparse)
        return aspect

    @cached_property
    def genres(self) -> csr_array | None:
        """Tracks by genres. The entries of a track sum to 1."""
        return self.store.sparse("genres") if self.store.has("genres") else None

    @property
    def genre_names(self) -> list[str]:
        return list(self.store.facts["genres"])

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

    def percentiles(self, attribute: str) -> Floats:
        """From the 0th to the 100th."""
        return self.store.array("attribute.percentiles")[self.store.facts["attributes"].index(attribute)]

    def mix(self, names: Sequence[str] | None = None) -> Mix:
        return Mix({name: self.aspects[name] for name in self.mix_names(names)}, self.size)

    def mix_names(self, names: Sequence[str] | None = None) -> list[str]:
        if lack := self.lacks_aspects(names or ()):
            raise InputError(lack)
        return list(names or (name for name in DEFAULT_MIX if name in self.aspects))

    def lacks_aspects(self, names: Iterable[str]) -> str | None:
        for name in names:
            if name not in self.aspects:
                advice = f"Import {SOURCES[name]}." if name in SOURCES else suggest(name, self.aspects)
                return f"The catalog has no aspect '{name}'. {advice}"
        return None

    def lacks_tracks(self, track_ids: Iterable[str]) -> str | None:
        missing = next((track_id for track_id in track_ids if self.find(track_id) is None), None)
        return None if missing is None else f"The catalog has no track with the id '{missing}'."

    def entry(self, row: int) -> Entry:
        texts = {name: column[row] for name, column in self.texts.items()}
        return Entry(row=int(row), seconds=round(float(self.store.array("seconds")[row]), 3), **texts)

    def plays(self, row: int, clip: str) -> bool:
        """Whether that is the row's clip, as the address of some audio claims."""
        return row < self.size and self.texts["clip"][row] == clip

    def _find(self, track_id: str) -> int | None:
        ids = self.texts["track_id"]
        row = bisect_left(ids, track_id)
        return row if row < self.size and ids[row] == track_id else None

    def rows(self, track_ids: Iterable[str]) -> Rows:
        rows = []
        for track_id in track_ids:
            if (row := self.find(track_id)) is None:
                raise InputError(self.lacks_tracks([track_id]))
            rows.append(row)
        return np.array(rows, np.intp)

    def ids(self, rows: Iterable[int]) -> list[str]:
        return [self.texts["track_id"][row] for row in rows]


@lru_cache(maxsize=32)
def open_index(folder: Path) -> Index:
    if not (folder / "index.json").exists():
        raise InputError(f"The index {folder} is missing. Restore it from a backup.")
    store = Store(folder)
    if store.facts["format"] != FORMAT:
        raise InputError(
            f"The index {folder} has format {store.facts['format']}, and this release of Earwitness reads format "
            f"{FORMAT}. Use the release that wrote it or, for new studies, import into the catalog again."
        )
    return Index(store)
