"""Offline evaluation of a catalog, as a job."""

import base64
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from common import jobs
from common.admin.pages import attachment
from common.documents import Location
from common.errors import InputError
from common.forms.form import SchemaForm
from common.home import staging
from common.models import Job
from common.progress import Progress
from common.spreadsheet import csv_text
from recommender.engine.algorithms import ALGORITHMS
from recommender.evaluation import table as tables
from recommender.evaluation.plan import Plan
from recommender.models import Catalog

ASKED = ("split", "length", "listeners", "algorithms", "diversify")


def evaluation(request: HttpRequest, catalog: Catalog) -> HttpResponse | str:
    runs, form = jobs.about(catalog).of(evaluate), SchemaForm(Plan, {}, request.POST, ASKED, _hints)
    if plan := form.validated(Plan):
        if runs.busy().exists():
            raise InputError("An evaluation is under way. Wait until it has ended.")
        runs.delete()
        jobs.start(evaluate, catalog, catalog_id=catalog.pk, plan=plan.model_dump(mode="json"))
        return ""
    job = runs.first()
    context: dict[str, Any] = {"form": form, "job": job, "has_listens": catalog.index.listener_count}
    if job and job.state == Job.State.DONE:
        header, *rows = tables.grid(job.result)
        context |= {
            "title": tables.title(job.result),
            "header": header,
            "rows": rows,
            "notes": tables.notes(job.result),
        }
    return TemplateResponse(request, "admin/recommender/evaluation.html", context)


def table(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    if not (job := jobs.about(catalog).of(evaluate).filter(state=Job.State.DONE).first()):
        raise Http404
    return attachment(csv_text(job.result["rows"], tables.COLUMNS), "evaluation.csv")


def evaluate(catalog_id: int, plan: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from recommender.evaluating import PLOT, evaluate_catalog  # matplotlib is slow to import

    with staging(settings.EARWITNESS_HOME) as folder:
        result = evaluate_catalog(Catalog.objects.get(pk=catalog_id), Plan.model_validate(plan), folder, progress)
        plot = (folder / PLOT).read_bytes() if PLOT in result["files"] else b""
    return {**result, "plot": base64.b64encode(plot).decode()}


def _hints(location: Location) -> Mapping[str, Any]:
    match location:
        case ("algorithms", _):
            return {"title": "Algorithm", "choices": {name: name for name in ALGORITHMS}}
        case ("algorithms",):
            return {"entry": "an algorithm"}
        case ("diversify",):
            return {"entry": "a level"}
    return {}
