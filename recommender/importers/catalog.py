"""`import_catalog`: folders of audio and tables of tracks, then the index."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User

from common.errors import InputError
from common.progress import Progress, silent
from recommender import indexing
from recommender.importers import audio_folder, track_table
from recommender.importers.summary import Summary, describe
from recommender.models import Catalog

CLIP_SECONDS = 30


def import_catalog(
    name: str,
    paths: Sequence[Path],
    clip_seconds: float | None = CLIP_SECONDS,
    owner: User | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    if not 0 < len(name) <= 100:
        raise InputError("A catalog's name has 1 to 100 characters.")
    files, tables = [], []
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
        if found := list(audio_folder.find_audio(path)):
            files += found
        elif path.is_dir():
            raise InputError(f"{path} holds no MP3, FLAC, Ogg, Opus or WAV files. To import a table, name its file.")
        else:
            tables.append(track_table.open_tracks(path))

    catalog, created = Catalog.objects.get_or_create(name=name, defaults={"owner": owner})
    summary = Summary()
    with indexing.import_lock(catalog):
        audio_folder.import_audio(catalog, files, clip_seconds, summary, progress)
        for table in tables:
            track_table.import_tracks(catalog, table, summary, progress)
        if not catalog.tracks.exists():
            if created:
                catalog.delete()
            raise InputError(" ".join(["No track could be imported.", *describe(asdict(summary), most=3)]))
        progress("Building the index", 0, 1)
        indexing.rebuild(catalog)
        progress("Building the index", 1, 1)
    index = catalog.index
    return {
        "catalog": name,
        "tracks": index.size,
        "with_audio": index.store.facts["with_audio"],
        "aspects": sorted(index.aspects),
        **asdict(summary),
    }
