from argparse import ArgumentParser
from typing import Any

from common import commands
from studies.simulation.bots import simulate
from studies.simulation.respondent import DEFAULT_EFFECT
from studies.versions import find_study


class Command(commands.Command):
    help = "Send bots through a study's pages. They form the 'simulated' cohort, apart from real data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--participants", type=commands.positive, required=True, metavar="N")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument(
            "--effect",
            type=float,
            default=DEFAULT_EFFECT,
            help="each path of the model (default: %(default)s)",
        )
        parser.add_argument("--at-once", type=commands.positive, default=1, metavar="N", help="bots under way together")
        parser.add_argument("--url", help="a running server with this data folder (default: in this process)")

    def run(self, **options: Any) -> dict[str, Any]:
        study = find_study(options["slug"])
        with self.progress() as progress:
            wanted = {name: options[name] for name in ("participants", "seed", "effect", "url", "at_once")}
            return simulate(study, progress=progress, **wanted)

    def describe(self, result: dict[str, Any]) -> str:
        return (
            "{finished} bots finished version {version} and {screened_out} were screened out. "
            "'{slug}' now has {simulated_in_all} simulated participants.".format(**result)
        )
