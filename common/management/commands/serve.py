from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from common import commands, serving


class Command(commands.Command):
    help = "Run the site, with a job worker unless CELERY_BROKER_URL is set."

    def add_arguments(self, parser: ArgumentParser) -> None:
        serving.add_server_options(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        address = serving.claim_address(options["bind"])
        result = self.before_serving()
        serving.serve(address, options["workers"], lambda: self.show(result))
        raise SystemExit

    def before_serving(self) -> dict[str, Any]:
        return {"url": settings.EARWITNESS_URL}

    def describe(self, result: dict[str, Any]) -> str:
        return f"Serving at {result['url']}. Press Ctrl+C to stop."
