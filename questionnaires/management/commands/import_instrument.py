from argparse import ArgumentParser
from pathlib import Path
from typing import Any, get_args

from common import commands
from common.codebook import Component
from common.errors import InputError
from questionnaires.importers import DEFAULT_COMPONENT, import_file, template
from questionnaires.importers.result import Imported


class Command(commands.Command):
    help = "Print the items of a spreadsheet or a Qualtrics survey as the instruments of a study file."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="XLSX, CSV, TSV or QSF")
        parser.add_argument(
            "--component",
            type=str.upper,
            choices=get_args(Component),
            help=f"for instruments that name none (default: {DEFAULT_COMPONENT})",
        )
        parser.add_argument("--template", action="store_true", help="create FILE as a workbook to fill in")

    def run(self, **options: Any) -> dict[str, Any]:
        path = options["file"]
        if not options["template"]:
            return vars(import_file(path, options["component"]))
        if path.suffix.lower() != ".xlsx":
            raise InputError("The template is a workbook, so its name must end in .xlsx.")
        with path.open("xb") as file:
            file.write(template.workbook())
        return {"template": str(path)}

    def describe(self, result: dict[str, Any]) -> str:
        if "template" in result:
            return f"Fill in {result['template']}, then import it without --template."
        return Imported(**result).as_yaml()
