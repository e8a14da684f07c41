"""A bot's browser: cookies, forms and a virtual clock, in this process or over HTTP."""

import html
import re
import time
from typing import Any

import httpx
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from common.errors import InputError
from studies.flow.identity import BOT_CLOCK


def transport(url: str | None) -> httpx.BaseTransport:
    return httpx.HTTPTransport() if url else httpx.WSGITransport(app=WSGIHandler())


class Browser:
    def __init__(self, transport: httpx.BaseTransport, url: str | None, clock: float | None = None) -> None:
        site = (url or settings.EARWITNESS_URL).rstrip("/")
        self.client = httpx.Client(
            transport=transport, base_url=site, headers={"Origin": site}, follow_redirects=True, timeout=60
        )
        self.clock = time.time() if clock is None else clock
        self.address = self.html = ""

    def request(self, method: str, address: str, **options: Any) -> httpx.Response:
        headers = {BOT_CLOCK: str(int(self.clock)), **options.pop("headers", {})}
        try:
            return self.client.request(method, address, headers=headers, **options).raise_for_status()
        except httpx.HTTPStatusError as error:
            raise InputError(
                f"{error.request.url.copy_with(query=None)} answered {error.response.status_code}. "
                "Bots need a server with the same data folder and database as this command."
            ) from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise InputError(f"{self.client.base_url} cannot be reached: {error}") from error

    def open(self, address: str) -> None:
        self._show(self.request("GET", address))

    def hidden(self) -> dict[str, str]:
        pairs = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', self.html)
        return {name: html.unescape(value) for name, value in pairs}

    def submit(self, fields: dict[str, Any]) -> None:
        self._show(self.request("POST", self.address, data={**self.hidden(), **fields}))

    def _show(self, response: httpx.Response) -> None:
        self.address, self.html = str(response.url), response.text
