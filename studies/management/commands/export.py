from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from studies.export.bundle import export
from studies.models import Cohort
from studies.versions import find_study


class Command(commands.Command):
    help = "Write a study's data bundle into a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")
        parser.add_argument("--cohort", choices=Cohort.values, default=Cohort.REAL.value, help="default: %(default)s")

    def run(self, **options: Any) -> dict[str, Any]:
        study = find_study(options["slug"])
        with self.progress() as progress:
            return {**export(study, options["out"], options["cohort"], progress), "out": str(options["out"])}

    def describe(self, result: dict[str, Any]) -> str:
        lines = [
            "Wrote {participants:,} {cohort} participants, {trials:,} trials, {answers:,} answers "
            "and {events:,} events to {out}.".format(**result)
        ]
        if result["poolable_versions"] != result["versions"]:
            lines.append("Some columns mean different things in different versions; codebook.csv marks them.")
        for cohort, count in result["other_cohorts"].items():
            lines.append(f"{count:,} {cohort} participants are left out; --cohort {cohort} exports them.")
        return "\n".join(lines)
