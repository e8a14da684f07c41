"""The listening exports of Spotify, ListenBrainz and Last.fm (JSON, JSON lines, ZIP), read as tables."""

import json
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from common.errors import InputError
from common.rows import Rows, check_archive
from common.tables import Layout, Table
from recommender.audio.tags import printable
from recommender.importers.columns import HISTORIES

SUFFIXES = {".json", ".jsonl", ".zip"}
DOCUMENT_BYTES = 50_000_000
"""The largest JSON document, or line of them. Each is in memory at once, at several times its size."""
_PLACES = [[place.split(".") for place in places] for places in HISTORIES.values()]


def open_export(path: Path, layout: Layout) -> Table:
    check_archive(path)
    fields = {name: place for place, name in enumerate(HISTORIES) if name in layout.names}
    table = Table(path.name, list(HISTORIES), fields, 0, partial(_rows, path), layout)
    if not any(table.column(fields["title"])):
        raise InputError(f"{path.name} holds no listens as Spotify, ListenBrainz or Last.fm export them.")
    return table


def _rows(path: Path) -> Rows:
    """Entries without a time are no listens: saved tracks, feedback, what is playing now."""
    number = 0
    for document in _documents(path):
        for entry in _entries(document):
            if _cell(entry, _PLACES[0]):
                yield (number := number + 1), [_cell(entry, places) for places in _PLACES]


def _documents(path: Path) -> Iterator[Any]:
    if path.suffix.lower() != ".zip":
        with path.open("rb") as file:
            yield from _parse(file, path.name)
        return
    try:
        with ZipFile(path) as archive:
            for name in archive.namelist():
                if name.lower().endswith((".json", ".jsonl")) and not PurePosixPath(name).name.startswith("."):
                    with archive.open(name) as member:
                        yield from _parse(member, f"{path.name}/{name}")
    except (BadZipFile, EOFError, RuntimeError, zlib.error) as error:
        raise InputError(f"{path.name} cannot be unpacked: it is damaged, or has a password.") from error


def _parse(file: IO[bytes], name: str) -> Iterator[Any]:
    read = file.readline if name.lower().endswith(".jsonl") else file.read
    while content := read(DOCUMENT_BYTES + 1):
        if len(content) > DOCUMENT_BYTES:
            raise InputError(f"{name} is larger than the limit of {DOCUMENT_BYTES // 10**6} MB for one JSON document.")
        try:
            if content.strip():
                yield json.loads(content)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name} is not valid JSON: {error}.") from error


def _entries(document: Any) -> Iterator[dict[str, Any]]:
    """In order, from lists and from the wrappers that the services' APIs put around them."""
    waiting = [document]
    while waiting:
        item = waiting.pop()
        if isinstance(item, list):
            waiting += reversed(item)
        elif isinstance(item, dict):
            wrapped = [item[key] for key in ("recenttracks", "track", "payload", "listens") if key in item]
            waiting += wrapped
            if not wrapped:
                yield item


def _cell(entry: dict[str, Any], places: list[list[str]]) -> str:
    for place in places:
        if place[0] in entry:
            value: Any = entry
            for key in place:
                value = value.get(key) if isinstance(value, dict) else None
            if isinstance(value, str | int | float) and value != "":
                return printable(str(value))
    return ""
