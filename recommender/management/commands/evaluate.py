from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands, documents
from recommender.evaluation import table
from recommender.evaluation.plan import Plan
from recommender.evaluation.splits import SPLITS
from recommender.management.options import add_set_option, given_settings
from recommender.models import find_catalog

_SEVERAL = {"nargs": "+", "action": "extend"}
_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "algorithms": ("--algorithm", {"metavar": "NAME", **_SEVERAL}),
    "split": ("--split", {"choices": list(SPLITS)}),
    "held_out": ("--held-out", {"metavar": "SHARE"}),
    "diversify": ("--diversify", {"metavar": "LEVEL", **_SEVERAL}),
    "length": ("--length", {"metavar": "K"}),
    "half_life": ("--half-life", {"metavar": "RANK"}),
    "liked_above": ("--liked-above", {"metavar": "RATING"}),
    "listeners": ("--listeners", {"metavar": "N"}),
    "seed": ("--seed", {}),
    "measure_on": ("--measure-on", {"metavar": "ASPECT", **_SEVERAL}),
}


class Command(commands.Command):
    help = "Compare algorithms offline, on held-out listens."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the catalog")
        for name, (flag, details) in _OPTIONS.items():
            field = Plan.model_fields[name]
            default = f" Default: {field.default}." if isinstance(field.default, int | float | str) else ""
            parser.add_argument(flag, dest=name, help=f"{field.description}{default}", **details)
        add_set_option(parser)
        parser.add_argument(
            "--out", type=Path, metavar="DIR", help="The folder for the tables and the plot. Default: evaluation-SPLIT."
        )

    def run(self, **options: Any) -> dict[str, Any]:
        from recommender.evaluating import evaluate_catalog  # matplotlib is slow to import

        given = {name: options[name] for name in _OPTIONS if options[name] is not None}
        plan = documents.validate(Plan, given | {"settings": given_settings(options["set"])})
        catalog, out = find_catalog(options["name"]), options["out"] or Path(f"evaluation-{plan.split}")
        with self.progress() as progress:
            return evaluate_catalog(catalog, plan, out, progress)

    def describe(self, result: dict[str, Any]) -> str:
        return table.describe(result)
