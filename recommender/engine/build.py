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
from recommender.engine import genres, names, search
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
        _write_groups(store, columns, len(ids))
        _write_popularity(store, columns, len(ids))
        _write_listeners(store, columns)
        _write_genres(store, columns)
        _write_aspects(store, columns)
        index = Index(store)
        search.write(index)
        names.write(index)
        genres.write_world(index)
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
    percentiles = [np.nanpercentile(columns.attributes[name], np.arange(101)) for name in store.facts["attributes"]]
    store.put("attribute.percentiles", np.array(percentiles, np.float32))


def _write_groups(store: Store, columns: Columns, size: int) -> None:
    """A code below `size` for each track's artist, album and song. A track without one has a code to itself."""
    artists, albums, titles = (columns.texts.get(name, [""] * size) for name in ("artist", "album", "title"))
    # Two artists' "Greatest Hits" are two albums.
    albums, songs = ([own and f"{by}\0{own}" for by, own in zip(artists, of, strict=True)] for of in (albums, titles))
    for name, texts in (("artists", artists), ("albums", albums), ("songs", songs)):
        codes = _codes(texts)
        unknown = np.isnan(codes)
        codes[unknown] = size - 1 - np.arange(unknown.sum())
        store.put(name, codes.astype(np.intp))


def _write_popularity(store: Store, columns: Columns, size: int) -> None:
    plays = csr_array((0, size), dtype=np.float32) if columns.plays is None else columns.plays > 0
    listeners = np.bincount(plays.indices, minlength=size)
    store.put_sparse("heard", plays.astype(np.float32))
    store.put("listeners", listeners.astype(np.int32))
    store.facts["listeners"] = int(plays.shape[0])
    score = listeners.astype(float) if plays.nnz else columns.attributes.get("popularity")
    if score is not None and _any_known(score):
        known = np.sort(score[~np.isnan(score)])
        midrank = (np.searchsorted(known, score, "left") + np.searchsorted(known, score, "right")) / 2
        store.put("popularity", np.where(np.isnan(score), np.nan, midrank / len(known)).astype(np.float32))


def _write_listeners(store: Store, columns: Columns) -> None:
    countries = columns.listener_countries or ()
    store.facts["regions"] = sorted(set(countries) - {""})
    number = {code: place for place, code in enumerate(store.facts["regions"])}
    store.put("listener.region", np.array([number.get(code, -1) for code in countries], np.int16))
    store.facts["listener_numbers"] = sorted(name for name, own in columns.listener_numbers.items() if _any_known(own))
    for place, name in enumerate(store.facts["listener_numbers"]):
        store.put(f"listener.{place}", columns.listener_numbers[name].astype(np.float32))
    if dated := columns.dated:
        order = np.lexsort((dated.time, dated.row, dated.listener))
        listener, row, time = dated.listener[order], dated.row[order], dated.time[order].astype(np.int64)
        repeats = np.append(False, (listener[1:] == listener[:-1]) & (row[1:] == row[:-1]))
        previous = np.where(repeats, np.roll(time, 1), np.iinfo(np.int64).min)
        order = np.argsort(time, kind="stable")
        parts: Any = {
            "listener": listener.astype(np.int32),
            "row": row.astype(np.int32),
            "time": time,
            "previous": previous,
        }
        for name, values in parts.items():
            store.put(f"dated.{name}", values[order])


def _write_genres(store: Store, columns: Columns) -> None:
    store.facts["genres"], members = _memberships(columns.genres or ())
    if members.nnz:
        sizes = np.diff(members.indptr)
        members.data /= np.repeat(sizes, sizes)
        store.put_sparse("genres", members)
        store.put_sparse("genres.transposed", members.T.tocsr())


def _write_aspects(store: Store, columns: Columns) -> None:
    sources: dict[str, tuple[str, Any]] = {name: ("dense", values) for name, values in columns.dense.items()}
    tags, tagged = _memberships(columns.tags or ())
    store.put_strings("tags.labels", tags)
    store.put_strings("playlists.labels", columns.playlist_titles)
    sources["tags"] = ("sparse", tagged)
    for name, members in (("listeners", columns.plays), ("playlists", columns.playlists)):
        if members is not None:
            sources[name] = ("sparse", members.T.tocsr())
    for name in ("artist", "country"):
        sources[name] = ("scalar", _codes(columns.texts.get(name, [])))
    if "year" in columns.attributes:
        sources["era"] = ("scalar", (columns.attributes["year"] - 2000) / ERA_YEARS)
    store.facts["aspects"] = {
        name: (kind, f"aspect.{number}")
        for number, (name, (kind, values)) in enumerate(sources.items())
        if KINDS[kind].write(store, f"aspect.{number}", values)
    }


def _memberships(labels: Sequence[Sequence[str]]) -> tuple[list[str], csr_array]:
    """The distinct labels, and a matrix of tracks by labels."""
    distinct = sorted({label for own in labels for label in own})
    number = {label: place for place, label in enumerate(distinct)}
    indices = np.array([number[label] for own in labels for label in own], np.int32)
    parts = (np.ones(len(indices), np.float32), indices, np.cumsum([0, *map(len, labels)]))
    return distinct, csr_array(parts, (len(labels), len(distinct)))


def _codes(texts: Sequence[str]) -> NDArray[np.float64]:
    codes: dict[str, int] = {}
    return np.array([codes.setdefault(text.casefold(), len(codes)) if text else np.nan for text in texts], float)


def _any_known(values: NDArray[Any]) -> bool:
    return not np.isnan(values).all()
