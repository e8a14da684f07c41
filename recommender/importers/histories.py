"""Matching one person's uploaded listening history to a catalog. Nothing of the file is kept."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import IO

from common.errors import InputError
from common.rows import check_archive
from recommender.engine import names
from recommender.engine.index import Index
from recommender.importers.listen_table import open_listens, read_listens
from recommender.importers.reading import Options
from recommender.importers.summary import Summary

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 250_000_000
MAX_LISTENS = 300_000
SUFFIXES = (".json", ".jsonl", ".zip", ".csv", ".tsv", ".txt", ".xlsx")
_READ = ("track_id", "artist", "title", "count", "ms_played")
"""So that a participant is never refused over the spelling of a date."""


def match_history(file: IO[bytes], name: str, index: Index) -> list[str]:
    """The ids of the catalog's tracks that the history has, most played first. Raises `InputError`."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"A history is a file that ends in {', '.join(SUFFIXES)}.")
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"The history is larger than the limit of {MAX_BYTES // 10**6} MB.")
    plays: dict[tuple[str, str, str], float] = defaultdict(float)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"history{suffix}")
        path.write_bytes(content)
        check_archive(path, MAX_UNPACKED_BYTES if suffix == ".zip" else MAX_BYTES)
        source = open_listens(path, Options(), Summary())
        fields = {name: place for name, place in source.table.fields.items() if name in _READ}
        source.table = replace(source.table, fields=fields)
        for count, listen in enumerate(read_listens(source), start=1):
            if count + source.summary.skipped_count > MAX_LISTENS:
                raise InputError(f"The history has more than the limit of {MAX_LISTENS:,} listens.")
            plays[listen.track_id, listen.artist, listen.title] += listen.plays
    matched: dict[int, float] = defaultdict(float)
    for track, total in plays.items():
        if total and (row := names.match(index, *track)) is not None:
            matched[row] += total
    return index.ids(sorted(matched, key=lambda row: (-matched[row], row)))
