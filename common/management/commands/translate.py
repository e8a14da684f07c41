from argparse import ArgumentParser
from typing import Any

from common import commands, translations


class Command(commands.Command):
    help = "Write or update the file that translates the participant's interface into a language, and compile it."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("language", help="a code such as fr or pt-br")
        parser.add_argument("--shipped", action="store_true", help="in the source tree, not in the data folder")

    def run(self, **options: Any) -> dict[str, Any]:
        folder = translations.SHIPPED_FOLDER if options["shipped"] else translations.site_folder()
        missing = translations.refresh(options["language"], folder)
        return {"file": str(translations.source_file(options["language"], folder)), "missing": missing}

    def describe(self, result: dict[str, Any]) -> str:
        if not result["missing"]:
            return f"{result['file']} is complete and compiled. Restart the server to use it."
        return f"Texts left to translate in {result['file']}: {len(result['missing'])}. Then run this again."
