from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import backups, commands


class Command(commands.Command):
    help = "Write the database, audio and indexes to one file. The site can keep running."
    needs_database = False  # or a backup meant for before an upgrade would start that upgrade

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def run(self, **options: Any) -> dict[str, Any]:
        with self.progress() as progress:
            return backups.backup(options["file"], progress)

    def describe(self, result: dict[str, Any]) -> str:
        return (
            f"Wrote {result['rows']:,} rows and {result['files']:,} files to {result['file']}. "
            "It holds recruiter ids and the site's secret, so keep it private."
        )
