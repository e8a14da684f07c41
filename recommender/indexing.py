"""From a catalog's rows in the database to its index."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from django.conf import settings
from filelock import FileLock
from numpy.typing import NDArray
from scipy.sparse import coo_array

from common import sql
from common.database import snapshot
from common.progress import Progress, silent
from recommender.engine.build import Columns, build_index
from recommender.engine.index import TEXTS
from recommender.evaluation.listens import LISTEN, with_listens
from recommender.models import Catalog, Listen, Track, index_folder

EXTRACTED = ("timbre", "rhythm", "harmony")
_BATCH = 5000


def import_lock(catalog: Catalog) -> FileLock:
    """Imports into one catalog take turns."""
    return FileLock(settings.EARWITNESS_HOME / f"catalog-{catalog.pk}.lock")


def rebuild(catalog: Catalog, progress: Progress = silent) -> None:
    """Earlier indexes stay, since launched studies go on using them."""
    progress("Building the index", 0, 1)
    catalog.index_name = build_index(index_folder(), with_listens(*read_catalog(catalog))).name
    catalog.save(update_fields=["index_name"])
    progress("Building the index", 1, 1)


def read_catalog(catalog: Catalog) -> tuple[Columns, NDArray[Any]]:
    """The tracks and listeners, and apart from them the listens, so that an evaluation can hold some back."""
    with snapshot():
        keys = sorted(catalog.tracks.values_list("track_id", "pk"))  # here, since databases collate differently
        tracks = _Rows([pk for _, pk in keys])
        del keys
        columns = _tracks(catalog, tracks)
        people = sql.columns(catalog.listeners.all(), ["pk", "name", "country", "numbers"])
        order = sorted(range(len(people["pk"])), key=people["name"].__getitem__)
        found = Listen.objects.filter(listener__catalog=catalog)
        values = found.values_list("listener_id", "track_id", "time", "count", "rating").iterator(20_000)
        listens = np.fromiter(values, LISTEN)
    columns.listener_countries = [people["country"][place] for place in order]
    _fill(columns.listener_numbers, np.arange(len(order)), [people["numbers"][place] for place in order], len(order))
    listens["listener"] = _Rows([people["pk"][place] for place in order]).of(listens["listener"])
    listens["row"] = tracks.of(listens["row"])
    return columns, listens[np.lexsort((listens["time"], listens["row"], listens["listener"]))]


class _Rows:
    """The place of each database key in a given order."""

    def __init__(self, keys: Sequence[int]) -> None:
        self.places = np.argsort(np.array(keys, np.int64))
        self.keys = np.array(keys, np.int64)[self.places]

    def of(self, keys: Any) -> NDArray[np.intp]:
        return self.places[np.searchsorted(self.keys, keys)]


def _batches(keys: NDArray[np.int64]) -> Iterator[dict[str, Sequence[Any]]]:
    fields = ("pk", *TEXTS, "year", "clip_seconds", "tags", "genres", "playlists", "features", "attributes", "vectors")
    for start in range(0, len(keys), _BATCH):
        yield sql.columns(Track.objects.filter(pk__in=keys[start : start + _BATCH].tolist()), fields)


def _tracks(catalog: Catalog, tracks: _Rows) -> Columns:
    size = len(tracks.keys)
    objects = {name: np.empty(size, object) for name in (*TEXTS, "tags", "genres")}
    seconds, year = np.zeros(size), np.full(size, np.nan, np.float32)
    numbers: dict[str, dict[str, NDArray[Any]]] = {"features": {}, "attributes": {}, "vectors": {}}
    playlists = dict(sorted(catalog.playlists.values_list("key", "title")))
    playlist_rows = {key: row for row, key in enumerate(playlists)}
    members: list[NDArray[Any]] = []
    for batch in _batches(tracks.keys):
        rows = tracks.of(batch["pk"])
        for name, column in objects.items():
            column[rows] = np.fromiter(batch[name], object, len(rows))
        seconds[rows], year[rows] = batch["clip_seconds"], np.array(batch["year"], float)
        for name, arrays in numbers.items():
            _fill(arrays, rows, batch[name], size)
        pairs = [(playlist_rows[key], row) for row, own in zip(rows, batch["playlists"], strict=True) for key in own]
        members.append(np.array(pairs, np.int32).reshape(-1, 2))

    features, dense = numbers["features"], dict(sorted(numbers["vectors"].items()))
    descriptors = [dense[name] for name in EXTRACTED if name in dense] + [features[name] for name in sorted(features)]
    if descriptors:
        dense["features"] = np.column_stack(descriptors)
    texts: dict[str, Any] = {name: objects[name].tolist() for name in TEXTS}
    texts["title"] = [title or track_id for title, track_id in zip(texts["title"], texts["track_id"], strict=True)]
    attributes = {**features, **numbers["attributes"], "year": year}
    columns = Columns(texts, seconds, attributes, dense, objects["tags"].tolist(), genres=objects["genres"].tolist())
    if playlists:
        playlist, row = np.concatenate(members).T
        columns.playlists = coo_array((np.ones(len(row), np.float32), (playlist, row)), (len(playlists), size)).tocsr()
        columns.playlist_titles = list(playlists.values())
    return columns


def _fill(arrays: dict[str, NDArray[Any]], rows: NDArray[Any], values: Sequence[Mapping[str, Any]], size: int) -> None:
    """Spread each row's named numbers or vectors over one array for each name."""
    for name in sorted(set().union(*values)):
        having = [place for place, own in enumerate(values) if name in own]
        given = np.array([values[place][name] for place in having], np.float32)
        if name not in arrays:
            arrays[name] = np.full((size, *given.shape[1:]), np.nan, np.float32)
        arrays[name][rows[having]] = given
