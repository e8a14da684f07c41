from argparse import ArgumentParser
from typing import Any

from common import commands
from common.accounts import entry_link


class Command(commands.Command):
    help = "Print a one-time link that signs a user in to the admin. A new name creates the user."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", nargs="?", help="a researcher's user name (default: 'admin', who sees everything)")

    def run(self, **options: Any) -> dict[str, Any]:
        return {"link": entry_link(options["user"] or "admin", administrator=options["user"] is None)}

    def describe(self, result: dict[str, Any]) -> str:
        return str(result["link"])
