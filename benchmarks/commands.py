"""Every command at a usual size and at ten times that, and a page of 50 items. DATABASE_URL chooses the database.

Usual are 10,000 tracks with 10 features, 100,000 listens, and 300 participants with 200 events each.
"""

import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.results import BOTS, DIVERSITY, multiply, timed, with_music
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


def page_of_items() -> None:
    from django.template.loader import render_to_string

    from questionnaires import forms
    from questionnaires.instruments import Instrument

    items = {f"q{number}": f"Statement {number} about the playlist." for number in range(50)}
    instrument, times = Instrument.model_validate({"component": "SSA", "scale": "agreement7", "items": items}), []
    for _ in range(200):
        start = time.process_time()
        render_to_string("studies/steps/questionnaire.html", {"questions": forms.questions([instrument])})
        times.append(1000 * (time.process_time() - start))
    print(f"A page of 50 items: {np.median(times):.1f} ms of CPU")


def import_rates(folder: Path, scale: int) -> None:
    """Reading and storing, until the index begins to be built."""
    from recommender.importers.catalog import import_catalog
    from recommender.importers.listens import import_listens
    from recommender.models import Catalog

    def report(rows: int, start: float, label: str, done: int, total: int | None) -> None:
        if (label, done) == ("Building the index", 0):
            print(f"{rows:,} rows read and stored at {rows / (time.perf_counter() - start):,.0f} a second")

    name = f"rates{scale}"
    import_catalog(name, [folder / "tracks.csv"], progress=partial(report, scale * TRACKS, time.perf_counter()))
    catalog = Catalog.objects.get(name=name)
    import_listens(catalog, [folder / "listens.csv"], partial(report, scale * LISTENS, time.perf_counter()))


def main() -> None:
    with with_music() as site:
        page_of_items()
        (site.home.parent / "study.yaml").write_text(DIVERSITY)
        for arguments in (["--help"], ["check_study", "study.yaml"], ["load_study", "study.yaml", "--launch"]):
            timed(site, *arguments)
        timed(site, "simulate", "diversity", "--participants", BOTS)
        for scale in (1, 10):
            print(f"\nAt {scale} times the usual size")
            write_tables(site.home.parent, scale)
            multiply(scale * BOTS)
            name, cohort = f"tables{scale}", ["diversity", "--cohort", "simulated"]
            timed(site, "import_catalog", name, "tracks.csv")
            timed(site, "import_listens", name, "listens.csv")
            timed(site, "recommend", name, "--track", 1, 2, "--set", "algorithm=hybrid")
            timed(site, "evaluate", name, "--algorithm", "als", "content", "--listeners", 200)
            timed(site, "payments", *cohort)
            timed(site, "export", *cohort, "--out", name)
            timed(site, "analyze", name, "--out", "report")
            timed(site, "backup", "backup.zip")
            with Site.fresh(site.home.parent / f"restored{scale}") as other:
                timed(other, "restore", "backup.zip")
        import_rates(site.home.parent, scale)


if __name__ == "__main__":
    main()
