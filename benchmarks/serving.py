"""Questionnaire steps and events, beside oTree. Both servers run with their defaults, one after the other.

DATABASE_URL names a PostgreSQL server on which this may create databases. oTree needs an environment of its own.
"""

import argparse
import asyncio
import html
import os
import re
import shutil
import subprocess
import time
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from benchmarks.load import Visitor, flat_out, session
from common.documents import dump_yaml
from tests.support.site import Site, read_table

BATCH, BATCHES, SENDERS = 20, 100, 20
Figures = dict[str, dict[str, float]]


def study_file() -> str:
    text = "Statement {} says that the recommended tracks matched my taste in music."
    pages = {f"page{page}": {f"q{n}": text.format(n) for n in range(10 * page, 10 * page + 10)} for page in range(3)}
    return dump_yaml(
        {
            "slug": "statements",
            "title": "Thirty statements",
            "participants": 100_000,
            "factors": {"group": {"levels": {"a": {}, "b": {}, "c": {}}}},
            "instruments": {
                name: {"component": "SSA", "scale": "agreement5", "items": items} for name, items in pages.items()
            },
            "steps": [
                {"type": "consent", "text": "I agree to take part."},
                *({"type": "questionnaire", "ask": [name]} for name in pages),
                {"type": "finish"},
            ],
        }
    )


async def enrolled(http: Any, site: Site, link: str, number: int, consent: bool = True) -> list[Visitor]:
    people = [Visitor(http, site.url) for _ in range(number)]
    for person in people:
        await person.open(link.removeprefix(site.url))
        if consent:
            await person.submit(agree="True")
    return people


async def steps(site: Site, people: list[Visitor]) -> Figures:
    """A step is the POST, its redirect, and the GET of the next page."""
    await flat_out(site.server.pid, people[:20], 20, Visitor.submit, 3)  # warms every worker up
    return {
        f"steps, {at_once} at once": await flat_out(site.server.pid, people[start::2], at_once, Visitor.submit, 3)
        for start, at_once in ((20, 20), (21, 100))
    }


async def earwitness(site: Site, link: str, participants: int) -> Figures:
    numbers = count(1)

    async def send(person: Visitor) -> None:
        event = {"page_load": "a", "position": 1, "type": "play", "media_time": 1.5, "client_time": time.time()}
        events = [{**event, "number": next(numbers)} for _ in range(BATCH)]
        await person.request("POST", f"{person.path}events", json={"participant": codes[person], "events": events})

    async with session() as http:
        figures = await steps(site, await enrolled(http, site, link, participants))
        codes = {person: person.hidden()["participant"] for person in await enrolled(http, site, link, SENDERS)}
        figures["events"] = await flat_out(site.server.pid, list(codes), SENDERS, send, BATCHES, BATCH)
    bundle = site.export("statements")
    stored = len(read_table(bundle, "answers")), len(read_table(bundle, "events"))
    assert stored == (30 * participants, SENDERS * BATCHES * BATCH), stored
    return figures


async def otree(site: Site, participants: int) -> Figures:
    events = [{"number": number, "kind": "play", "item": f"track{number}", "at": 1.5} for number in range(BATCH)]

    async def link(app: str, size: int) -> str:
        wanted = {"session_config_name": app, "num_participants": size}
        async with http.post(f"{site.url}/api/sessions", json=wanted) as reply:
            return (await reply.json())["session_wide_url"]

    async def send(socket: Any) -> None:
        await socket.send_json(events)
        assert (await socket.receive_json())["otree_success"]

    async with session() as http:
        figures = await steps(site, await enrolled(http, site, await link("study", participants), participants))
        senders = await enrolled(http, site, await link("eventlog", SENDERS), SENDERS, consent=False)
        paths = [re.findall(r'data-socket-url="(/live[^"]+)"', person.page)[0] for person in senders]
        sockets = [await http.ws_connect(site.url + html.unescape(path)) for path in paths]
        figures["events"] = await flat_out(site.server.pid, sockets, SENDERS, send, BATCHES, BATCH)
    return figures


def start_otree(site: Site, program: str) -> None:
    shutil.copytree(Path(__file__).with_name("otree_twin"), site.home)
    site.env |= {"OTREE_PRODUCTION": "1", "PYTHONPATH": "", "PATH": f"{Path(program).parent}:{os.environ['PATH']}"}
    subprocess.run([program, "resetdb", "--noinput"], cwd=site.home, env=site.env, check=True, capture_output=True)
    site.start([program, "prodserver", f"127.0.0.1:{site.port}"], site.home, ready="/api/otree_version")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--otree", help="the otree program; without it, only Earwitness is timed")
    parser.add_argument("--participants", type=int, default=1020)
    options, figures = parser.parse_args(), {}
    with TemporaryDirectory() as folder:
        with Site.fresh(Path(folder, "earwitness")) as site:
            link = site.launch(study_file())
            site.serve(workers=None)
            figures["Earwitness"] = pd.DataFrame(asyncio.run(earwitness(site, link, options.participants))).T
        if options.otree:
            with Site.fresh(Path(folder, "otree")) as site:
                start_otree(site, options.otree)
                figures["oTree"] = pd.DataFrame(asyncio.run(otree(site, options.participants))).T
            figures["ratio"] = (figures["Earwitness"] / figures["oTree"]).drop(columns="errors")
    print(pd.concat(figures).round(3).to_string(na_rep=""))


if __name__ == "__main__":
    main()
