from argparse import ArgumentParser
from typing import Any

from studies.flow import payments
from studies.management.listing import ListCommand, add_cohort_option
from studies.models import Study


class Command(ListCommand):
    help = "Print as CSV who is between two visits, when they are due, and the link that brings each back."
    columns = payments.DUE_COLUMNS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_cohort_option(parser)

    def rows(self, study: Study, **options: Any) -> list[dict[str, Any]]:
        return payments.due_list(study, options["cohort"])
