"""Who launched, changed, exported or deleted what. Entries outlast the thing that they are about."""

from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model, QuerySet


def record(user: Any, subject: Model, message: str, action: int = CHANGE) -> None:
    """The whole team reads the message, so it holds no recruiter id and no completion code."""
    LogEntry.objects.log_actions(user.pk, [subject], action, message)


def about(subject: Model) -> QuerySet[LogEntry]:
    entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(subject), object_id=subject.pk)
    return entries.select_related("user").order_by("-pk")
