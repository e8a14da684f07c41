"""Any step of the draft as a participant would get it, for a made-up one whose rows are never committed."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone, translation
from django.views.decorators.csrf import csrf_exempt

from common.admin.pages import address, framed
from common.forms.shapes import in_words
from common.languages import own_name
from common.progress import silent
from common.ranges import range_reply
from common.views import notice
from recommender.admin.tracks import clip_reply
from studies.admin import drafts, sections
from studies.flow import advancing
from studies.flow.visit import Again, Stay, Visit
from studies.models import Participant, Study
from studies.printable import printable
from studies.protocol import design, reading
from studies.protocol.steps.wait import Wait
from studies.protocol.timeline import Place, timeline
from studies.simulation.dry_run import dry_run
from studies.steps import page_for
from studies.steps.pick_tracks import PickTracksPage
from studies.versions import Plan
from studies.views.rendering import render_for
from studies.views.steps import render_step

MOST_TURNS = 50
NO_VERSION = 0  # Foreign keys are checked at the commit, which never comes.


def step_name(place: Place) -> str:
    step = place.step
    about = step.title or ", ".join(step.asks)
    name = f"{place.position + 1}. {in_words(step.type)}{f': {about}' if about else ''}"
    return name + (" (for some)" if step.when else "")


def preview(request: HttpRequest, study: Study) -> HttpResponse:
    protocol, problems = drafts.examine(study, request.user)
    context: dict[str, Any] = {"problems": sections.linked(study, problems)}
    if protocol:
        options = {
            "step": {str(place.position): step_name(place) for place in timeline(protocol)},
            "condition": {str(n): design.label(levels) for n, levels in enumerate(design.combinations(protocol))},
            "language": {each: own_name(each) for each in protocol.offered_languages},
            "screen": {"desktop": "Desktop", "phone": "Phone"},
        }
        chosen = {
            name: request.GET[name] if request.GET.get(name) in each else next(iter(each))
            for name, each in options.items()
        }
        context |= {
            "menus": [(name, each, chosen[name]) for name, each in options.items() if len(each) > 1],
            "frame": address(study, "step", chosen["step"], chosen["condition"], chosen["language"]),
            "screen": chosen["screen"],
        }
    return TemplateResponse(request, "admin/studies/preview.html", context)


def questionnaire(request: HttpRequest, study: Study) -> HttpResponse:
    return printable(request, drafts.protocol_of(study, request.user), "Draft")


def step(request: HttpRequest, study: Study, **where: Any) -> HttpResponse:
    """Continue always goes on. Other buttons work: the session keeps their forms, which are played again."""
    turns = request.session.get("preview", {}).get(request.path, []) if request.POST or request.GET else []
    with _visit(request, study, **where) as visit:
        for earlier in turns:
            _take_turn(visit, QueryDict(earlier))
        if request.method != "POST":
            response = _render(request, visit)
        elif not isinstance(outcome := _take_turn(visit, request.POST), Again) or "do" not in request.POST:
            response = redirect(f"{request.path}?turn" if isinstance(outcome, Stay) else _following(visit, where))
            turns = [*turns, request.POST.urlencode()][:MOST_TURNS] if isinstance(outcome, Stay) else []
        else:
            response = render_step(request, visit, {**outcome.context, "errors": outcome.errors})
    request.session["preview"] = {request.path: turns}
    return framed(response)


def tracks(request: HttpRequest, study: Study, **where: Any) -> HttpResponse:
    with _visit(request, study, **where) as visit:
        if not isinstance(page := page_for(visit), PickTracksPage):
            raise Http404
        return render_for(request, visit, "studies/steps/pick_lists.html", page.browse(request.GET))


def sound(request: HttpRequest, study: Study, participant: str, turn: int, **where: Any) -> HttpResponse:
    with _visit(request, study, **where) as visit:
        if not 0 < visit.place.position < len(visit.plan.timeline) - 1 or not (path := page_for(visit).sound()):
            raise Http404
        return range_reply(request, path, "audio/wav")


def audio(request: HttpRequest, study: Study, row: int, clip: str, **where: Any) -> HttpResponse:
    return clip_reply(request, drafts.index_of(study), row, clip)


def your_data(request: HttpRequest, study: Study, **where: Any) -> HttpResponse:
    text = "Here participants can see their data and withdraw. A preview has none, so try it with a pilot link."
    return framed(notice(request, "Not part of the preview", text))


@csrf_exempt
def events(request: HttpRequest, **where: Any) -> HttpResponse:
    """Takes the page's log and reads none of it."""
    return JsonResponse({})


@lru_cache(maxsize=16)
def _plan(frozen: str, index_name: str, language: str) -> Plan:
    return Plan(NO_VERSION, 0, reading.thaw(frozen, language), index_name, language)


@contextmanager
def _visit(request: HttpRequest, study: Study, position: int, condition: int, language: str) -> Iterator[Visit]:
    protocol, index, now = drafts.protocol_of(study, request.user), drafts.index_of(study), timezone.now()
    conditions = design.combinations(protocol)
    if position >= len(timeline(protocol)) or condition >= len(conditions):
        raise Http404
    plan = _plan(reading.freeze(protocol), study.catalog.index_name if study.catalog else "", language)
    levels = conditions[condition]
    between = {name: level for name, level in levels.items() if protocol.factors[name].design == "between"}
    [[sample]] = dry_run(protocol, index, lambda seed: [levels], 1, silent)
    participant = Participant(
        study=study,
        version_id=NO_VERSION,
        code=f"v{position}c{condition}",
        ticket=f"preview {request.user.pk}",
        seed=0,
        language=language,
        position=position,
        profile=sample.profile.model_dump(mode="json", exclude_defaults=True),
        cell=design.label(between),
        levels=between,
        trials=[levels] * design.trial_count(protocol),
        consented_at=now,
        step_started=now,
        last_seen=now,
    )
    if isinstance(wait := plan.timeline[position].step, Wait):
        participant.due_from = now + timedelta(hours=wait.hours)
        participant.due_until = participant.due_from + timedelta(hours=wait.window_hours)
    visit = Visit(study, participant, plan, now)
    visit.base_url = address(study, "step", position, condition, language)
    with transaction.atomic(), translation.override(language):
        participant.save()
        yield visit
        transaction.set_rollback(True)


def _take_turn(visit: Visit, form: QueryDict) -> Any:
    """Only the buttons that change a list are acted on."""
    outcome = page_for(visit).accept(form) if "do" in form and visit.place.step.shows_list else None
    if isinstance(outcome, Stay):
        advancing.commit(visit, outcome)
        visit.participant.refresh_from_db(fields=["turn", "scratch"])
    return outcome


def _render(request: HttpRequest, visit: Visit) -> HttpResponse:
    if visit.place.position == 0:
        return render_for(request, visit, "studies/steps/consent.html", {"participant": None, "address": request.path})
    if visit.place.position == len(visit.plan.timeline) - 1:
        return render_for(request, visit, "studies/ending.html", {"ending": Participant.Status.FINISHED})
    return render_step(request, visit, page_for(visit).show())


def _following(visit: Visit, where: dict[str, Any]) -> str:
    """The next step, except those that this condition never gets."""
    for place in visit.plan.timeline[visit.place.position + 1 :]:
        rule, levels = place.step.when, visit.participant.levels_in(place.trial)
        if not rule or rule.holds(levels) or any(name not in levels for name, _ in rule.tests()):
            return address(visit.study, "step", place.position, where["condition"], where["language"])
    return visit.base_url
