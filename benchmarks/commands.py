"""Every command at a usual size and at ten times that, and a page of 50 items. DATABASE_URL chooses the database.

Usual are 10,000 tracks with 10 features, 100,000 listens, and 300 participants with 200 events each.
"""

import time

import numpy as np

from benchmarks.imports import write_tables
from benchmarks.results import BOTS, DIVERSITY, multiply, timed, with_music
from tests.support.site import Site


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


if __name__ == "__main__":
    main()
