"""Building an index from a catalog's columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from common.home import staging
from recommender.engine import search
from recommender.engine.algorithms import ALGORITHMS
from recommender.engine.aspects import ERA_YEARS, KINDS
from recommender.engine.index import TEXTS, Index
from recommender.engine.storage import Store


@dataclass
class Dated:
    """The listens whose time is known, with one entry for each."""

    listener: NDArray[Any]
    """The row of `Columns.plays`."""
    row: NDArray[Any]
    time: NDArray[Any]
    """Unix seconds."""


@dataclass
class Columns:
    """A catalog as columns, each with one entry per track, in the order of the track ids. Unknown is NaN."""

    texts: dict[str, Sequence[str]]
    """Any of `TEXTS`; `track_id` is needed."""
    seconds: NDArray[Any] | None = None
    """The length of each clip."""
    attributes: dict[str, NDArray[Any]] = field(default_factory=dict)
    """Single numbers: `year`, `popularity`, `duration` (seconds), `tempo`, `valence`, `energy` and so on."""
    dense: dict[str, NDArray[Any]] = field(default_factory=dict)
    """A matrix for each dense aspect: `features`, `timbre`, `rhythm`, `harmony` and imported embeddings."""
    tags: Sequence[Sequence[str]] | None = None
    plays: csr_array | None = None
    """Listeners by tracks."""
    genres: Sequence[Sequence[str]] | None = None
    """Those of a track's tags that are genres."""
    ratings: csr_array | None = None
    """Shaped like `plays`."""
    dated: Dated | None = None
    listener_countries: Sequence[str] | None = None
    """For each row of `plays`, an ISO 3166 alpha-2 code, or nothing."""
    listener_numbers: dict[str, NDArray[Any]] = field(default_factory=dict)
    """For each row of `plays`: `age`, `openness` and so on."""
    playlists: csr_array | None = None
    """Playlists by tracks."""
    playlist_titles: Sequence[str] = ()


def build_index(parent: Path, columns: Columns, algorithms: Iterable[str] | None = None) -> Path:
    """Write the index into a new folder in `parent`, named by its content, and return that folder.

    It serves the named `algorithms`, or all of them.
    """
    ids = columns.texts["track_id"]
    if any(first >= second for first, second in pairwise(ids)):
        raise ValueError("Track ids must be distinct and sorted.")
    with staging(parent) as folder:
        store = Store(folder)
        _write_tracks(store, columns, len(ids))
        _write_popularity(store, columns, len(ids))
        _write_aspects(store, columns)
        index = Index(store)
        search.write(index)
        for name in ALGORITHMS if algorithms is None else algorithms:
            ALGORITHMS[name].train(index)
        target = parent / store.seal()
        try:
            folder.rename(target)
        except OSError:
            if not target.exists():  # else the same content is there already
                raise
    return target


def _write_tracks(store: Store, columns: Columns, size: int) -> None:
    for name in TEXTS:
        store.put_strings(name, columns.texts.get(name, [""] * size))
    has_clip = np.diff(store.array("clip.offsets")) > 0
    store.put("has_clip", has_clip)
    store.put("seconds", (np.zeros(size) if columns.seconds is None else columns.seconds).astype(np.float32))
    store.facts["with_audio"] = int(has_clip.sum())
    store.facts["attributes"] = sorted(name for name, values in columns.attributes.items() if _any_known(values))
    for number, name in enumerate(store.facts["attributes"]):  # numbered, since users choose the names
        store.put(f"attribute.{number}", columns.attributes[name].astype(np.float32))


def _write_popularity(store: Store, columns: Columns, size: int) -> None:
    plays = csr_array((0, size), dtype=np.float32) if columns.plays is None else columns.plays
    listeners = np.bincount(plays.indices, minlength=size)
    store.put_sparse("plays", plays.astype(np.float32))
    store.put("listeners", listeners.astype(np.int32))
    store.facts["listeners"] = int(plays.shape[0])
    score = listeners.astype(float) if plays.nnz else columns.attributes.get("popularity")
    if score is not None and _any_known(score):
        known = np.sort(score[~np.isnan(score)])
        midrank = (np.searchsorted(known, score, "left") + np.searchsorted(known, score, "right")) / 2
        store.put("popularity", np.where(np.isnan(score), np.nan, midrank / len(known)).astype(np.float32))


def _write_aspects(store: Store, columns: Columns) -> None:
    sources: dict[str, tuple[str, Any]] = {name: ("dense", values) for name, values in columns.dense.items()}
    if columns.tags is not None:
        sources["tags"] = ("sparse", _tag_matrix(store, columns.tags))
    if columns.plays is not None:
        sources["listeners"] = ("sparse", (columns.plays.T > 0).tocsr())
    for name in ("artist", "country"):
        sources[name] = ("scalar", _codes(columns.texts.get(name, [])))
    if "year" in columns.attributes:
        sources["era"] = ("scalar", (columns.attributes["year"] - 2000) / ERA_YEARS)
    store.facts["aspects"] = {
        name: kind for name, (kind, values) in sources.items() if KINDS[kind].write(store, name, values)
    }


def _tag_matrix(store: Store, tags: Sequence[Sequence[str]]) -> csr_array:
    names = sorted({tag for own in tags for tag in own})
    store.put_strings("tag_names", names)
    number = {name: i for i, name in enumerate(names)}
    indices = np.array([number[tag] for own in tags for tag in own], np.int32)
    return csr_array((np.ones(len(indices)), indices, np.cumsum([0, *map(len, tags)])), (len(tags), len(names)))


def _codes(texts: Sequence[str]) -> NDArray[np.float64]:
    codes: dict[str, int] = {}
    return np.array([codes.setdefault(text.casefold(), len(codes)) if text else np.nan for text in texts], float)


def _any_known(values: NDArray[Any]) -> bool:
    return not np.isnan(values).all()
