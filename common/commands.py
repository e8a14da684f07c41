"""What all commands share: setup, progress, `--json`, and errors without a traceback."""

import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from common import database
from common.errors import InputError, suggest
from common.progress import Progress


class Command(BaseCommand):
    """Subclasses define `run`, which returns the result, and `describe`, which words it for people."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color", "--skip-checks"),
    }
    needs_database = True

    def run(self, **options: Any) -> dict[str, Any]:
        raise NotImplementedError

    def describe(self, result: dict[str, Any]) -> str:
        raise NotImplementedError

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print the result as one JSON document")
        return parser

    def handle(self, *args: Any, **options: Any) -> None:
        self.as_json = options["json"]
        try:
            if self.needs_database:
                database.prepare()
            result = self.run(**options)
        except InputError as error:
            raise self._failure(str(error)) from error
        except OSError as error:
            raise self._failure(f"{error.filename}: {error.strerror}." if error.filename else str(error)) from error
        except OperationalError as error:
            raise self._failure(f"The database cannot be used: {' '.join(str(error).split())}") from error
        self.show(result)

    def show(self, result: dict[str, Any]) -> None:
        self.stdout.write(json.dumps(result) if self.as_json else self.describe(result))
        self.stdout.flush()

    def _failure(self, message: str) -> CommandError:
        if self.as_json:
            self.show({"error": message})
        return CommandError(message)

    @contextmanager
    def progress(self) -> Iterator[Progress]:
        """A bar on standard error. In a log file, only its last state is written."""
        from rich.console import Console
        from rich.progress import Progress as Bars

        console = Console(stderr=True)
        with Bars(console=console, redirect_stdout=False) as bars:
            tasks: dict[str, Any] = {}

            def report(label: str, done: int, total: int | None) -> None:
                if label not in tasks:
                    tasks[label] = bars.add_task(label.replace("[", r"\["))
                bars.update(tasks[label], completed=done, total=total)

            yield report
            for task in bars.tasks:
                bars.update(task.id, total=task.completed or 1, completed=task.completed or 1)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number above zero")
    return int(text)


def add_owner_option(parser: ArgumentParser) -> None:
    parser.add_argument("--owner", help="the researcher who gets it (default: only administrators see it)")


def find_owner(name: str | None) -> User | None:
    if name is None:
        return None
    if user := User.objects.filter(username=name).first():
        return user
    names = User.objects.values_list("username", flat=True)
    raise InputError(f"There is no user '{name}'. {suggest(name, names)}")
