from typing import Any, Self

from django.conf import settings
from django.db import models


class Shared(models.Model):
    """Something that only its owner, those it is shared with, and administrators can see."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="owned_%(class)s"
    )
    shared_with = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="shared_%(class)s")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    @classmethod
    def visible_to(cls, user: Any) -> models.QuerySet[Self]:
        everything = cls._default_manager.all()
        if user.is_superuser:
            return everything
        shared = everything.filter(shared_with=user).values("pk")
        return everything.filter(models.Q(owner=user) | models.Q(pk__in=shared))

    def is_owned_by(self, user: Any) -> bool:
        return bool(user.is_superuser or self.owner_id == user.pk)


class Job(models.Model):
    """Background work. The row is the record; a broker's message only says that it is worth a look."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    function = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    subject = models.CharField(max_length=100, db_index=True, help_text="What it is about, as 'model:id'.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    tries = models.PositiveSmallIntegerField(default=0)
    progress = models.JSONField(default=dict)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
    heartbeat = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Job {self.pk}"
