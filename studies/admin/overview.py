"""The dashboard: what to do next with a draft, and how the fieldwork is going."""

from datetime import timedelta
from typing import Any

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone

from common import jobs
from common.models import Job
from studies.admin import counting, work
from studies.admin.previews import step_name
from studies.models import Cohort, Study
from studies.versions import open_version

REST = timedelta(seconds=20)


def cohort_choice(request: HttpRequest, study: Study) -> dict[str, Any]:
    """The context of `admin/studies/cohorts.html`. Until there are real participants, it starts with the others."""
    counts = dict(study.participants.values_list("cohort").annotate(Count("pk")).order_by())
    cohort = request.GET.get("cohort")
    if cohort not in Cohort.values:
        is_draft = study.live_version_id is None
        cohort = next((each for each in Cohort.values if is_draft and each in counts), Cohort.REAL.value)
    return {"cohort": cohort, "cohorts": [(each, counts.get(each, 0)) for each in Cohort.values], "anyone": counts}


def dashboard(request: HttpRequest, study: Study) -> HttpResponse:
    context = cohort_choice(request, study)
    numbers = dict(study.versions.order_by("number").values_list("pk", "number"))
    people = counting.with_standing(study, context["cohort"], numbers)
    if everyone := counting.groups(people):
        used = {str(number): pk for pk, number in numbers.items() if any(group.version == pk for group in everyone)}
        plan = open_version(used.get(request.GET.get("version", "")) or list(used.values())[-1])
        totals, flags = counting.tally(everyone), counting.flag_counts(people)
        funnel = counting.funnel(everyone, plan, people)
        context |= {
            "totals": totals,
            "standings": [(name, label, totals[name]) for name, label in counting.STANDINGS.items()],
            "conditions": counting.by_condition(everyone, plan.protocol),
            "plan": plan,
            "used": list(used),
            "funnel": [{**row, "name": step_name(row["place"])} for row in funnel],
            "quartiles": counting.durations(people),
            "latest": min(totals["finished"], counting.LATEST),
            "flags": [(name[5:], label, flags[name]) for name, label in work.flags_of(plan.protocol).items()],
            "unflagged": flags[None],
            "flagging": _flag_newcomers(study) if flags[None] else None,
            "errors": counting.playback_errors(study, context["cohort"]),
        }
    if study.live_version_id and context["cohort"] == Cohort.REAL:
        context["wanted"] = open_version(study.live_version_id).protocol.participants
    return TemplateResponse(request, "admin/studies/dashboard.html", context)


def _flag_newcomers(study: Study) -> Job:
    runs = jobs.about(study).of(work.note_flags)
    last = runs.first()
    if last and (last.state in (Job.State.WAITING, Job.State.RUNNING) or last.created > timezone.now() - REST):
        return last
    runs.delete()
    return jobs.start(work.note_flags, study, study_id=study.pk)
