"""Refusing a request that is too large before any of it is read. Django would write an upload of any size to disk."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.translation import gettext as _

from common.languages import preferred
from common.views import notice

Handler = Callable[[HttpRequest], HttpResponse]


def limit_requests(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        size, limit = int(length[:20]) if length.isdecimal() else 0, settings.EARWITNESS_VISITOR_BYTES
        if size > limit and request.user.is_staff:
            limit = settings.EARWITNESS_RESEARCHER_BYTES
        if size <= limit:
            return get_response(request)
        with translation.override(preferred(request)):
            text = _("The limit is %(megabytes)s MB. Go back and choose a smaller file.") % {
                "megabytes": limit // 10**6
            }
            return notice(request, _("This file is too large"), text, status=413)

    return respond
