from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from common.documents import read_text
from recommender.models import find_catalog
from studies.protocol import fieldwork_checks
from studies.simulation.checking import check
from studies.versions import check_source


class Command(commands.Command):
    help = "Validate a study file, and send sample profiles through each of its conditions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, **options: Any) -> dict[str, Any]:
        protocol = check_source(read_text(options["file"]))
        index = find_catalog(protocol.catalog).index if protocol.catalog else None
        with self.progress() as progress:
            return {**check(protocol, index, progress), "advice": list(fieldwork_checks.advice(protocol))}

    def describe(self, result: dict[str, Any]) -> str:
        lines = ["'{slug}' is valid: {pages} pages, about {minutes:.0f} minutes.".format(**result)]
        for each in result["conditions"]:
            lines.append(each["condition"])
            shown = {name: values for name, values in each["metrics"].items() if name in result["metrics"]}
            lines += [f"  {name:26}{values['mean']:8.3f}  (SD {values['sd']:.3f})" for name, values in shown.items()]
            if each.get("reachable"):
                lines.append("  target_diversity can reach {:g} to {:g}".format(*each["reachable"]))
        for each in result["comparisons"]:
            lines.append("{factor}, from {} to {}: {overlap:.0%} of the tracks stay".format(*each["levels"], **each))
            lines += [f"  {name:26}{d:+8.2f} SD" for name, d in each["d"].items() if name in result["metrics"]]
        return "\n".join([*lines, *(f"Warning: {text}" for text in result["warnings"]), *result["advice"]])
