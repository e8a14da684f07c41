"""What all of a participant's pages are given."""

from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import translation

from common.languages import preferred
from studies.flow import identity, outcomes
from studies.flow.visit import Visit
from studies.versions import Plan


def see(path: str) -> HttpResponse:
    return HttpResponseRedirect(path, status=303)


def render_in(request: HttpRequest, plan: Plan | None, template: str, context: dict[str, Any]) -> HttpResponse:
    with translation.override(plan.language if plan else preferred(request)):
        return render(request, template, {"protocol": plan and plan.protocol, **context})


def render_for(request: HttpRequest, visit: Visit, template: str, context: dict[str, Any]) -> HttpResponse:
    shared = {
        "participant": visit.participant,
        "cohort": visit.participant.cohort,
        "step": visit.place.step,
        "base_url": visit.base_url,
        "own_link": partial(_own_link, request, visit),  # a template calls it only if it shows it
    }
    return render_in(request, visit.plan, template, {**shared, **context})


def _own_link(request: HttpRequest, visit: Visit) -> str:
    """A link that can do what this browser can, and no more."""
    held = identity.pass_in_cookie(request, visit.study.code)
    return held.link(visit.study) if held else ""


def active_visit_or_404(request: HttpRequest, code: str) -> Visit:
    visit = identity.current_visit(request, code)
    if visit is None or outcomes.ending_of(visit):
        raise Http404
    return visit
