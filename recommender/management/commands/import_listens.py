from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from recommender.importers.listens import import_listens
from recommender.importers.summary import describe
from recommender.models import find_catalog


class Command(commands.Command):
    help = "Import listening data for a catalog."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the catalog")
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="a table of listens")

    def run(self, **options: Any) -> dict[str, Any]:
        catalog = find_catalog(options["name"])
        with self.progress() as progress:
            return import_listens(catalog, options["paths"], progress)

    def describe(self, result: dict[str, Any]) -> str:
        lines = describe(result)
        if result["unmatched"]:
            examples = ", ".join(result["unmatched_examples"])
            lines.append(f"{result['unmatched']:,} rows name tracks that are not in the catalog, such as {examples}.")
        lines.append("The catalog '{catalog}' has {listens:,} listens by {listeners:,} listeners.".format(**result))
        return "\n".join(lines)
