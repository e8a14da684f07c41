from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from common import commands
from recommender.importers.catalog import CLIP_SECONDS, import_catalog
from recommender.importers.summary import describe
from recommender.management.options import add_table_options, table_options


def clip_length(text: str) -> int | None:
    if text == "whole":
        return None
    if not text.isdecimal() or int(text) < 5:
        raise ArgumentTypeError("give 'whole', or a number of seconds from 5 up")
    return int(text)


class Command(commands.Command):
    help = "Import folders of audio and tables of tracks into a catalog, which is created if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the catalog")
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="an audio folder or a track table")
        parser.add_argument(
            "--clip",
            type=clip_length,
            default=CLIP_SECONDS,
            metavar="SECONDS",
            help="how much to take from the middle of each file, or 'whole' (default: %(default)s)",
        )
        add_table_options(parser)
        parser.add_argument(
            "--embedding", metavar="NAME", help="the tables hold a vector for each track, which become the aspect NAME"
        )
        commands.add_owner_option(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        owner = commands.find_owner(options["owner"])
        with self.progress() as progress:
            return import_catalog(
                options["name"], options["paths"], options["clip"], owner, progress, table_options(options)
            )

    def describe(self, result: dict[str, Any]) -> str:
        return "\n".join(
            [
                *describe(result),
                "The catalog '{catalog}' has {tracks:,} tracks, {with_audio:,} of them with audio.".format(**result),
                f"Aspects: {', '.join(result['aspects']) or 'none'}.",
            ]
        )
