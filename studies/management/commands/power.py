from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from questionnaires import saved
from recommender.models import find_catalog
from studies.simulation.power import TARGET, power
from studies.simulation.respondent import DEFAULT_EFFECT
from studies.versions import check_source, find_study


class Command(commands.Command):
    help = "Estimate how many participants a study's draft needs, by simulating it many times."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument(
            "--effect", type=float, default=DEFAULT_EFFECT, metavar="R", help="of each path (default: %(default)s)"
        )
        parser.add_argument(
            "--sizes",
            type=commands.positive,
            nargs="+",
            default=(),
            metavar="N",
            help="default: around the planned one",
        )
        parser.add_argument("--seed", type=commands.positive, default=0, metavar="S")
        parser.add_argument("--out", type=Path, metavar="FILE", help="the plot (default: SLUG-power.svg)")

    def run(self, **options: Any) -> dict[str, Any]:
        study = find_study(options["slug"])
        protocol = check_source(study.source, instruments=saved.usable_by(study.owner))
        index = find_catalog(protocol.catalog).index if protocol.catalog else None
        with self.progress() as progress:
            result = power(protocol, index, options["effect"], progress, options["sizes"], options["seed"])
        plot = options["out"] or Path(f"{protocol.slug}-power.svg")
        plot.write_text(result.pop("svg"), encoding="utf-8")
        return {**result, "plot": str(plot)}

    def describe(self, result: dict[str, Any]) -> str:
        sizes = result["sizes"]
        lines = [
            f"Power by finished participants, if each path into a construct is {result['effect']:g}.",
            "".join(f"{size:>6}" for size in sizes) + f"  {f'for {TARGET:.0%}':>8}",
        ]
        for test in result["tests"]:
            needed = {None: f"> {sizes[-1]}", sizes[0]: f"≤ {sizes[0]}"}.get(test["needed"], test["needed"])
            lines.append("".join(f"{share:>6.0%}" for share in test["power"]) + f"  {needed:>8}  {test['test']}")
        lines.append(
            f"Each figure is from {result['studies']:,} simulated studies, so it is off by up to "
            f"{100 / result['studies'] ** 0.5:.0f} points. The plot is in {result['plot']}."
        )
        return "\n".join(lines)
