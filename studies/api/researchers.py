"""Studies, progress and exports, for a researcher with a token. They see what they see in the admin."""

from typing import Any

from django.db.models import Count, QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_view
from rest_framework import exceptions, mixins, status, viewsets
from rest_framework.authentication import TokenAuthentication
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response

from common import history, jobs
from common.models import Job
from studies.api.serializers import ExportSerializer, ProgressSerializer, StudySerializer
from studies.export import downloads
from studies.models import Cohort, Participant, Study
from studies.versions import open_version

REFUSALS = {
    400: OpenApiResponse(description="The request is malformed. The body says how."),
    401: OpenApiResponse(description="The token is missing or not valid."),
    404: OpenApiResponse(description="It does not exist, or is not shared with you."),
}


def replies(success: Any, code: Any = 200) -> Any:
    return extend_schema(responses={code: success, **REFUSALS})


class Readable(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    authentication_classes = [TokenAuthentication]
    permission_classes = [IsAdminUser]  # is_staff, which every researcher is


@extend_schema_view(list=replies(StudySerializer(many=True)), retrieve=replies(StudySerializer))
class Studies(Readable):
    """The studies that are yours or shared with you."""

    serializer_class = StudySerializer
    queryset = Study.objects.none()
    lookup_field = "slug"

    def get_queryset(self) -> QuerySet[Study]:
        return Study.visible_to(self.request.user).select_related("live_version").order_by("slug")

    @replies(ProgressSerializer)
    def progress(self, request: Request, slug: str) -> Response:
        """Participants by cohort, version, condition and status."""
        study = self.get_object()
        keys = ("cohort", "version__number", "cell", "status")
        progress = {
            "wanted": open_version(study.live_version_id).protocol.participants if study.live_version_id else None,
            "finished": study.participants.filter(cohort=Cohort.REAL, status=Participant.Status.FINISHED).count(),
            "counts": study.participants.values(*keys).annotate(participants=Count("pk")).order_by(*keys),
        }
        return Response(ProgressSerializer(progress).data)


@extend_schema_view(list=replies(ExportSerializer(many=True)), retrieve=replies(ExportSerializer))
class Exports(Readable):
    """A study's bundles, newest first."""

    serializer_class = ExportSerializer
    queryset = Job.objects.none()

    def study(self) -> Study:
        return get_object_or_404(Study.visible_to(self.request.user), slug=self.kwargs["slug"])

    def get_queryset(self) -> QuerySet[Job]:
        return jobs.about(self.study()).of(downloads.prepare)

    @replies(ExportSerializer, 202)
    def create(self, request: Request, slug: str) -> Response:
        """Start on a fresh bundle with its report. One that is still waiting for the worker serves as well."""
        study, wish = self.study(), self.get_serializer(data=request.data)
        wish.is_valid(raise_exception=True)
        cohort = wish.validated_data["arguments"]["cohort"]
        waiting = self.get_queryset().filter(state=Job.State.WAITING, arguments__cohort=cohort).first()
        job = waiting or jobs.start(downloads.prepare, study, study_id=study.pk, cohort=cohort)
        history.record(request.user, study, f"Exported the {cohort} cohort through the API.")
        return Response(self.get_serializer(job).data, status.HTTP_202_ACCEPTED)

    @replies(bytes, (200, "application/zip"))
    def bundle(self, request: Request, slug: str, pk: int) -> Any:
        """The bundle, with the report in its folder `report`."""
        job = self.get_object()
        if job.state != Job.State.DONE:
            raise exceptions.NotFound(f"This export is {job.state}, so there is nothing to download.")
        study, cohort = self.study(), job.arguments["cohort"]
        file = downloads.folder_of(study.pk) / job.result["folder"] / "bundle.zip"
        if not file.exists():
            raise exceptions.NotFound("This export has been deleted. Start another.")
        history.record(request.user, study, f"Downloaded the {cohort} cohort's bundle through the API.")
        return FileResponse(file.open("rb"), as_attachment=True, filename=f"{slug}-{cohort}.zip")
