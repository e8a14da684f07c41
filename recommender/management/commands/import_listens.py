from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from recommender.importers.listens import import_listens
from recommender.importers.summary import describe
from recommender.management.options import add_table_options, table_options
from recommender.models import find_catalog


class Command(commands.Command):
    help = "Import listening data for a catalog."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the catalog")
        parser.add_argument(
            "paths",
            nargs="+",
            type=Path,
            metavar="path",
            help="a table of listens or of listeners, or a listening export",
        )
        add_table_options(parser)
        parser.add_argument("--listener", metavar="NAME", help="whose history it is, for files that do not say")

    def run(self, **options: Any) -> dict[str, Any]:
        catalog = find_catalog(options["name"])
        with self.progress() as progress:
            return import_listens(catalog, options["paths"], progress, table_options(options))

    def describe(self, result: dict[str, Any]) -> str:
        lines = describe(result)
        if result["described_listeners"]:
            lines.append(f"A country, an age or traits are known of {result['described_listeners']:,} people.")
        lines.append("The catalog '{catalog}' has {listens:,} listens by {listeners:,} listeners.".format(**result))
        return "\n".join(lines)
