"""Commands that print a list about one study, as CSV."""

from argparse import ArgumentParser
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from common import commands
from common.spreadsheet import csv_text
from studies.models import Cohort, Study
from studies.versions import find_study


class ListCommand(commands.Command):
    columns: Sequence[str]

    def rows(self, study: Study, **options: Any) -> list[dict[str, Any]]:
        raise NotImplementedError

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")

    def run(self, **options: Any) -> dict[str, Any]:
        rows = self.rows(find_study(options["slug"]), **options)
        return {"rows": [{name: _plain(row[name]) for name in self.columns} for row in rows]}

    def describe(self, result: dict[str, Any]) -> str:
        return csv_text(result["rows"], self.columns)


def add_cohort_option(parser: ArgumentParser) -> None:
    parser.add_argument("--cohort", choices=Cohort.values, default=Cohort.REAL.value, help="default: %(default)s")


def _plain(value: Any) -> Any:
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value
