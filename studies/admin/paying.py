"""For owners only: everything that holds a recruiter id or lets someone in."""

from typing import Any

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from common import history, jobs
from common.admin.pages import attachment
from common.errors import InputError
from common.progress import Progress
from common.spreadsheet import csv_text
from studies.flow import invitations, sona
from studies.flow import payments as lists
from studies.models import Cohort, Study, VisitRecord
from studies.versions import open_version

LISTS: dict[str, Any] = {
    "payments": (lists.PAYMENT_COLUMNS, lists.payment_list),
    "due": (lists.DUE_COLUMNS, lists.due_list),
    "invitations": (invitations.COLUMNS, lambda study: invitations.rows(study, study.invitations.order_by("pk"))),
}


def payments(request: HttpRequest, study: Study) -> HttpResponse | str:
    if request.method == "POST":
        done = _act(request, study)
        history.record(request.user, study, done)
        return done
    real = study.participants.filter(cohort=Cohort.REAL)
    visits = VisitRecord.objects.filter(participant__in=real)
    live = open_version(study.live_version_id).protocol if study.live_version_id else None
    context = {
        "outcomes": visits.values_list("outcome").annotate(Count("pk")).order_by("-outcome"),
        "named": real.exclude(recruiter_id="").count(),
        "waiting": real.exclude(due_from=None).count(),
        "uncredited": visits.exclude(credit__in=("", sona.GRANTED)).count(),
        "invitations": study.invitations.count(),
        "by_invitation": live and live.recruitment.via == "invitation",
    }
    return TemplateResponse(request, "admin/studies/payments.html", context)


def _act(request: HttpRequest, study: Study) -> str:
    match request.POST.get("action"):
        case "invite":
            labels = [line.strip() for line in request.POST.get("labels", "").splitlines() if line.strip()]
            if not labels:
                raise InputError("Give one name or number for each person.")
            return f"Made {len(invitations.invite(study, labels))} invitations."
        case "credit":
            jobs.start(grant_credit, study, study_id=study.pk)
            return "Asked SONA again for the credit that is outstanding."
        case "purge" if "paid" in request.POST:
            return "Erased {purged} recruiter ids, and kept {kept} that are still needed.".format(
                **lists.purge_ids(study)
            )
    raise InputError("Nothing was changed. To erase the ids, confirm that everyone is paid.")


def grant_credit(study_id: int, progress: Progress) -> dict[str, Any]:
    sona.grant_outstanding(Study.objects.get(pk=study_id))
    return {}


def listing(request: HttpRequest, study: Study, name: str) -> HttpResponse:
    if name not in LISTS:
        raise Http404
    columns, rows = LISTS[name]
    history.record(request.user, study, f"Downloaded the list of {name}.")
    return attachment("\ufeff" + csv_text(rows(study), columns), f"{study.slug}-{name}.csv")
