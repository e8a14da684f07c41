from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from common.documents import read_text
from studies import versions


class Command(commands.Command):
    help = "Create a study from its file, or update its draft. What is live changes only with --launch."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--launch", action="store_true", help="freeze the draft as a version, and open the study")
        commands.add_owner_option(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        study = versions.save_draft(read_text(options["file"]), commands.find_owner(options["owner"]))
        if options["launch"]:
            versions.launch(study)
        number = study.live_version.number if study.live_version else None
        return {
            "slug": study.slug,
            "version": number,
            "state": study.state,
            "link": study.link,
            "recruiter_link": versions.recruiter_link(study),
            "advice": versions.advice(study) if options["launch"] else [],
        }

    def describe(self, result: dict[str, Any]) -> str:
        if result["version"] is None:
            return "Saved '{slug}' as a draft. Add --launch to open it.".format(**result)
        saved = "Saved '{slug}'. Version {version} is {state} at {recruiter_link}".format(**result)
        return "\n".join([saved, *result["advice"]])
