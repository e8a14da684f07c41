"""How long export, analyze and power take, as commands, on the diversity template with the demo's music.

300 bots take the study, and the report is on them. Their rows are then copied up to 10,000 participants with 200 events
each, and exported while new participants answer a questionnaire on the same site. DATABASE_URL chooses the database.
"""

import csv
import os
import subprocess
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import django
import httpx
import numpy as np
import psutil

from common.spreadsheet import csv_text
from tests.support.site import ROOT, Site

BOTS, EVENTS = 300, 200
DIVERSITY = (ROOT / "studies/examples/diversity.yaml").read_text()


def memory_with_helpers(pid: int) -> int:
    """Bytes in use, with what the process's children do not share with it."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return int(process.memory_info().rss + sum(each.memory_full_info().uss for each in process.children()))
    return 0


def timed(site: Site, *arguments: Any, meanwhile: Callable[[], None] = lambda: time.sleep(0.02)) -> None:
    start, peak = time.perf_counter(), 0
    with site.log.open("a") as log:
        command = [*site.command, *map(str, arguments)]
        process = subprocess.Popen(command, env=site.env, cwd=site.home.parent, stdout=subprocess.DEVNULL, stderr=log)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        meanwhile()
        peak = max(peak, memory_with_helpers(process.pid))
    _, process.returncode, usage = ended
    assert not process.returncode, site.log.read_text()[-2000:]
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    megabytes = max(peak, 1024 * usage.ru_maxrss) / 2**20
    print(f"{arguments[0]}: {seconds:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB", flush=True)


def multiply(participants: int) -> None:
    from django.db import connection

    from studies.models import Answer, Event, Participant, StepRecord, TrackList, participant_code

    originals = list(Participant.objects.order_by("pk"))
    for person in originals:
        fields, missing = person.events.filter(type="play").values().first() or {}, EVENTS - person.events.count()
        Event.objects.bulk_create(
            Event(
                **fields
                | {"id": None, "page_load": "padding", "number": n, "type": "progress", "played": 0.143}
                | {
                    "media_time": round(n / 7, 3),
                    "client_time": fields["client_time"] + n / 7,
                    "server_time": fields["server_time"] + timedelta(seconds=n // 10),
                }
            )
            for n in range(missing)
        )
    last, rows = originals[-1].pk, list(Participant.objects.values())
    # A copy's seed names its original.
    Participant.objects.bulk_create(
        Participant(
            **row | {"id": None, "seed": row["id"], "code": participant_code(), "ticket": f"copy {last} {number}"}
        )
        for number, row in enumerate(islice(cycle(rows), participants - len(rows)))
    )
    with connection.cursor() as cursor:
        for model in (StepRecord, TrackList, Answer, Event):
            names = [f'"{field.column}"' for field in model._meta.fields if field.name not in ("id", "participant")]
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} (participant_id, {', '.join(names)}) "
                f"SELECT p.id, {', '.join(f'o.{name}' for name in names)} FROM {Participant._meta.db_table} p "
                f"JOIN {model._meta.db_table} o ON o.participant_id = p.seed WHERE p.id > {last} ORDER BY p.id, o.id"
            )
        cursor.execute("ANALYZE")
    print(f"{Participant.objects.count():,} participants, {Event.objects.count():,} events", flush=True)
    connection.close()


@contextmanager
def with_music() -> Iterator[Site]:
    """A new site with the demo's catalog, whose database this process can use too."""
    with TemporaryDirectory() as folder, Site.fresh(Path(folder, "home")) as site:
        os.environ.update(site.env, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        from recommender.demo.catalog import write_files

        write_files(files := Path(folder, "files"), per_style=8, seconds=30)
        site.run("import_catalog", "demo", files / "audio", files / "tracks.csv")
        site.run("import_listens", "demo", files / "listens.csv")
        yield site


def enlarge_catalog(site: Site, count: int) -> None:
    header, *rows = csv.reader((site.home.parent / "files/tracks.csv").read_text().splitlines())
    tracks = [dict(zip(header, row, strict=True)) for row in rows]
    more = [track | {"track_id": number} for number, track in enumerate(islice(cycle(tracks), count))]
    (site.home.parent / "more.csv").write_text(csv_text(more, [name for name in header if name != "audio"]))
    site.run("import_catalog", "demo", "more.csv")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--participants", type=int, default=10_000)
    parser.add_argument("--more-tracks", type=int, default=0, help="without audio, to make the catalog larger")
    options = parser.parse_args()
    with with_music() as site:
        from studies.simulation.browser import Browser
        from tests.support.people import QUESTIONS

        if options.more_tracks:
            enlarge_catalog(site, options.more_tracks)
        site.launch(DIVERSITY)
        site.run("simulate", "diversity", "--participants", BOTS)
        timed(site, "analyze", site.export("diversity", "simulated"), "--out", "report")
        timed(site, "power", "diversity")

        multiply(options.participants)
        link, waits = site.launch(QUESTIONS.replace("participants: 100", "participants: 100000")), []
        site.serve()

        def take_part() -> None:
            browser = Browser(httpx.HTTPTransport(), site.url)
            browser.open(link.removeprefix(site.url))
            for form in ({"agree": "1"}, {"q1": "4", "q2": "2"}, {"q1": "Fine."}):
                start = time.perf_counter()
                browser.submit(form)
                waits.append(time.perf_counter() - start)
                time.sleep(0.1)

        take_part()
        waits.clear()
        timed(site, "export", "diversity", "--cohort", "simulated", "--out", "large", meanwhile=take_part)
        finished = site.run("export", "questions", "--out", "small")["answers"] // 3 - 1
        print(f"meanwhile, {finished} people finished; a step took {1000 * np.quantile(waits, 0.95):.0f} ms at p95")


if __name__ == "__main__":
    main()
