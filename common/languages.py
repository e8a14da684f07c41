"""Choosing the language of a page."""

from collections.abc import Sequence

from django.http import HttpRequest
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header

from common.texts import closest

SHIPPED = ("en", "de")


def preferred(request: HttpRequest, offered: Sequence[str] = SHIPPED) -> str:
    """The language that the link asks for, or else the browser, or else the first on offer."""
    accepted = (code for code, weight in parse_accept_lang_header(request.headers.get("Accept-Language", "")) if weight)
    wishes = (request.GET.get("lang", "").lower(), *accepted)
    return next(filter(None, (closest(wish, offered) for wish in wishes)), offered[0])


def own_name(language: str) -> str:
    """What its speakers call a language."""
    try:
        return str(translation.get_language_info(language)["name_local"])
    except KeyError:
        return language


def has_interface(language: str) -> bool:
    """Whether buttons and messages appear in this language, and not in English."""
    with translation.override(language):
        sample = "This page could not be sent"
        return closest(language, ["en"]) is not None or translation.gettext(sample) != sample
