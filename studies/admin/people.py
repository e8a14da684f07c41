"""The list of participants, and one participant's timeline. Neither can change an answer."""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from common import history
from common.admin.pages import paged
from common.errors import InputError
from common.models import Role
from recommender.admin.tracks import clip_reply, metric_rows
from studies.admin import counting
from studies.admin.overview import cohort_choice
from studies.admin.previews import step_name
from studies.export.activity import Activity
from studies.export.records import Record, records
from studies.flow import erasure, listening
from studies.flow.entries import recruiter_key
from studies.models import Participant, Study
from studies.protocol import design
from studies.protocol.quality import items_of
from studies.protocol.timeline import Place
from studies.versions import open_version


def participants(request: HttpRequest, study: Study) -> HttpResponse:
    context = cohort_choice(request, study)
    people = counting.with_standing(study, context["cohort"], study.versions.values_list("pk", flat=True))
    if (standing := request.GET.get("standing")) in counting.STANDINGS:
        people = people.filter(standing=standing)
    if "flagged" in request.GET:
        people = people.filter(flags__isnull=False).exclude(flags=[])
    if wanted := request.GET.get("q", "").replace("\0", "").strip():
        named = Q(code__startswith=wanted)
        if study.role_of(request.user) == Role.OWNER:
            named |= Q(recruiter_key=recruiter_key(study, wanted))
        people = people.filter(named)
    context |= paged(request, people.order_by("-pk")) | {"standings": counting.STANDINGS}
    for row in context["rows"]:
        row.standing_label = counting.STANDINGS[row.standing]
        row.seconds = (row.finished_at - row.consented_at).total_seconds() if row.finished_at else None
    return TemplateResponse(request, "admin/studies/participants.html", context)


def participant(request: HttpRequest, study: Study, code: str) -> HttpResponse | str:
    person = get_object_or_404(study.participants, code=code)
    if request.method == "POST":
        if request.POST.get("name", "").strip() != code:
            raise InputError("That is not this participant's id, so nothing was erased.")
        erasure.withdraw(person)
        history.record(request.user, study, f"Withdrew {code} and erased their data.")
        return "Their answers, lists and listening are erased, and so are the stored exports that held them."
    [record] = records(study.participants.filter(pk=person.pk))
    standing = counting.with_standing(study, person.cohort, [person.version_id]).get(pk=person.pk).standing
    met = [] if person.status == Participant.Status.WITHDRAWN else record.plan.timeline[: person.position + 1]
    context = {
        "person": person,
        "standing": (standing, counting.STANDINGS[standing]),
        "version": record.plan.number,
        "steps": [_step(record, each) for each in met if each.position in (*record.steps, person.position)],
    }
    return TemplateResponse(request, "admin/studies/participant.html", context)


def heard(request: HttpRequest, study: Study, code: str, row: int, clip: str) -> HttpResponse:
    plan = open_version(get_object_or_404(study.participants, code=code).version_id)
    return clip_reply(request, plan.index if plan.index_name else None, row, clip)


def _step(record: Record, place: Place) -> dict[str, Any]:
    plan, sent, person = record.plan, record.steps.get(place.position), record.participant
    items = items_of(plan.protocol, place.step)
    activity = record.activity.get(place.position, Activity())
    elapsed = (sent.sent - sent.started if sent else person.last_seen - person.step_started).total_seconds()
    listened = listening.seconds_listened(activity.played, elapsed)
    answers = [
        {
            "question": items[answer.item].text if answer.item in items else answer.item,
            "track": plan.index.entry(plan.index.rows([answer.track_id])[0]) if answer.track_id else None,
            "answer": _in_words(items.get(answer.item), answer),
        }
        for answer in record.answers_at.get(place.position, ())
        if answer.status != "not_shown"
    ]
    lists = [
        {
            "stored": stored,
            "levels": design.label(stored.levels),
            "metrics": [row for row in metric_rows([stored.metrics]) if row["is_main"]],
            "tracks": [(plan.index.entry(row), listened.get(int(row), 0)) for row in plan.index.rows(stored.track_ids)],
        }
        for stored in record.lists
        if stored.position == place.position
    ]
    return {
        "name": step_name(place),
        "sent": sent,
        "seconds": elapsed,
        "answers": answers,
        "lists": lists,
        "recorded": sent.data if sent else {},
        "listened": sum(listened.values()),
        "errors": activity.types["error"],
    }


def _in_words(item: Any, answer: Any) -> str:
    if answer.status != "answered":
        return f"({answer.status.replace('_', ' ')})"
    if isinstance(answer.value, dict):
        return ", ".join(f"{key} {value}" for key, value in answer.value.items())
    labels = getattr(item, "options", None) or getattr(item, "scale", None) or {}
    values = answer.value if isinstance(answer.value, list) else [answer.value]
    return ", ".join(f"{labels[value]} ({value})" if value in labels else str(value) for value in values)
