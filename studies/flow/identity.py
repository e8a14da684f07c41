"""Knowing a participant again, by one signed cookie for each study or by a link that sets it.

A pass names a participant. That of whoever consented also shows and erases their data. One that was got
with a recruiter id or an invitation, which others may know or guess, only continues the study.
"""

from datetime import UTC, datetime
from typing import NamedTuple, Self

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from common import sql
from studies.flow import limits
from studies.flow.entries import Refused
from studies.flow.visit import Visit
from studies.models import Cohort, Participant, Study
from studies.versions import open_version

COOKIE = "participant"
COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow
BOT_CLOCK = "X-Bot-Clock"
_CONTINUE_ONLY = "-on"


class Pass(NamedTuple):
    participant: str
    private: bool

    @classmethod
    def read(cls, text: str) -> Self:
        return cls(text.removesuffix(_CONTINUE_ONLY), not text.endswith(_CONTINUE_ONLY))

    @property
    def text(self) -> str:
        return self.participant + ("" if self.private else _CONTINUE_ONLY)

    def link(self, study: Study) -> str:
        return f"{study.link}?key={_signer(study).sign(self.text)}"


def _signer(study: Study) -> signing.Signer:
    return signing.Signer(salt=f"key:{study.code}", sep=".")


def pass_in_link(study: Study, key: str) -> Pass:
    try:
        return Pass.read(_signer(study).unsign(key))
    except signing.BadSignature:
        raise Refused("broken_link") from None


def pass_in_cookie(request: HttpRequest, study_code: str) -> Pass | None:
    text = request.get_signed_cookie(COOKIE, default=None, salt=study_code)
    return Pass.read(text) if text else None


def remember(request: HttpRequest, response: HttpResponse, study: Study, given: Pass) -> None:
    """A browser that holds someone's private pass does not lose it to a weaker one."""
    private = given._replace(private=True)
    response.set_signed_cookie(
        COOKIE,
        (private if pass_in_cookie(request, study.code) == private else given).text,
        salt=study.code,
        path=study.path,
        max_age=COOKIE_SECONDS,
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )


def forget(response: HttpResponse, study: Study) -> None:
    response.delete_cookie(COOKIE, path=study.path, samesite="Lax")


def current_visit(request: HttpRequest, study_code: str) -> Visit | None:
    """Every request of a participant begins here, and is counted. Raises `TooFast`."""
    if (held := pass_in_cookie(request, study_code)) is None:
        return None
    if not (found := sql.select(Participant, code=held.participant)):
        return None
    participant = found[0]
    [participant.study] = sql.select(Study, ("id", "state", "code"), id=participant.study_id)
    limits.count_request(request, participant)
    plan = open_version(participant.version_id, participant.language)
    return Visit(participant.study, participant, plan, clock(request, participant.cohort))


def clock(request: HttpRequest, cohort: str) -> datetime:
    """The time. Bots, and only they, say what it is, so that they need not wait."""
    if cohort == Cohort.SIMULATED and (seconds := request.headers.get(BOT_CLOCK, "")).isdecimal():
        return datetime.fromtimestamp(int(seconds[:10]), UTC)
    return timezone.now()
