"""`import_catalog`: tables of tracks and folders of audio, then the index."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User

from common.bulk import ahead, batched, seldom_collecting
from common.errors import InputError
from common.progress import Progress, silent
from common.upserts import on_two_connections
from recommender import indexing
from recommender.importers import audio_folder, columns, track_table, tracks
from recommender.importers.audio_files import AudioFile, AudioFiles, find_audio
from recommender.importers.reading import BATCH, Options, Source, distinct, spool
from recommender.importers.summary import Summary, describe
from recommender.importers.track_table import Record
from recommender.models import Catalog

CLIP_SECONDS = 30
LARGE_BYTES = 300_000
BUILT_IN_ASPECTS = ("features", *indexing.EXTRACTED, "tags", "listeners", "artist", "era", "country")
_ADDITIONS = (columns.TAGGINGS, columns.EMBEDDING)
_LOOKUPS = (columns.TAG_NAMES, columns.GENRE_NAMES)


def import_catalog(
    name: str,
    paths: Sequence[Path],
    clip_seconds: float | None = CLIP_SECONDS,
    owner: User | None = None,
    progress: Progress = silent,
    options: Options | None = None,
) -> dict[str, Any]:
    options, summary = options or Options(), Summary()
    if not 0 < len(name) <= Catalog.NAME_LENGTH:
        raise InputError(f"A catalog's name has 1 to {Catalog.NAME_LENGTH} characters.")
    aspect = options.embedding
    if aspect is not None and (aspect in BUILT_IN_ASPECTS or not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", aspect)):
        raise InputError(
            f"An embedding's name is a word in lower case, such as lyrics, and none of {', '.join(BUILT_IN_ASPECTS)}."
        )
    audio, sources = AudioFiles(), []
    for path in distinct(paths):
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
        if found := list(find_audio(path)):
            audio.add(found)
        elif path.is_dir():
            raise InputError(f"{path} holds no MP3, FLAC, Ogg, Opus or WAV files. To import a table, name its file.")
        else:
            sources.append(track_table.open_tracks(path, options.of(path), summary))

    catalog, created = Catalog.objects.get_or_create(name=name, defaults={"owner": owner})
    with indexing.import_lock(catalog), seldom_collecting():
        try:
            _import(catalog, sources, audio, clip_seconds, summary, progress)
            if not catalog.tracks.exists():
                causes = [line for line in describe(asdict(summary), most=3) if not line.startswith(" ")]
                raise InputError(" ".join(["No track could be imported.", *causes]))
        finally:
            if created and not catalog.tracks.exists():
                catalog.delete()
        if untitled := catalog.tracks.filter(title="").count():
            summary.note("Tracks without a title show their id in its place", count=untitled)
        indexing.rebuild(catalog, progress)
    index = catalog.index
    return {
        "catalog": name,
        "tracks": index.size,
        "with_audio": index.store.facts["with_audio"],
        "playlists": catalog.playlists.count(),
        "aspects": sorted(index.aspects),
        **asdict(summary),
    }


def _import(
    catalog: Catalog,
    sources: list[Source],
    audio: AudioFiles,
    seconds: float | None,
    summary: Summary,
    progress: Progress,
) -> None:
    """A table with a fault leaves the catalog as it was. What adds to tracks comes after what makes them."""
    names: dict[object, dict[str, str]] = {layout: {} for layout in _LOOKUPS}
    if sum(map(track_table.is_numbered, sources)) > 1:
        raise InputError("Only one table at a time can have its rows numbered. Import the next with --first-id.")
    for source in sources:
        if source.table.layout in names:
            names[source.table.layout] |= track_table.read_names(source)
    if sources and all(source.table.layout in names for source in sources):
        raise InputError(f"{sources[0].table.name} only names tags or genres. Import it with the table that uses them.")
    makers = [source for source in sources if source.table.layout not in (*_LOOKUPS, *_ADDITIONS)]
    tables = {
        each.path: _linked(each, audio, track_table.read_tracks(each, names[columns.GENRE_NAMES])) for each in makers
    }
    with TemporaryFile(dir=settings.EARWITNESS_HOME) as file:
        adding, sizes = [], _vector_sizes(catalog, sources)
        for source in sources:
            if source.table.layout is columns.TAGGINGS:
                records = track_table.read_taggings(source, names[columns.TAG_NAMES])
            elif source.table.layout is columns.EMBEDDING and (aspect := source.options.embedding):
                records = track_table.read_embedding(source, aspect, sizes)
            else:
                continue
            adding.append(spool(records, file, source.table.name, progress))
        if catalog.tracks.exists():
            making = [
                spool(tracks.unless_renumbering(catalog, own, path.name), file, path.name, progress)
                for path, own in tables.items()
            ]
            _store(catalog, making, summary, create=True)
            files = audio.files()
        else:
            files = _fill(catalog, tables, audio, summary, progress)
        audio_folder.import_audio(catalog, files, seconds, summary, progress)
        _store(catalog, adding, summary, create=False)


@on_two_connections()
def _store(catalog: Catalog, tables: Iterable[Iterator[list[Record]]], summary: Summary, create: bool) -> None:
    for batch in chain.from_iterable(tables):
        tracks.store_tracks(catalog, batch, summary, create)


@on_two_connections()
def _fill(
    catalog: Catalog, tables: dict[Path, Iterator[Record]], audio: AudioFiles, summary: Summary, progress: Progress
) -> list[AudioFile]:
    """An empty catalog is easily put back, so it is stored while the tables are still being read."""

    def read() -> Iterator[Any]:
        for records in tables.values():
            yield from batched(records, BATCH)
        yield []
        yield vars(summary), audio.files()

    with closing(ahead(read(), sum(path.stat().st_size for path in tables) > LARGE_BYTES)) as results:
        try:
            done = 0
            while batch := next(results):
                tracks.store_tracks(catalog, batch, summary, create=True)
                progress("Storing tracks", done := done + len(batch), None)
        except InputError:
            catalog.tracks.all().delete()
            catalog.playlists.all().delete()
            raise
        told, files = next(results)
    vars(summary).update(told)
    return list(files)


def _linked(source: Source, audio: AudioFiles, records: Iterator[Record]) -> Iterator[Record]:
    for record in records:
        if "audio" in record:
            audio.link(record["track_id"], record.pop("audio"), source.path.parent, source.summary)
        yield record


def _vector_sizes(catalog: Catalog, sources: list[Source]) -> dict[str, int]:
    """The length of the vectors that the catalog has under the name being imported."""
    aspect = sources[0].options.embedding if sources else None
    found = aspect and catalog.tracks.filter(vectors__has_key=aspect).values_list("vectors", flat=True).first()
    return {aspect: len(found[aspect])} if aspect and found else {}
