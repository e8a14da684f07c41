from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from common.documents import read_text
from studies.flow import invitations
from studies.management.listing import ListCommand
from studies.models import Study


class Command(ListCommand):
    help = "Make single-use links and print them as CSV. Without an option, print all that there are."
    columns = invitations.COLUMNS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--labels", type=Path, metavar="FILE", help="a name or address on each line, one a person")
        parser.add_argument("--count", type=commands.positive, default=0, metavar="N", help="links without a label")

    def rows(self, study: Study, **options: Any) -> list[dict[str, Any]]:
        if not options["labels"] and not options["count"]:
            return invitations.rows(study, list(study.invitations.order_by("pk")))
        lines = read_text(options["labels"]).splitlines() if options["labels"] else []
        labels = [line for line in lines if line.strip()]
        return invitations.rows(study, invitations.invite(study, labels, options["count"]))
