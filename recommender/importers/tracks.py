"""Storing what tables say of tracks. A row adds to what is known of its track, and an empty cell erases nothing."""

from collections.abc import Iterable, Iterator
from typing import Any

from common import sql
from common.bulk import batched
from common.errors import InputError
from common.upserts import upsert
from recommender.importers.reading import BATCH
from recommender.importers.summary import Summary
from recommender.importers.track_table import Record
from recommender.models import Catalog, Playlist, Track

TEXTS = ("title", "artist", "album", "country", "license", "credit")
LISTS = ("tags", "genres")
MAPPINGS = ("playlists", "features", "attributes", "vectors")
_COLUMNS = ("catalog_id", "track_id", "year", *TEXTS, *LISTS, *MAPPINGS, "clip", "clip_seconds", "source")
_NEW: dict[str, Any] = dict.fromkeys(_COLUMNS, "") | {"year": None, "clip_seconds": 0, "source": {}}
_NEW |= {name: [] for name in LISTS} | {name: {} for name in MAPPINGS}
_KEEP_TITLE = {"title": "COALESCE(NULLIF(excluded.title, ''), kept.title)"}


def store_tracks(catalog: Catalog, batch: list[Record], summary: Summary, create: bool) -> None:
    """Unless it may `create` them, records of tracks that the catalog lacks count as unmatched."""
    tracks = sql.by_key(Track, _COLUMNS, "track_id", {each["track_id"] for each in batch}, catalog_id=catalog.pk)
    new = _NEW | {"catalog_id": catalog.pk}
    playlists: dict[str, str] = {}
    for record in batch:
        track_id = record["track_id"]
        if track := tracks.get(track_id):
            track |= {name: _joined(track.get(name), value) for name, value in record.items()}
        elif create:
            track = tracks[track_id] = new | record
        else:
            summary.miss(track_id)
            continue
        for name, value in record.get("fallback", {}).items():
            track[name] = track[name] or value
        if "playlist" in record:
            key, title = record["playlist"]
            playlists[key] = title or playlists.get(key, "")
    lists = [{"catalog_id": catalog.pk, "key": key, "title": title} for key, title in playlists.items()]
    upsert(Playlist, ["catalog_id", "key", "title"], lists, ["catalog_id", "key"], _KEEP_TITLE)
    upsert(Track, _COLUMNS, tracks.values(), ["catalog_id", "track_id"])  # last, since tracks name their playlists


def _joined(old: Any, new: Any) -> Any:
    if isinstance(old, dict):
        return old | new
    return sorted({*old, *new}) if isinstance(old, list) else new


def unless_renumbering(catalog: Catalog, records: Iterable[Record], table: str) -> Iterator[Record]:
    """Row numbers are ids only within one file. Another file's would hand its tracks the listens of others."""
    for batch in batched(records, BATCH):
        titles = {each["track_id"]: each["title"] for each in batch if "numbered" in each and "title" in each}
        for track_id, track in sql.by_key(Track, ["title"], "track_id", titles, catalog_id=catalog.pk).items():
            if (title := track["title"]) and title != titles[track_id]:
                raise InputError(
                    f"{table} has no ids, and its row number {track_id} is already the id of '{title}'. "
                    "Add a column of ids, or let the numbers start higher with --first-id."
                )
        yield from batch
