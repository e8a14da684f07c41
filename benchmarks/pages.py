"""Every admin page and API endpoint, first with 30 participants and 64 tracks, and then at scale.

At scale there are 10,000 participants with 2 million events, and a study on a generated catalog of a million tracks.
Pages are served in this process. DATABASE_URL chooses the database.
"""

import re
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.recommending import generated
from benchmarks.results import DIVERSITY, multiply, with_music

REPEATS = 5


def addresses(study: Any, catalog: Any) -> Iterator[tuple[str, str]]:
    from common.admin.pages import address
    from studies.admin.sections import SECTIONS

    for path in ("studies/study/", "studies/study/add/", "recommender/catalog/", "questionnaires/savedinstrument/"):
        yield path, f"/admin/{path}"
    for view in ("file", "preview", "questionnaire", "pilot", "launch", "payments", "team", "history", "delete"):
        yield view, address(study, view)
    yield from ((f"design: {name}", address(study, "section", name)) for name in SECTIONS)
    yield from ((f"preview of step {number + 1}", address(study, "step", number, 2, "en")) for number in (2, 3, 4))
    for view in ("overview", "tracks", "upload", "playground", "evaluation"):
        yield f"catalog: {view}", address(catalog, view)
    yield "catalog: search", address(catalog, "tracks") + "?q=the+s"
    watched = type(study).objects.get(slug="diversity")
    for view in ("dashboard", "participants", "data"):
        yield view, address(watched, view) + "?cohort=simulated"
    yield "participants, flagged", address(watched, "participants") + "?cohort=simulated&flagged=on"
    yield "participant", address(watched, "participant", watched.participants.last().code)
    yield from ((f"API: {path or 'studies'}", f"/api/studies/{path}") for path in ("", "diversity/progress/"))


def timings(client: Any, study: Any, catalog: Any) -> pd.DataFrame:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    found = {}
    for name, path in addresses(study, catalog):
        times = []
        for _ in range(REPEATS):
            with CaptureQueriesContext(connection) as queries:
                start = time.perf_counter()
                assert client.get(path).status_code == 200, path
                times.append(1000 * (time.perf_counter() - start))
        found[name] = {"first ms": times[0], "median ms": sorted(times)[REPEATS // 2], "queries": len(queries)}
    return pd.DataFrame(found).T


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the index is kept for the next run")
    index = generated(1_000_000, parser.parse_args().folder)
    with with_music() as site:
        from django.contrib.auth.models import User
        from django.test import Client

        from recommender.models import Catalog, index_folder
        from studies import versions

        site.launch(DIVERSITY)
        site.run("simulate", "diversity", "--participants", 30)
        user = User.objects.create_superuser("admin")
        client = Client(headers={"Host": "127.0.0.1", "Authorization": f"Token {site.run('api_token', user)['token']}"})
        client.force_login(user)
        small = timings(client, versions.find_study("diversity"), Catalog.objects.get())

        multiply(10_000)
        (index_folder() / index.name).symlink_to(index)
        catalog = Catalog.objects.create(name="large", index_name=index.name)
        source = re.sub(r" +listen:.*\n", "", re.sub(r"(slug|catalog): \w+", r"\1: large", DIVERSITY))
        large = timings(client, versions.save_draft(source), catalog)
        print(pd.concat({"small": small, "large": large}, axis=1).round().astype(int).to_string())


if __name__ == "__main__":
    main()
