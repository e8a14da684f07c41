"""Uploaded files: keeping them until they are imported, unpacking them, and importing them as a job."""

import os
import secrets
import shutil
import zlib
from pathlib import Path, PureWindowsPath
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.utils.datastructures import MultiValueDict

from common.errors import InputError
from common.home import PARTIAL, staging
from common.progress import Progress
from common.rows import check_archive
from common.tables import MissingColumns, Naming, Table
from recommender.importers import columns, exports
from recommender.importers.audio_files import find_audio
from recommender.importers.catalog import CLIP_SECONDS, import_catalog
from recommender.importers.listen_table import open_listens
from recommender.importers.listens import import_listens
from recommender.importers.reading import Options
from recommender.importers.summary import Summary, describe
from recommender.importers.track_table import open_tracks
from recommender.models import Catalog

KINDS = {"music": columns.TRACKS, "listens": columns.LISTENS}
MAX_BYTES = settings.EARWITNESS_RESEARCHER_BYTES
MAX_UNPACKED_BYTES, MAX_MEMBERS = 4 * MAX_BYTES, 50_000
LIMITS = {"bytes": MAX_BYTES, "gigabytes": MAX_BYTES // 10**9, "files": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
TABLES = {".csv", ".tsv", ".xlsx", ".dat", ".item"}
"""What counts as a table inside a ZIP file, where there are also covers and notes."""
MOST_COLUMNS = 200  # that the form offers


def folder_of(name: str) -> Path:
    """Its name keeps it out of backups, and has it swept away if it is left lying."""
    return Path(settings.EARWITNESS_HOME) / "uploads" / f"{PARTIAL}{name}"


def store(files: MultiValueDict[str, Any]) -> str:
    """Returns the name of their folder. Django has taken any path off the files' names."""
    name = secrets.token_hex(8)
    with staging(folder_of(name).parent) as work:
        for kind in KINDS:
            (work / kind).mkdir()
            for file in files.getlist(kind):
                if (path := work / kind / file.name).exists():
                    raise InputError(f"Two of the files are called {file.name}. Rename one, or upload a ZIP file.")
                try:
                    with path.open("xb") as copy:
                        shutil.copyfileobj(file, copy)
                except OSError as error:
                    raise InputError(f"{file.name} could not be stored: {error.strerror}.") from error
        work.rename(folder_of(name))
    return name


def import_upload(
    catalog_id: int,
    folder: str,
    whole: bool,
    embedding: str | None,
    progress: Progress,
    namings: dict[str, Any] | None = None,
    first_id: int = 0,
) -> dict[str, Any]:
    """Without `namings`, it imports nothing while a table has a column that we do not know, and returns the `tables`.

    So a wrong guess at an id never has to be undone.
    """
    root = folder_of(folder)
    if not root.exists():
        raise InputError("The uploaded files are gone, since they are kept for only a day. Upload them again.")
    tables: list[dict[str, Any]] = []
    try:
        paths = {"music": _music(root / "music", progress), "listens": sorted((root / "listens").iterdir())}
        files = [(kind, path) for kind in KINDS for path in paths[kind] if path.is_file()]
        readable = [(kind, path) for kind, path in files if path.suffix.lower() not in exports.SUFFIXES]
        tables = [_described(kind, path, root) for kind, path in readable if not (embedding and kind == "music")]
        if namings is None and any(table["in_doubt"] for table in tables):
            return {"tables": tables}
        named = {root / path: Naming(**naming) for path, naming in (namings or {}).items()}
        catalog, lines = Catalog.objects.get(pk=catalog_id), []
        if paths["music"]:
            options = Options(first_id=first_id, embedding=embedding, namings=named)
            seconds = None if whole else CLIP_SECONDS
            lines += describe(import_catalog(catalog.name, paths["music"], seconds, None, progress, options))
        if paths["listens"]:
            catalog.refresh_from_db()
            if not catalog.index_name:
                raise InputError("Listens refer to tracks, and the catalog has none yet. Upload music with them.")
            options = Options(first_id=first_id, namings=named)
            lines += describe(import_listens(catalog, paths["listens"], progress, options))
    except InputError as error:
        cause = error.__cause__ if isinstance(error.__cause__, MissingColumns) else error
        message = str(cause).replace(f"{root}/", "")
        if not tables:
            raise InputError(message) from error
        return {"tables": tables, "error": message}
    shutil.rmtree(root)
    return {"lines": [line.replace(f"{root}/", "") for line in lines]}


def _music(folder: Path, progress: Progress) -> list[Path]:
    """The tables, and the folder that holds all the audio, below which the files' paths are the tracks' ids."""
    archives = [path for path in sorted(folder.iterdir()) if path.suffix.lower() == ".zip" and path.is_file()]
    for archive in archives:
        _unpack(archive, archive.with_suffix(""), progress)
    audio = {file.path for file in find_audio(folder)}
    given = [path for path in sorted(folder.iterdir()) if path.is_file() and path not in {*archives, *audio}]
    inside = (path for archive in archives for path in sorted(archive.with_suffix("").rglob("*")))
    tables = given + [path for path in inside if path.suffix.lower() in TABLES and not path.name.startswith(".")]
    if archives and not (audio or tables):
        raise InputError(f"{archives[0].name} holds neither audio nor a table of tracks.")
    return tables + ([Path(os.path.commonpath([path.parent for path in audio]))] if audio else [])


def _unpack(archive: Path, target: Path, progress: Progress) -> None:
    check_archive(archive, min(MAX_UNPACKED_BYTES, shutil.disk_usage(archive).free // 2), MAX_MEMBERS)
    try:
        with ZipFile(archive) as opened:
            members = opened.infolist()
            for done, member in enumerate(members, start=1):
                if not member.is_dir():
                    member.filename = PureWindowsPath(member.filename).as_posix()
                    opened.extract(member, target)  # which keeps every name inside the folder, and makes no links
                progress("Unpacking", done, len(members))
    except (BadZipFile, EOFError, RuntimeError, zlib.error) as error:
        raise InputError(f"{archive.name} cannot be unpacked: it is damaged, or has a password.") from error


def _described(kind: str, path: Path, root: Path) -> dict[str, Any]:
    table, fits = _opened(kind, path)
    _, first = next(table.rows(), (0, []))
    ours = {place: name for name, place in table.fields.items() if name in KINDS[kind].names}
    return {
        "path": path.relative_to(root).as_posix(),
        "name": table.name,
        "fields": list(KINDS[kind].names),
        "in_doubt": not fits or bool(table.others()),
        "columns": [
            {"heading": heading, "example": "".join(first[place : place + 1])[:60], "field": ours.get(place, "")}
            for place, heading in enumerate(table.header[:MOST_COLUMNS])
        ],
    }


def _opened(kind: str, path: Path) -> tuple[Table, bool]:
    try:
        if kind == "music":
            return open_tracks(path, Options(), Summary()).table, True
        return open_listens(path, Options(), Summary(), or_listeners=True).table, True
    except InputError as error:
        if not isinstance(error.__cause__, MissingColumns):
            raise
        return error.__cause__.table, False
