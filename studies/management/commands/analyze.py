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
        parser.add_argument(
            "--versions",
            type=commands.positive,
            nargs="+",
            metavar="N",
            help="pool these (default: the largest group of versions whose columns mean the same)",
        )

    def run(self, **options: Any) -> dict[str, Any]:
        return analyze(options["bundle"], options["out"], options["versions"])

    def describe(self, result: dict[str, Any]) -> str:
        lines = [f"Wrote {result['report']}"]
        lines += [f"Version {number} is left out; --versions includes it." for number in result["versions_left_out"]]
        lines += [f"The section '{title}' failed." for title in result["failed_sections"]]
        return "\n".join(lines)
