from django.contrib.auth import login
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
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


@never_cache
def enter(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    """A one-time sign-in. It takes a POST, because mail scanners open links."""
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or not default_token_generator.check_token(user, token):
        text = "It was used already or is older than three days. 'earwitness admin_link' prints a new one."
        return notice(request, "This link has expired", text, status=403)
    form = SetPasswordForm(user, request.POST if request.POST.get("new_password1") else None)
    if request.method != "POST" or (form.is_bound and not form.is_valid()):
        return render(request, "enter.html", {"form": form, "researcher": user})
    if form.is_bound:
        form.save()
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    return redirect("admin:index")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    with translation.override(preferred(request)):
        text = _(
            "Your browser did not send the cookie that keeps your place. Allow cookies for this site, then try again."
        )
        return notice(request, _("This page could not be sent"), text, status=403, link=request.get_full_path())


def no_address(request: HttpRequest) -> None:
    """What django-axes gets in place of a visitor's IP address."""
