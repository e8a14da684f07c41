"""A whole site in one zip file, which any later release opens on either kind of database.

The file names the migrations that its tables follow. A restore builds the tables of that moment, fills them, and
then upgrades as usual.
"""

import json
import os
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, is_zipfile

from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from pydantic_core import from_json, to_json

from common import database, sql
from common.bulk import batched
from common.errors import InputError
from common.home import staging, writing
from common.progress import Progress, silent

FORMAT = 1
MANIFEST = "earwitness-backup.json"
NOT_DATA = {"django_content_type", "auth_permission"}  # an empty installation has rows in these
NOT_KEPT = ("earwitness.sqlite3*", "*.lock", "queue", "sounds", "backups")
_ROWS_PER_LINE = 2000
Model = type[models.Model]


def backup(path: Path, progress: Progress = silent) -> dict[str, Any]:
    """The database is read first, at one moment. The files that it names never change, so they can follow."""
    if path.exists() and not _is_backup(path):
        raise InputError(f"{path} exists and is not a backup. Choose another name.")
    applied = database.applied_migrations()
    if not applied:
        raise InputError(f"There is no site to back up in {settings.EARWITNESS_HOME}. Is EARWITNESS_HOME set?")
    with writing(path, mode=0o600) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with database.snapshot():
            rows = {name: _dump(model, archive, progress) for name, model in _tables(applied).items()}
        files = [each for each in _site_files() if each != path.resolve()]
        for done, each in enumerate(files, 1):
            with suppress(FileNotFoundError):  # a withdrawal deletes stored exports
                archive.write(each, f"files/{each.relative_to(settings.EARWITNESS_HOME).as_posix()}", ZIP_STORED)
            progress("Files", done, len(files))
        manifest = {"format": FORMAT, "made": timezone.now().isoformat(), "migrations": applied, "rows": rows}
        archive.writestr(MANIFEST, json.dumps(manifest))
    return {"file": str(path), "rows": sum(rows.values()), "files": len(files), "bytes": path.stat().st_size}


def restore(path: Path, progress: Progress = silent) -> dict[str, Any]:
    """Fill an empty installation. If anything fails, its database stays empty."""
    home = settings.EARWITNESS_HOME
    with database.setup_lock(), _opened(path) as (archive, manifest), staging(home) as unpacked:
        wanted = [(app, name) for app, name in manifest["migrations"]]
        database.refuse_newer(wanted, "This backup")
        present = _tables(database.applied_migrations())
        if any(model._base_manager.exists() for name, model in present.items() if name not in NOT_DATA):
            raise InputError(
                "This installation already holds data, which a restore would overwrite. "
                "Set EARWITNESS_HOME to a new folder and, with PostgreSQL, DATABASE_URL to a new database."
            )
        members = [member for member in archive.infolist() if member.filename.startswith("files/")]
        if (needed := sum(member.file_size for member in members)) > shutil.disk_usage(home).free:
            raise InputError(f"The backup's files need {needed >> 20:,} MB, more than is free in {home}.")
        for done, member in enumerate(members, 1):
            archive.extract(member, unpacked)  # which keeps every name inside the folder
            progress("Files", done, len(members))
        # SQLite changes tables inside a transaction only if its checks were turned off before.
        with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
            _rebuild_tables(list(present), wanted)
            connection.check_constraints()  # which defers again those that a migration made immediate
            tables = _tables(wanted)
            for name, model in tables.items():
                with archive.open(f"tables/{name}.jsonl") as lines:
                    _load(model, lines, manifest["rows"][name], progress)
            for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
                cursor.execute(statement)
            connection.check_constraints()
            _move_in(unpacked / "files", home)
    database.prepare()
    return {"made": manifest["made"], "rows": sum(manifest["rows"].values()), "files": len(members)}


def _tables(migrations: Sequence[database.Migration]) -> dict[str, Model]:
    state = MigrationExecutor(connection).loader.project_state(list(migrations))
    everything = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in everything if not model._meta.proxy}


def _site_files() -> Iterator[Path]:
    for top in sorted(settings.EARWITNESS_HOME.iterdir()):
        if not any(map(top.match, NOT_KEPT)):
            for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
                if path.is_file() and not any(part.startswith(".") for part in path.relative_to(top.parent).parts):
                    yield path


def _dump(model: Model, archive: ZipFile, progress: Progress) -> int:
    """The first line names the fields, and each other holds a batch of rows."""
    names, count = [field.attname for field in model._meta.fields], 0
    rows = model._base_manager.order_by("pk").values_list(*names).iterator(_ROWS_PER_LINE)
    with archive.open(f"tables/{model._meta.db_table}.jsonl", "w", force_zip64=True) as file:
        file.write(to_json(names) + b"\n")
        for batch in batched(rows, _ROWS_PER_LINE):
            file.write(to_json(batch) + b"\n")
            count += len(batch)
            if count > _ROWS_PER_LINE:
                progress(model._meta.db_table, count, None)
    return count


def _load(model: Model, lines: IO[bytes], total: int, progress: Progress) -> None:
    by_name = {field.attname: field for field in model._meta.fields}
    fields, count = [by_name[name] for name in from_json(lines.readline())], 0
    times = [(place, field) for place, field in enumerate(fields) if isinstance(field, models.DateField)]
    for batch in map(from_json, lines):
        for row in batch:
            for place, field in times:
                row[place] = field.to_python(row[place])
        sql.insert(model, [str(field.column) for field in fields], batch)
        count += len(batch)
        if total > _ROWS_PER_LINE:
            progress(model._meta.db_table, count, total)


def _rebuild_tables(present: list[str], migrations: list[database.Migration]) -> None:
    with connection.schema_editor() as editor:
        for name in present:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})
    if present:
        MigrationRecorder(connection).flush()
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    executor.migrate(migrations, [step for step in everything if (step[0].app_label, step[0].name) in migrations])


def _move_in(source: Path, home: Path) -> None:
    """The secret that is replaced stays beside the new one, in case another database still uses this folder."""
    if (source / "secret").read_bytes() != (home / "secret").read_bytes():
        shutil.copy(home / "secret", database.safety_copy("secret-before-restore"))
    (source / "secret").chmod(0o600)
    for path in [path for path in source.rglob("*") if path.is_file()]:
        target = home / path.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        path.replace(target)


def _is_backup(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, dict[str, Any]]]:
    try:
        with ZipFile(path) as archive:
            if MANIFEST not in archive.namelist():
                raise InputError(f"{path} is not a backup of Earwitness.")
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT:
                raise InputError("This backup was made by a newer release. Upgrade Earwitness first.")
            yield archive, manifest
    except (BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is damaged, cut short or not a backup: {error}. Nothing was restored.") from error
