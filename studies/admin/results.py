"""Bundles and reports, and deleting a study with all that it collected."""

import shutil

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from common import history, jobs
from common.admin import teams
from common.admin.pages import paged
from common.errors import InputError
from common.models import Job
from studies.admin.overview import cohort_choice
from studies.export import downloads
from studies.models import Cohort, Study

REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


def data(request: HttpRequest, study: Study) -> HttpResponse | str:
    exports = jobs.about(study).of(downloads.prepare)
    if request.method != "POST":
        context = cohort_choice(request, study) | paged(request, exports, size=20)
        return TemplateResponse(request, "admin/studies/data.html", context)
    cohort = request.POST.get("cohort", "")
    if cohort not in Cohort.values or not study.participants.filter(cohort=cohort).exists():
        raise InputError("There is nothing to export, since nobody of that kind has taken part yet.")
    if not exports.filter(state=Job.State.WAITING, arguments__cohort=cohort).exists():
        jobs.start(downloads.prepare, study, study_id=study.pk, cohort=cohort)
        history.record(request.user, study, f"Exported the {cohort} cohort.")
    return ""


def bundle(request: HttpRequest, study: Study, job_id: int) -> FileResponse:
    return _download(request, study, job_id, "bundle.zip")


def report(request: HttpRequest, study: Study, job_id: int) -> FileResponse:
    return _download(request, study, job_id, "report.html")


def _download(request: HttpRequest, study: Study, job_id: int, name: str) -> FileResponse:
    job = get_object_or_404(jobs.about(study).of(downloads.prepare), pk=job_id, state=Job.State.DONE)
    file, cohort = downloads.folder_of(study.pk) / job.result["folder"] / name, job.arguments["cohort"]
    if not file.exists():
        raise Http404
    history.record(request.user, study, f"Downloaded the {file.stem} of the {cohort} cohort.")
    return FileResponse(
        file.open("rb"),
        as_attachment=file.suffix != ".html",
        filename=f"{study.slug}-{cohort}-{name}",
        headers={"Content-Security-Policy": REPORT_POLICY},
    )


def delete(request: HttpRequest, study: Study) -> HttpResponse:
    real, folder = study.participants.filter(cohort=Cohort.REAL).count(), downloads.folder_of(study.pk)
    loss = f"Its design, versions and exports go with it, as does the data of {real:,} real participants."
    response = teams.deletion(request, study, loss, must_name=bool(real) or study.state == Study.State.OPEN)
    if study.pk is None:
        shutil.rmtree(folder, ignore_errors=True)
    return response
