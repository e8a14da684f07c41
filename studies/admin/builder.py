"""Editing the draft, in forms or as the study file."""

from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from common import history
from common.admin.pages import address, attachment
from common.documents import Problem
from common.forms import editing, shapes
from studies.admin import drafts, hints, sections
from studies.admin.sections import SECTIONS
from studies.models import Study
from studies.protocol.design import combinations
from studies.protocol.schema import Protocol

MODEL_ROLES = ("factor", "metric", "score")


def design(request: HttpRequest, study: Study) -> HttpResponse:
    return redirect(address(study, "section", "basics"))


def section(request: HttpRequest, study: Study, name: str) -> HttpResponse | str:
    if name not in SECTIONS:
        raise Http404
    current, (protocol, problems) = SECTIONS[name], drafts.examine(study, request.user)
    edit = editing.edit_in_form(
        request,
        study,
        Protocol,
        partial(drafts.check, study, request.user),
        current.keys,
        hints.study_hints(study, request.user, protocol),
        drafts.written(study.source).offered_languages,
    )
    if edit.saved:
        return _saved(request, study, current.title.lower())
    if edit.form and request.method != "POST":
        edit.form.show(problem for problem in problems if sections.section_of(problem) == name)
    context: dict[str, Any] = {"edit": edit, "title": current.title, "lead": current.lead}
    if protocol and name == "model":
        context["variables"] = [each for each in hints.variables(protocol) if each[1] in MODEL_ROLES]
    if protocol and name == "factors" and protocol.factors:
        sizes = " × ".join(str(len(factor.values)) for factor in protocol.factors.values())
        context["summary"] = f"Saved design: {sizes}, which gives {len(combinations(protocol))} conditions."
    return _page(request, study, name, problems, context)


def file(request: HttpRequest, study: Study) -> HttpResponse | str:
    edit = editing.edit_as_text(request, study, partial(drafts.check, study, request.user))
    if edit.saved:
        return _saved(request, study, "study file")
    lead = "The same design as in the forms, as text. You never need it, but it is handy to archive and to share."
    problems = drafts.examine(study, request.user)[1]
    return _page(request, study, "file", problems, {"edit": edit, "title": "Study file", "lead": lead})


def download(request: HttpRequest, study: Study) -> HttpResponse:
    return attachment(study.source, f"{study.slug}.yaml")


def schema(request: HttpRequest) -> HttpResponse:
    """Public, since text editors fetch it without signing in."""
    return JsonResponse(shapes.json_schema(Protocol), headers={"Access-Control-Allow-Origin": "*"})


def _saved(request: HttpRequest, study: Study, what: str) -> str:
    history.record(request.user, study, f"Changed the draft: {what}.")
    return "Saved to the draft. Participants get it once you launch it." if study.live_version_id else "Saved."


def _page(
    request: HttpRequest, study: Study, here: str, problems: list[Problem], context: dict[str, Any]
) -> HttpResponse:
    menu = [(address(study, "section", name), each.title, name == here) for name, each in SECTIONS.items()]
    menu.append((address(study, "file"), "Study file (YAML)", here == "file"))
    elsewhere = sections.linked(study, (problem for problem in problems if sections.section_of(problem) != here))
    frame = {"menu": menu, "here": here, "problems": elsewhere}
    return TemplateResponse(request, "admin/studies/builder.html", context | frame)
