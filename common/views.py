from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from common.languages import preferred
from common.models import Job


def notice(request: HttpRequest, heading: str, text: str, status: int = 200, link: str = "") -> HttpResponse:
    return render(request, "notice.html", {"heading": heading, "text": text, "link": link}, status=status)


def front(request: HttpRequest) -> HttpResponse:
    with translation.override(preferred(request)):
        return notice(request, _("Listening studies"), _("To take part in a study, open the link that you were given."))


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Job.objects.exists()
    except DatabaseError:
        return HttpResponse("no database\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    with translation.override(preferred(request)):
        text = _(
            "Your browser did not send the cookie that keeps your place. Allow cookies for this site, then try again."
        )
        return notice(request, _("This page could not be sent"), text, status=403, link=request.get_full_path())


def no_address(request: HttpRequest) -> None:
    """What django-axes gets in place of a visitor's IP address."""
