from argparse import ArgumentParser
from typing import Any

from common import commands
from studies.versions import find_study


class Command(commands.Command):
    help = "Print a study's draft as YAML, with its comments."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")

    def run(self, **options: Any) -> dict[str, Any]:
        study = find_study(options["slug"])
        return {"slug": study.slug, "yaml": study.source}

    def describe(self, result: dict[str, Any]) -> str:
        return str(result["yaml"])
