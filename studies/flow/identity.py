"""Knowing a participant again, by one signed cookie for each study."""

from datetime import UTC, datetime

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from studies.flow.visit import Visit
from studies.models import Cohort, Participant, Study
from studies.versions import open_version

COOKIE = "participant"
COOKIE_SECONDS = 365 * 24 * 3600
BOT_CLOCK = "X-Bot-Clock"


def remember(response: HttpResponse, study: Study, participant: Participant) -> None:
    response.set_signed_cookie(
        COOKIE,
        participant.code,
        salt=study.code,
        path=study.path,
        max_age=COOKIE_SECONDS,
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )


def current_visit(request: HttpRequest, study_code: str) -> Visit | None:
    code = request.get_signed_cookie(COOKIE, default=None, salt=study_code)
    if code is None:
        return None
    try:
        participant = Participant.objects.select_related("study").defer("study__source").get(code=code)
    except Participant.DoesNotExist:
        return None
    plan = open_version(participant.version_id)
    return Visit(participant.study, participant, plan, clock(request, participant.cohort))


def clock(request: HttpRequest, cohort: str) -> datetime:
    """The time. Bots, and only they, say what it is, so that they need not wait."""
    if cohort == Cohort.SIMULATED and (seconds := request.headers.get(BOT_CLOCK, "")).isdecimal():
        return datetime.fromtimestamp(int(seconds[:10]), UTC)
    return timezone.now()
