"""Log lines that name no person and hold no secret."""

import logging
import re
import traceback
from collections.abc import Iterator

from django.http import HttpRequest

HIDDEN = "[hidden]"
_ADDRESS_HEADERS = ("REMOTE_ADDR", "HTTP_X_FORWARDED_FOR", "HTTP_X_REAL_IP", "HTTP_AUTHORIZATION")


class Discreet(logging.Formatter):
    """Keeps what finds a fault: the route, the lines of code, and each error's type and first line.

    Later lines go because databases and validators quote whole rows there. From the rest go the query
    of any URL, and whatever the request brought with it.
    """

    def format(self, record: logging.LogRecord) -> str:
        request = getattr(record, "request", None)
        request = request if isinstance(request, HttpRequest) else None
        brought = sorted({each for each in _brought(request) if len(each) > 1}, key=len, reverse=True)

        def hide(text: str) -> str:
            text = re.sub(r"\?[\w%.-]+=[^\s'\"]*", f"?{HIDDEN}", text.partition("\n")[0])
            for value in brought:
                if value in text:
                    text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", HIDDEN, text)
            return text

        lines = [f"{self.formatTime(record)} {record.levelname} {hide(record.getMessage())}\n"]
        for error in reversed(list(_causes(record.exc_info[1] if record.exc_info else None))):
            lines += ["Traceback (most recent call last):\n", *traceback.format_tb(error.__traceback__)]
            lines.append(f"{type(error).__name__}: {hide(str(error))}\n")
        return "".join(lines).rstrip()


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _brought(request: HttpRequest | None) -> Iterator[str]:
    if request is None:
        return
    form = vars(request).get("_post")  # reading a form that failed to parse would fail again
    for fields in filter(None, (request.GET, form)):
        yield from (value.strip() for _, values in fields.lists() for value in values)
    yield from request.COOKIES.values()
    yield from map(str, request.resolver_match.kwargs.values() if request.resolver_match else ())
    for header in _ADDRESS_HEADERS:
        yield from re.split(r"[,\s]+", request.META.get(header, ""))
