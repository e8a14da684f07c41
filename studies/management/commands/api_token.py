from argparse import ArgumentParser
from typing import Any

from rest_framework.authtoken.models import Token

from common import commands


class Command(commands.Command):
    help = "Give a researcher a new API token. Their earlier one stops working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")
        parser.add_argument("--revoke", action="store_true", help="give no new one")

    def run(self, **options: Any) -> dict[str, Any]:
        user = commands.find_owner(options["user"])
        Token.objects.filter(user=user).delete()
        return {"user": options["user"], "token": None if options["revoke"] else Token.objects.create(user=user).key}

    def describe(self, result: dict[str, Any]) -> str:
        return result["token"] or f"'{result['user']}' has no token now."
