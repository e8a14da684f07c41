from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from studies.flow import invitations
from studies.management.listing import ListCommand
from studies.models import Study


class Command(ListCommand):
    help = "Make single-use links and print them as CSV. Without an option, print all that there are."
    columns = invitations.COLUMNS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--labels", type=Path, metavar="FILE", help="a table with a column label, email, name or id"
        )
        parser.add_argument("--columns", default="", help="label=HEADING, or 'label' for a list without a header")
        parser.add_argument("--count", type=commands.positive, default=0, metavar="N", help="links without a label")

    def rows(self, study: Study, **options: Any) -> list[dict[str, Any]]:
        if not options["labels"] and not options["count"]:
            return invitations.rows(study, list(study.invitations.order_by("pk")))
        labels = invitations.read_labels(options["labels"], options["columns"]) if options["labels"] else []
        return invitations.rows(study, invitations.invite(study, labels, options["count"]))
