"""From a catalog's rows in the database to its index."""

from collections import defaultdict
from typing import Any

import numpy as np
from django.conf import settings
from filelock import FileLock
from scipy.sparse import coo_array, csr_array

from common.database import snapshot
from recommender.engine.build import Columns, build_index
from recommender.engine.index import TEXTS
from recommender.models import Catalog, index_folder

EXTRACTED = ("timbre", "rhythm", "harmony")


def import_lock(catalog: Catalog) -> FileLock:
    """Imports into one catalog take turns."""
    return FileLock(settings.EARWITNESS_HOME / f"catalog-{catalog.pk}.lock")


def rebuild(catalog: Catalog) -> None:
    """Earlier indexes stay, since launched studies go on using them."""
    with snapshot():
        columns = _columns(catalog)
    catalog.index_name = build_index(index_folder(), columns).name
    catalog.save(update_fields=["index_name"])


def _columns(catalog: Catalog) -> Columns:
    keys = sorted(catalog.tracks.values_list("track_id", "pk"))  # here, since databases collate differently
    row_of = {pk: row for row, (_, pk) in enumerate(keys)}
    size = len(keys)
    texts: dict[str, Any] = {name: [""] * size for name in TEXTS}
    tags: list[list[str]] = [[]] * size
    seconds = np.zeros(size)
    features: dict[str, np.ndarray] = defaultdict(lambda: np.full(size, np.nan, np.float32))
    attributes: dict[str, np.ndarray] = defaultdict(lambda: np.full(size, np.nan, np.float32))
    dense: dict[str, np.ndarray] = {}
    fields = ("pk", *TEXTS, "year", "tags", "clip_seconds", "features", "attributes", "vectors")
    for track in catalog.tracks.values(*fields).iterator(5000):
        row = row_of[track["pk"]]
        for name in TEXTS:
            texts[name][row] = track[name]
        tags[row], seconds[row], attributes["year"][row] = track["tags"], track["clip_seconds"], track["year"]
        for name, value in track["features"].items():
            features[name][row] = value
        for name, value in track["attributes"].items():
            attributes[name][row] = value
        for name, vector in track["vectors"].items():
            if name not in dense:
                dense[name] = np.full((size, len(vector)), np.nan, np.float32)
            dense[name][row] = vector
    descriptors = [dense[name] for name in EXTRACTED if name in dense]
    descriptors += [features[name] for name in sorted(features)]
    if descriptors:
        dense["features"] = np.column_stack(descriptors)
    return Columns(texts, seconds, {**features, **attributes}, dense, tags, _plays(catalog, row_of))


def _plays(catalog: Catalog, row_of: dict[int, int]) -> csr_array | None:
    listeners: dict[str, int] = {}
    listens = catalog.listens.filter(count__gt=0).values_list("listener", "track_id", "count").iterator(20_000)
    table = np.fromiter(
        ((listeners.setdefault(who, len(listeners)), row_of[pk], count) for who, pk, count in listens),
        [("listener", np.int32), ("row", np.int32), ("count", np.float32)],
    )
    if not listeners:
        return None
    plays = coo_array((table["count"], (table["listener"], table["row"])), (len(listeners), len(row_of))).tocsr()
    return plays[[listeners[name] for name in sorted(listeners)]]
