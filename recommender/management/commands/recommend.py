import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands, documents
from common.errors import InputError
from common.spreadsheet import csv_text
from recommender.engine import names
from recommender.engine.index import Index
from recommender.engine.pipeline import NoList, recommend
from recommender.engine.profile import Profile
from recommender.engine.settings import Settings, needed_values, problems, unused
from recommender.importers.listen_table import open_listens, read_listens
from recommender.importers.reading import Options
from recommender.importers.summary import Summary
from recommender.management.options import add_set_option, given_settings
from recommender.models import find_catalog

COLUMNS = ("listener", "rank", "track_id", "score")


class Command(commands.Command):
    help = "Print recommendations as CSV, for some seed tracks or for each listener in a table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the catalog")
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("--track", nargs="+", action="extend", metavar="ID", help="seed tracks")
        source.add_argument("--listens", type=Path, metavar="FILE", help="a table of listens")
        add_set_option(parser)
        parser.add_argument("--seed", type=int, default=0, help="for algorithms that draw at random")

    def run(self, **options: Any) -> dict[str, Any]:
        index = find_catalog(options["name"]).index
        settings = _settings(options["set"], index)
        seeds = {"you": options["track"]} if options["track"] else _histories(options["listens"], index)
        rows: list[dict[str, Any]] = []
        failed = {}
        with self.progress() as progress:
            for number, (listener, tracks) in enumerate(seeds.items(), start=1):
                seed = zlib.crc32(f"{options['seed']} {listener}".encode())
                try:
                    found = recommend(index, Profile(seeds=tuple(dict.fromkeys(tracks))), settings, seed)
                except NoList as error:
                    failed[listener] = str(error)
                    continue
                for rank, (track_id, score) in enumerate(zip(index.ids(found.rows), found.scores, strict=True), 1):
                    rows.append(dict(zip(COLUMNS, (listener, rank, track_id, round(float(score), 6)), strict=True)))
                if len(seeds) > 100:
                    progress("Recommending", number, len(seeds))
        if not rows:
            raise InputError(next(iter(failed.values()), "The table has no usable rows."))
        for listener, reason in failed.items():
            self.stderr.write(f"No list for {listener}: {reason}")
        return {"recommendations": rows, "failed": failed}

    def describe(self, result: dict[str, Any]) -> str:
        return csv_text(result["recommendations"], COLUMNS)


def _settings(pairs: list[str], index: Index) -> Settings:
    settings = documents.validate(Settings, given_settings(pairs))
    if idle := unused(settings):
        raise InputError(f"'{settings.algorithm}' does not use '{min(idle)}'. Set another algorithm, or leave it out.")
    if wanted := needed_values(settings):
        raise InputError(f"These settings need a participant's '{min(wanted)}', which only a study can give.")
    if found := list(problems(settings, index, index.mix())):
        raise documents.DocumentError(found)
    return settings


def _histories(path: Path, index: Index) -> dict[str, list[str]]:
    histories: dict[str, list[str]] = {}
    for listen in read_listens(open_listens(path, Options(), Summary())):
        history = histories.setdefault(listen.person.name, [])
        if listen.plays and (row := names.match(index, listen.track_id, listen.artist, listen.title)) is not None:
            history += index.ids([row])
    return histories
