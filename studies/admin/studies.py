from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, Q, QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from common import jobs
from common.admin import SharedAdmin
from common.documents import read_text
from common.errors import InputError
from common.models import Job
from studies import demo, versions
from studies.admin.forms import StudyForm
from studies.export import downloads
from studies.models import Cohort, Participant, Study

STATE_AFTER = {"pause": Study.State.PAUSED, "resume": Study.State.OPEN, "close": Study.State.CLOSED}
REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


@admin.register(Study)
class StudyAdmin(SharedAdmin):
    form = StudyForm
    list_display = ["slug", "state", "live_version", "finished", "created"]
    fieldsets = [
        (None, {"fields": ["source"]}),
        ("Sharing", {"fields": ["owner"], "classes": ["collapse"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Study]:
        done = Q(participants__cohort=Cohort.REAL, participants__status=Participant.Status.FINISHED)
        return super().get_queryset(request).annotate(finished=Count("participants", filter=done))

    def finished(self, study: Any) -> int:
        return int(study.finished)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"source": read_text(demo.EXAMPLES / "diversity.yaml")}

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, *args, **kwargs)  # a new class for each request
        form.user = request.user
        return form

    def save_model(self, request: HttpRequest, obj: Study, form: Any, change: bool) -> None:
        if not change:
            obj.owner_id = request.user.pk
        obj.save(update_fields=["slug", "source"] if change else None)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if study := context["original"]:
            counts = study.participants.values("cohort", "status").annotate(count=Count("pk"))
            context.update(
                counts=counts.order_by("cohort", "status"), jobs=jobs.about(study)[:10], cohorts=Cohort.values
            )
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/act/", view(require_POST(self.act)), name="study_act"),
            path("<int:pk>/exports/<int:job_id>/<name>", view(self.download), name="study_download"),
            *super().get_urls(),
        ]

    def act(self, request: HttpRequest, pk: int) -> HttpResponse:
        study = get_object_or_404(self.get_queryset(request), pk=pk)
        try:
            done = _act(study, request.POST.get("action", ""), request.POST.get("cohort", ""))
        except InputError as error:
            messages.error(request, str(error))
        else:
            self.log_change(request, study, done)
            messages.success(request, done)
        return redirect("admin:studies_study_change", pk)

    def download(self, request: HttpRequest, pk: int, job_id: int, name: str) -> FileResponse:
        study = get_object_or_404(self.get_queryset(request), pk=pk)
        job = get_object_or_404(jobs.about(study), pk=job_id, state=Job.State.DONE)
        file = downloads.folder_of(study.pk) / job.result["folder"] / name
        if name not in ("bundle.zip", "report.html") or not file.exists():
            raise Http404
        return FileResponse(
            file.open("rb"),
            as_attachment=name != "report.html",
            filename=f"{study.slug}-{job.arguments['cohort']}-{name}",
            headers={"Content-Security-Policy": REPORT_POLICY},
        )


def _act(study: Study, action: str, cohort: str) -> str:
    if action == "launch":
        return f"Version {versions.launch(study)} is open."
    if action in STATE_AFTER and study.live_version_id:
        study.state = STATE_AFTER[action]
        study.save(update_fields=["state"])
        return f"The study is {study.state}."
    if action == "export" and cohort in Cohort.values:
        jobs.start(downloads.prepare, study, study_id=study.pk, cohort=cohort)
        return f"Preparing the bundle and the report of the {cohort} cohort."
    raise InputError("That is not possible for this study now.")
