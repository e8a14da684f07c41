"""What the researchers' API sends and accepts."""

from django.conf import settings
from django.urls import reverse
from rest_framework import serializers

from common.models import Job
from studies.models import Cohort, Participant, Study


class StudySerializer(serializers.ModelSerializer):
    version = serializers.IntegerField(source="live_version.number", allow_null=True, read_only=True)
    link = serializers.URLField(read_only=True)

    class Meta:
        model = Study
        fields = ["slug", "state", "version", "link", "created"]


class CountSerializer(serializers.Serializer):
    cohort = serializers.ChoiceField(Cohort.choices)
    version = serializers.IntegerField(source="version__number")
    condition = serializers.CharField(source="cell", help_text="The between levels. Empty until they are assigned.")
    status = serializers.ChoiceField(Participant.Status.choices)
    participants = serializers.IntegerField()


class ProgressSerializer(serializers.Serializer):
    wanted = serializers.IntegerField(allow_null=True, help_text="Finished participants wanted by the live version.")
    finished = serializers.IntegerField(help_text="Of the real cohort.")
    counts = CountSerializer(many=True)


class ExportSerializer(serializers.ModelSerializer):
    cohort = serializers.ChoiceField(Cohort.choices, source="arguments.cohort", default=Cohort.REAL.value)
    bundle = serializers.SerializerMethodField(help_text="Where to download it, once it is complete.")

    class Meta:
        model = Job
        fields = ["id", "cohort", "state", "error", "created", "bundle"]
        read_only_fields = ["state", "error"]

    def get_bundle(self, job: Job) -> str | None:
        if job.state != Job.State.DONE:
            return None
        return settings.EARWITNESS_URL + reverse("api_bundle", args=[self.context["view"].kwargs["slug"], job.pk])
