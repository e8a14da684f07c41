"""How fast tables are read and stored, and in how much memory, until the index begins to be built.

The tables are generated, at the usual size and at ten times that, unless some tables of tracks are named.
DATABASE_URL chooses the database.
"""

import multiprocessing
import os
import time
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import numpy as np
import pandas as pd
import psutil

from tests.support.site import Site

TRACKS, LISTENS = 10_000, 100_000


def write_tables(folder: Path, scale: int) -> None:
    rng, size, listens = np.random.default_rng(scale), scale * TRACKS, scale * LISTENS
    tracks = pd.DataFrame(rng.random((size, 10)).round(4), columns=[f"feature_{name}" for name in "abcdefghij"])
    tracks = tracks.assign(track_id=range(size), title=[f"Song {row}" for row in range(size)])
    tracks = tracks.assign(artist=[f"Artist {row % 997}" for row in range(size)], genre=rng.choice([*"abcd"], size))
    tracks.to_csv(folder / "tracks.csv", index=False)
    heard = {"listener": rng.integers(listens // 50, size=listens), "track_id": size * rng.random(listens) ** 3}
    pd.DataFrame(heard).astype(int).to_csv(folder / "listens.csv", index=False)


def rate(name: str, path: Path, listens: bool) -> None:
    django.setup()
    from recommender.importers.catalog import import_catalog
    from recommender.importers.listens import import_listens
    from recommender.models import Catalog

    process, rows, peak, start = psutil.Process(), 0, 0, time.perf_counter()

    def note(label: str, done: int, total: int | None) -> None:
        nonlocal rows, peak
        if label.startswith(("Reading", "Storing")):
            rows, peak = max(rows, done), max(peak, process.memory_info().rss)
        elif (label, done) == ("Building the index", 0):
            speed = rows / (time.perf_counter() - start)
            print(f"{path.name}: {rows:,} rows at {speed:,.0f} a second, in {peak / 2**20:.0f} MB", flush=True)

    if listens:
        import_listens(Catalog.objects.get(name=name), [path], note)
    else:
        import_catalog(name, [path], progress=note)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="*")
    given = parser.parse_args().tables
    with TemporaryDirectory() as name, Site.fresh((folder := Path(name)) / "home") as site:
        os.environ.update(site.env, DJANGO_SETTINGS_MODULE="config.settings")
        site.python("")
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
            for number, path in enumerate(given):
                fresh.apply(rate, [f"given{number}", path, False])
            for scale in () if given else (1, 10):
                write_tables(folder, scale)
                fresh.apply(rate, [f"tables{scale}", folder / "tracks.csv", False])
                fresh.apply(rate, [f"tables{scale}", folder / "listens.csv", True])


if __name__ == "__main__":
    main()
