"""What a participant sees when a request cannot be served, in the language that their browser asks for."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils import translation

from common.languages import preferred
from studies.flow.limits import TooFast

View = Callable[..., HttpResponseBase]


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 404)


def server_error(request: HttpRequest) -> HttpResponse:
    return _error(request, 500)


def limited(view: View) -> View:
    @wraps(view)
    def answer(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        try:
            return view(request, **parts)
        except TooFast:
            return _error(request, 429, {"Retry-After": "60", "Cache-Control": "no-store"})

    return answer


def _error(request: HttpRequest, status: int, headers: dict[str, str] | None = None) -> HttpResponse:
    """Without the request's context, which may need the very database that failed."""
    with translation.override(preferred(request)):
        return HttpResponse(render_to_string(f"{status}.html"), status=status, headers=headers)
