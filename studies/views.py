"""The participant's pages. A study has one address, which always shows the step that the server has them at."""

import re
import secrets
from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from pydantic import ValidationError

from common.ranges import range_reply
from recommender.models import clip_path
from studies.flow import advancing, enrollment, events, identity
from studies.flow.visit import Again, Visit
from studies.models import Cohort, Participant, Study
from studies.steps import page_for
from studies.steps.pick_tracks import PickTracksPage


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, code: str) -> HttpResponse:
    visit = identity.current_visit(request, code)
    if visit is None or "entry" in request.GET:
        return _arrive(request, get_object_or_404(Study, code=code))
    if request.method == "POST":
        return _submit(request, visit)
    if ending := _ending(visit):
        return _render(request, visit, "studies/ending.html", {"ending": ending})
    return _render_step(request, visit, page_for(visit).show())


def _arrive(request: HttpRequest, study: Study) -> HttpResponse:
    """The consent page, and the enrollment that sending it brings."""
    ticket = request.POST.get("ticket", "")
    try:
        entry = enrollment.entry_for(study, request.GET.get("entry", ""))
        now = identity.clock(request, entry.cohort)
        if "decline" in request.POST:
            raise enrollment.Refused("declined")
        if "agree" in request.POST and re.fullmatch(r"[0-9a-f]{32}", ticket):
            response = _see_current(request)
            identity.remember(response, study, enrollment.enroll(study, entry, ticket, now))
            return response
        plan = enrollment.admit(study, entry, now)
    except enrollment.Refused as refusal:
        return render(request, "studies/ending.html", {"ending": refusal.args[0]})
    context = {"protocol": plan.protocol, "step": plan.timeline[0].step, "cohort": entry.cohort}
    return render(request, "studies/steps/consent.html", {**context, "ticket": secrets.token_hex(16)})


def _submit(request: HttpRequest, visit: Visit) -> HttpResponse:
    form, participant = request.POST, visit.participant
    if form.get("participant") != participant.code or _ending(visit):
        return _see_current(request)
    with suppress(ValidationError):  # a garbled log must not cost anyone their answers
        events.store(visit, events.BATCH.validate_json(form.get("events") or "[]"))
    if form.get("turn") == str(participant.turn):
        outcome = page_for(visit, request.FILES).accept(form)
        if isinstance(outcome, Again):
            return _render_step(request, visit, {**outcome.context, "errors": outcome.errors, "posted": True})
        advancing.commit(visit, outcome)
    return _see_current(request)


def _ending(visit: Visit) -> str | None:
    if visit.participant.status != Participant.Status.ACTIVE:
        return visit.participant.status
    if visit.study.state == Study.State.CLOSED and visit.participant.cohort == Cohort.REAL:
        return "closed"
    return None


def _see_current(request: HttpRequest) -> HttpResponse:
    return HttpResponseRedirect(request.path, status=303)


def _render_step(request: HttpRequest, visit: Visit, context: dict[str, Any]) -> HttpResponse:
    progress = round(100 * visit.place.position / (len(visit.plan.timeline) - 1))
    return _render(request, visit, f"studies/steps/{visit.place.step.type}.html", {**context, "progress": progress})


def _render(request: HttpRequest, visit: Visit, template: str, context: dict[str, Any]) -> HttpResponse:
    shared = {
        "protocol": visit.protocol,
        "participant": visit.participant,
        "cohort": visit.participant.cohort,
        "step": visit.place.step,
        "base_url": visit.base_url,
    }
    return render(request, template, {**shared, **context})


def _visit_or_404(request: HttpRequest, code: str) -> Visit:
    visit = identity.current_visit(request, code)
    if visit is None or _ending(visit):
        raise Http404
    return visit


@never_cache
@require_safe
def tracks(request: HttpRequest, code: str) -> HttpResponse:
    """The part of the picking page that changes as someone searches."""
    visit = _visit_or_404(request, code)
    if not isinstance(current := page_for(visit), PickTracksPage):
        raise Http404
    return _render(request, visit, "studies/steps/pick_lists.html", current.browse(request.GET))


@require_safe
def audio(request: HttpRequest, code: str, row: int, clip: str) -> HttpResponse:
    plan = _visit_or_404(request, code).plan
    if not plan.index_name or row >= plan.index.size or plan.index.entry(row).clip != clip:
        raise Http404
    return range_reply(request, clip_path(clip))


@require_safe
def sound(request: HttpRequest, code: str, participant: str, turn: int) -> HttpResponse:
    """The address names participant and turn so that a browser's cache never plays an earlier sound."""
    visit = _visit_or_404(request, code)
    path = page_for(visit).sound()
    if path is None or (participant, turn) != (visit.participant.code, visit.participant.turn):
        raise Http404
    return range_reply(request, path, "audio/wav")
