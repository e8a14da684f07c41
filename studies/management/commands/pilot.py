from argparse import ArgumentParser
from typing import Any

from common import commands
from studies.flow.entries import pilot_link
from studies.versions import find_study


class Command(commands.Command):
    help = "Print a link to try a study's draft. Those who take it form the 'pilot' cohort, apart from real data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")

    def run(self, **options: Any) -> dict[str, Any]:
        return {"slug": options["slug"], "link": pilot_link(find_study(options["slug"]))}

    def describe(self, result: dict[str, Any]) -> str:
        return str(result["link"])
