from django.contrib import admin

from common.admin import ScopedAdmin, VisibleChoices
from studies.models import Answer, Participant


class Answers(admin.TabularInline):
    model = Answer
    fields = ["item", "track_id", "status", "value", "time"]
    ordering = ["pk"]

    def has_view_permission(self, *args: object, **kwargs: object) -> bool:
        return True  # the participant's page has been scoped


@admin.register(Participant)
class ParticipantAdmin(ScopedAdmin):
    shared_through = "study"
    list_display = ["code", "study", "cohort", "status", "condition", "step", "consented_at"]
    list_filter = [("study", VisibleChoices), "cohort", "status"]
    search_fields = ["code"]
    fields = [
        "code",
        "study",
        "version",
        "cohort",
        "status",
        "condition",
        "step",
        "consented_at",
        "last_seen",
        "finished_at",
    ]
    inlines = [Answers]

    def condition(self, participant: Participant) -> str:
        return participant.cell or "not assigned yet"

    def step(self, participant: Participant) -> int:
        return participant.position + 1
