"""Setting the database up, and reading it at one moment."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from filelock import FileLock

from common.errors import InputError
from common.home import staging

Migration = tuple[str, str]


def setup_lock() -> FileLock:
    """Several commands, on several machines, may start at once."""
    return FileLock(settings.EARWITNESS_HOME / "setup.lock")


def prepare() -> None:
    """Create or upgrade the tables. A SQLite database is copied before an upgrade."""
    with setup_lock():
        (settings.EARWITNESS_HOME / "queue").mkdir(exist_ok=True)
        applied = applied_migrations()
        if set(applied) == _known_migrations():
            return
        if applied and connection.vendor == "sqlite":
            with connection.cursor() as cursor, staging(settings.EARWITNESS_HOME) as folder:
                cursor.execute("VACUUM INTO %s", [str(folder / "copy")])
                (folder / "copy").rename(safety_copy("before-upgrade.sqlite3"))
        call_command("migrate", verbosity=0, interactive=False)


def applied_migrations() -> list[Migration]:
    applied = sorted(MigrationRecorder(connection).applied_migrations())
    refuse_newer(applied, "The database")
    return applied


def refuse_newer(migrations: Iterable[Migration], what: str) -> None:
    if unknown := set(migrations) - _known_migrations():
        raise InputError(
            f"{what} is from a newer release: it has the migration {'.'.join(min(unknown))}. Upgrade Earwitness first."
        )


@cache
def _known_migrations() -> set[Migration]:
    loader = MigrationLoader(None, load=False)
    loader.load_disk()
    return set(loader.disk_migrations)


def safety_copy(name: str) -> Path:
    """Where to keep something that is about to change."""
    folder = settings.EARWITNESS_HOME / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{timezone.now():%Y-%m-%dT%H%M%S}-{name}"


@contextmanager
def snapshot() -> Iterator[None]:
    """Queries inside see the database as it was at the first of them, and block no writer. Do not write."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # atomic() would begin IMMEDIATE, which holds the write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
