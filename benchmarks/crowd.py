"""A crowd in the diversity template, at human pace and with audio, and then as many players that stop reading.

Everyone arrives within a minute and stays for over three. DATABASE_URL chooses the database.
"""

import asyncio
import json
import re
import socket
import time
from argparse import ArgumentParser
from collections import defaultdict
from contextlib import ExitStack
from functools import cache
from itertools import count
from random import Random
from typing import Any

from benchmarks.load import Timings, Visitor, cpu_seconds, session
from benchmarks.results import DIVERSITY, with_music
from tests.support.browsing import tones_in
from tests.support.site import Site

ARRIVAL, BATCH_EVERY, TRACKS, BATCHES_A_TRACK = 60, 4, 4, 4
ASSETS = ("style.css", "page.js", "events.js", "music.css", "deck.js", "player.js")
count_tones = cache(tones_in)


class Listener(Visitor):
    timings: dict[str, Timings] = defaultdict(Timings)

    async def step(self, think: float, **fields: Any) -> None:
        await asyncio.sleep(think * Random().uniform(0.5, 1.5))
        await self.timings["steps"].take(self.submit(**fields))

    async def play(self, address: str) -> bytes:
        """In ranges, until the whole file is there."""
        content, size = b"", 1
        while len(content) < size:
            reply = self.request("GET", address, {"Range": f"bytes={len(content)}-"})
            headers, part = await self.timings["audio"].take(reply)
            content, size = content + part, int(headers["Content-Range"].rpartition("/")[2])
        return content

    def sounds(self) -> list[str]:
        return re.findall(r'<audio[^>]*? src="([^"]+)"', self.page)

    async def take_part(self, path: str, delay: float) -> None:
        await asyncio.sleep(delay)
        await self.timings["steps"].take(self.open(path))
        for name in ASSETS:
            await self.timings["assets"].take(self.request("GET", f"/static/earwitness/{name}"))
        await self.step(15, agree="1")
        await self.step(12, tones=count_tones(await self.play(self.sounds()[0])))
        await self.step(35, q1="34")
        await self.timings["search"].take(self.request("GET", f"{path}tracks?q=silver"))
        await self.play(self.sounds()[0])
        await self.step(30, track=re.findall(r'name="track" value="(\d+)"', self.page)[:3])
        numbers, code = count(1), self.hidden()["participant"]
        for address in self.sounds()[:TRACKS]:
            await self.play(address)
            for _ in range(BATCHES_A_TRACK):
                await asyncio.sleep(BATCH_EVERY)
                event = {"page_load": "a", "number": next(numbers), "position": 4, "type": "progress"}
                event |= {"row": int(address.split("/")[-2]), "played": BATCH_EVERY, "client_time": time.time()}
                sent = self.request("POST", f"{path}events", json={"participant": code, "events": [event]})
                await self.timings["events"].take(sent)
        await self.step(5, events=json.dumps([]))
        await self.step(35)
        await self.step(35)
        assert "All done" in self.page


async def crowd(site: Site, path: str, size: int) -> None:
    cpu, start = cpu_seconds(site.server.pid), time.perf_counter()
    async with session() as http:
        runs = (Listener(http, site.url).take_part(path, ARRIVAL * number / size) for number in range(size))
        failures = [each for each in await asyncio.gather(*runs, return_exceptions=True) if each]
    load = (cpu_seconds(site.server.pid) - cpu) / (time.perf_counter() - start)
    print(f"{size - len(failures)} of {size} finished, on {load:.2f} cores of the server. {failures[:1] or ''}")
    for name, each in Listener.timings.items():
        errors, times = each.errors.total(), len(each.seconds)
        print(f"{name:7} {times:6} times, p95 {each.ms(95):5.0f} ms, p99 {each.ms(99):5.0f} ms, {errors} errors")


async def stalled(site: Site, path: str, size: int) -> None:
    async def pages(people: list[Listener]) -> float:
        timings = Timings()
        for person in people:
            await timings.take(person.open(path))
        return timings.ms(95)

    async with session() as http:
        people = [Listener(http, site.url) for _ in range(size)]
        for person in people:
            await person.open(path)
            await person.submit(agree="1")
        usual = await pages(people)
        [(clip,)] = site.sql("SELECT clip FROM recommender_track ORDER BY track_id LIMIT 1")
        with ExitStack() as sockets:
            for person in people:
                player = sockets.enter_context(socket.socket())
                player.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
                player.connect(("127.0.0.1", site.port))
                headers = f"Host: 127.0.0.1\r\nRange: bytes=0-\r\nCookie: {person.cookie_header}"
                player.sendall(f"GET {path}audio/0/{clip} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
                assert player.recv(12) == b"HTTP/1.1 206"
            print(f"A page's p95 is {usual:.1f} ms, and {await pages(people):.1f} ms beside {size} stalled players.")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--participants", type=int, default=1000)
    size = parser.parse_args().participants
    with with_music() as site:
        path = site.launch(DIVERSITY.replace("participants: 120", "participants: 100000")).removeprefix(site.url)
        site.serve(workers=None)
        asyncio.run(crowd(site, path, size))
        asyncio.run(stalled(site, path, size))


if __name__ == "__main__":
    main()
