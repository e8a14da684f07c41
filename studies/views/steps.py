"""Showing the current step or the ending, and taking a step's form."""

from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_http_methods, require_safe
from pydantic import ValidationError

from studies.flow import advancing, events, identity, outcomes
from studies.flow.visit import Again, Visit
from studies.models import Study
from studies.steps import page_for
from studies.steps.cues import withheld_credits
from studies.steps.pick_tracks import PickTracksPage
from studies.views.arrival import arrive
from studies.views.rendering import active_visit_or_404, render_for, see


@gzip_page
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, code: str) -> HttpResponse:
    visit = identity.current_visit(request, code)
    if visit is None or request.GET:
        return arrive(request, get_object_or_404(Study, code=code), visit)
    with translation.override(visit.plan.language):
        if request.method == "POST":
            return _submit(request, visit)
        if ending := outcomes.ending_of(visit):
            context = {"ending": ending, "receipt": outcomes.last_receipt(visit), "credits": withheld_credits(visit)}
            return render_for(request, visit, "studies/ending.html", context)
        return render_step(request, visit, page_for(visit).show())


def _submit(request: HttpRequest, visit: Visit) -> HttpResponse:
    form, participant = request.POST, visit.participant
    if form.get("participant") != participant.code or outcomes.ending_of(visit):
        return see(request.path)
    with suppress(ValidationError):  # a garbled log must not cost anyone their answers
        events.store(visit, events.BATCH.validate_json(form.get("events") or "[]"))
    if form.get("turn") == str(participant.turn):
        outcome = page_for(visit, request.FILES).accept(form)
        if isinstance(outcome, Again):
            return render_step(request, visit, {**outcome.context, "errors": outcome.errors, "posted": True})
        advancing.commit(visit, outcome)
    return see(request.path)


def render_step(request: HttpRequest, visit: Visit, context: dict[str, Any]) -> HttpResponse:
    progress = round(100 * visit.place.position / (len(visit.plan.timeline) - 1))
    return render_for(request, visit, f"studies/steps/{visit.place.step.type}.html", {**context, "progress": progress})


@never_cache
@require_safe
def tracks(request: HttpRequest, code: str) -> HttpResponse:
    """The part of the picking page that changes as someone searches."""
    visit = active_visit_or_404(request, code)
    if not isinstance(current := page_for(visit), PickTracksPage):
        raise Http404
    with translation.override(visit.plan.language):
        return render_for(request, visit, "studies/steps/pick_lists.html", current.browse(request.GET))
