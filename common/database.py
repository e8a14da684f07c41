"""Setting the database up, and reading it at one moment."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def prepare() -> None:
    """Create or upgrade the tables. Several commands may start at once, so this takes a lock."""
    with FileLock(settings.EARWITNESS_HOME / "setup.lock"):
        (settings.EARWITNESS_HOME / "queue").mkdir(exist_ok=True)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)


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
