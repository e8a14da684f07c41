from argparse import ArgumentParser
from typing import Any

from studies.flow import payments, sona
from studies.management.listing import ListCommand, add_cohort_option
from studies.models import Study


class Command(ListCommand):
    help = "Print the payment list as CSV: recruiter id, outcome and duration of each visit."
    columns = payments.PAYMENT_COLUMNS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_cohort_option(parser)
        parser.add_argument("--due", action="store_true", help="only those whose next visit may begin now")
        parser.add_argument("--credit", action="store_true", help="first ask SONA again for any credit not granted")

    def rows(self, study: Study, **options: Any) -> list[dict[str, Any]]:
        if options["credit"]:
            sona.grant_outstanding(study)
        return payments.payment_list(study, options["cohort"], only_due=options["due"])
