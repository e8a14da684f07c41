from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import backups, commands


class Command(commands.Command):
    help = "Fill an empty installation from a backup, on SQLite or PostgreSQL."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def run(self, **options: Any) -> dict[str, Any]:
        with self.progress() as progress:
            return backups.restore(options["file"], progress)

    def describe(self, result: dict[str, Any]) -> str:
        return (
            f"Restored {result['rows']:,} rows and {result['files']:,} files, as of {result['made'][:16]} UTC. "
            "If the server is running, restart it."
        )
