from argparse import ArgumentParser
from typing import Any

from common import commands
from studies.flow.payments import purge_ids
from studies.versions import find_study


class Command(commands.Command):
    help = "Forget the recruiter ids of those who have ended a study. It cannot be undone, so pay them first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--paid", action="store_true", help="they have been paid; without it, only count")
        parser.add_argument("--final", action="store_true", help="for a closed study: everyone's, and the hashes too")

    def run(self, **options: Any) -> dict[str, Any]:
        counts = purge_ids(find_study(options["slug"]), dry_run=not options["paid"], final=options["final"])
        return {**counts, "done": options["paid"]}

    def describe(self, result: dict[str, Any]) -> str:
        first = "Ids purged: {purged}." if result["done"] else "Nothing changed. Ids that --paid would purge: {purged}."
        return f"{first} Kept, because the person can still finish or awaits SONA credit: {{kept}}.".format(**result)
