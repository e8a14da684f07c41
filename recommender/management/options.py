"""The options that the recommender's commands share."""

from argparse import ArgumentParser
from typing import Any

from common.documents import load_yaml
from common.errors import InputError
from common.tables import Naming
from recommender.engine.settings import assign
from recommender.importers.reading import Options


def add_table_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--columns",
        default="",
        metavar="NAMES",
        help="for a file without a header, its columns in order, with - for one to leave out (artist,title,-); "
        "for unknown headings, which is which (artist=Band,title=Song)",
    )
    parser.add_argument(
        "--first-id",
        type=int,
        default=0,
        metavar="N",
        help="the id of the first row, in a file with neither a header nor ids (default: %(default)s)",
    )


def table_options(given: dict[str, Any]) -> Options:
    return Options(Naming.parse(given["columns"]), given["first_id"], given.get("listener"), given.get("embedding"))


def add_set_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        nargs="+",
        action="extend",
        default=[],
        metavar="KEY=VALUE",
        help="settings, as under 'recommender:' in a study file",
    )


def given_settings(pairs: list[str]) -> dict[str, Any]:
    """Keys may have dots, as in boost.novelty=1."""
    given: dict[str, Any] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, such as artist_gap=3, not '{pair}'.")
        assign(given, key, load_yaml(value))
    return given
