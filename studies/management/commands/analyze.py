from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from studies.analysis.report import analyze


class Command(commands.Command):
    help = "Write the report for a bundle, with its tables as CSV and its figures as SVG."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("bundle", type=Path, help="the folder that export wrote")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")

    def run(self, **options: Any) -> dict[str, Any]:
        return analyze(options["bundle"], options["out"])

    def describe(self, result: dict[str, Any]) -> str:
        return f"Wrote {result['report']}"
