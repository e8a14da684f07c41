from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from common.documents import read_text
from common.errors import InputError
from recommender.models import find_catalog
from studies.protocol.timeline import timeline
from studies.simulation.dry_run import dry_run, summarize
from studies.versions import check_source

PROFILES = 30


class Command(commands.Command):
    help = "Validate a study file, and send sample profiles through each of its conditions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, **options: Any) -> dict[str, Any]:
        protocol = check_source(read_text(options["file"]))
        index = find_catalog(protocol.catalog).index if protocol.catalog else None
        conditions = summarize(dry_run(protocol, index, PROFILES))
        for each in conditions:
            if errors := each["errors"]:
                raise InputError(
                    f"In the condition {each['condition']}, {len(errors)} of {each['profiles']} "
                    f"sample profiles got no list. {errors[0]}"
                )
        return {"slug": protocol.slug, "pages": len(timeline(protocol)), "conditions": conditions}

    def describe(self, result: dict[str, Any]) -> str:
        lines = [f"'{result['slug']}' is valid: {result['pages']} pages, {len(result['conditions'])} conditions."]
        for each in result["conditions"]:
            lines.append(each["condition"])
            lines += [f"  {name:26}{v['mean']:8.3f}  (SD {v['sd']:.3f})" for name, v in each["metrics"].items()]
        return "\n".join(lines)
