from argparse import ArgumentParser
from typing import Any

from common import commands
from studies.flow import erasure
from studies.versions import find_study


class Command(commands.Command):
    help = "Erase the data of a participant who asks you to. It cannot be undone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("participant", help="their participant id, recruiter id or invitation label")

    def run(self, **options: Any) -> dict[str, Any]:
        participant = erasure.find_participant(find_study(options["slug"]), options["participant"])
        erasure.withdraw(participant)
        return {"participant": participant.code}

    def describe(self, result: dict[str, Any]) -> str:
        return "Erased the data of {participant}. Replace any bundle or backup that you made before.".format(**result)
