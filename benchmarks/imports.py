"""How fast tables are read and stored, and in how much memory, until the index begins to be built.

The tables are generated, at the usual size and at ten times that, unless some tables of tracks are named.
DATABASE_URL chooses the database.
"""

import os
import time
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import numpy as np
import pandas as pd

from benchmarks.results import memory_with_helpers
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

    rows, peak, start = 0, 0, time.perf_counter()

    def note(label: str, done: int, total: int | None) -> None:
        nonlocal rows, peak
        if label.startswith(("Reading", "Storing")):
            rows = max(rows, done)
            if done % 10_000 == 0:  # since looking takes time
                peak = max(peak, memory_with_helpers(os.getpid()))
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
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
            for number, path in enumerate(given):
                fresh.submit(rate, f"given{number}", path, False).result()
            for scale in () if given else (1, 10):
                write_tables(folder, scale)
                fresh.submit(rate, f"tables{scale}", folder / "tracks.csv", False).result()
                fresh.submit(rate, f"tables{scale}", folder / "listens.csv", True).result()


if __name__ == "__main__":
    main()
