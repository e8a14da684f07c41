"""Trying a study before it counts: pilot links and bots."""

from django import forms
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from common import history, jobs
from common.errors import InputError
from studies.admin import drafts, launching, sections, work
from studies.flow.entries import pilot_link
from studies.models import Cohort, Study

MAX_BOTS = 1000


class Bots(launching.Effect):
    count = forms.IntegerField(min_value=1, max_value=MAX_BOTS, initial=60, label="How many bots")
    field_order = ["count"]


def pilot(request: HttpRequest, study: Study) -> HttpResponse | str:
    action, runs = request.POST.get("action"), jobs.about(study).of(work.send_bots)
    form, problems = Bots(request.POST if action == "bots" else None), drafts.examine(study, request.user)[1]
    counts = dict(study.participants.values_list("cohort").annotate(Count("pk")).order_by())
    if action in ("bots", "clear") and runs.busy().exists():
        raise InputError("Bots are still on their way. Wait until they have finished.")
    if action == "clear":
        study.participants.filter(cohort=Cohort.SIMULATED).delete()
        runs.delete()
        history.record(request.user, study, "Deleted the simulated participants.")
        return "The bots' data is deleted."
    if form.is_valid():
        count, effect = form.cleaned_data["count"], form.cleaned_data["effect"]
        until = counts.get(Cohort.SIMULATED, 0) + count
        jobs.start(work.send_bots, study, study_id=study.pk, until=until, effect=effect)
        history.record(request.user, study, f"Sent {count} bots.")
        return ""
    context = {"form": form, "counts": counts, "job": runs.first(), "problems": sections.linked(study, problems)}
    if action == "link" and not problems:
        context |= {"link": pilot_link(study), "reach": launching.reach()}
        history.record(request.user, study, "Made a pilot link.")
    return TemplateResponse(request, "admin/studies/pilot.html", context)
