"""A light browser and a stopwatch for load tests. They share the cores with the server, so they do little."""

import asyncio
import html
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import aiohttp
import numpy as np
import psutil


def session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=1),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=120),
        raise_for_status=True,
    )


class Visitor:
    """Keeps cookies, follows redirects and fills in forms. It loads no assets and runs no scripts."""

    def __init__(self, http: aiohttp.ClientSession, site: str) -> None:
        self.http, self.site, self.path, self.page = http, site, "", ""
        self.cookies: dict[str, str] = {}

    @property
    def cookie_header(self) -> str:
        return "; ".join(f"{name}={value}" for name, value in self.cookies.items())

    async def request(self, method: str, path: str, headers: dict[str, str] | None = None, **options: Any) -> Any:
        headers = {"Cookie": self.cookie_header, **(headers or {})}
        async with self.http.request(
            method, self.site + path, headers=headers, allow_redirects=False, **options
        ) as reply:
            self.cookies |= {name: cookie.value for name, cookie in reply.cookies.items()}
            return reply.headers, await reply.read()

    async def open(self, path: str, form: dict[str, Any] | None = None) -> None:
        headers, body = await self.request("POST" if form else "GET", path, data=form)
        if "Location" in headers:
            return await self.open(headers["Location"].removeprefix(self.site))
        self.path, self.page = path, body.decode()

    def hidden(self) -> dict[str, str]:
        pairs = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', self.page)
        return {name: html.unescape(value) for name, value in pairs}

    async def submit(self, **fields: Any) -> None:
        """Send the page's form, with the first option of each choice, and see that it was accepted."""
        radios = re.findall(r'type="radio"[^>]*? name="([^"]+)"[^>]*? value="([^"]*)"', self.page)
        before = self.path, self.hidden()
        await self.open(self.path, {**before[1], **dict(reversed(radios)), **fields})
        if (self.path, self.hidden().get("turn")) == (before[0], before[1].get("turn")):
            raise RuntimeError("The form was not accepted.")


def cpu_seconds(pid: int) -> float:
    """Of a process and all below it."""
    root, total = psutil.Process(pid), 0.0
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


@dataclass
class Timings:
    seconds: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)

    async def take(self, action: Awaitable[Any]) -> Any:
        start = time.perf_counter()
        try:
            result = await action
        except Exception as error:
            self.errors[repr(error)[:100]] += 1
            raise
        self.seconds.append(time.perf_counter() - start)
        return result

    def ms(self, percentile: float) -> float:
        return 1000 * float(np.percentile(self.seconds, percentile))


async def flat_out(
    pid: int, people: Sequence[Any], at_once: int, act: Callable[[Any], Awaitable[None]], repeats: int, units: int = 1
) -> dict[str, float]:
    """Each person acts `repeats` times without a pause. One act is worth `units`."""
    queue, timings = iter(people), Timings()

    async def take_turns() -> None:
        for person in queue:
            with suppress(aiohttp.ClientError, TimeoutError, RuntimeError):
                for _ in range(repeats):
                    await timings.take(act(person))

    cpu, start = cpu_seconds(pid), time.perf_counter()
    await asyncio.gather(*(take_turns() for _ in range(at_once)))
    done = units * len(timings.seconds)
    return {
        "per_second": done / (time.perf_counter() - start),
        "cpu_ms": 1000 * (cpu_seconds(pid) - cpu) / done,
        "p95_ms": timings.ms(95),
        "errors": timings.errors.total(),
    }
