from collections.abc import Callable
from typing import Any, Self

from django.conf import settings
from django.contrib.contenttypes.fields import GenericRelation
from django.contrib.contenttypes.models import ContentType
from django.db import models


class Role(models.IntegerChoices):
    """Each role can do all that the one before it can."""

    ANALYST = 1
    EDITOR = 2
    OWNER = 3


class Member(models.Model):
    """A place in the team of something `Shared`. Until someone takes it, it is an invitation."""

    content_type = models.ForeignKey(ContentType, models.CASCADE, db_index=False)
    object_id = models.BigIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    role = models.PositiveSmallIntegerField(choices=Role)
    token = models.CharField(blank=True, help_text="Of the invitation's link, until it is used.")
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["content_type", "object_id", "user"], name="one_role_each")]

    def __str__(self) -> str:
        return f"{self.user or 'Invited'} as {self.get_role_display().lower()}"

    @property
    def shared(self) -> Any:
        return self.content_type.get_object_for_this_type(pk=self.object_id)


class Shared(models.Model):
    """Something that only its owner, its team and administrators can see."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="owned_%(class)s"
    )
    members = GenericRelation(Member)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    @classmethod
    def visible_to(cls, user: Any, role: Role = Role.ANALYST) -> models.QuerySet[Self]:
        """Those in which the user has at least this role."""
        everything = cls._default_manager.all()
        if user.is_superuser:
            return everything
        places = Member.objects.filter(content_type=ContentType.objects.get_for_model(cls), user=user, role__gte=role)
        return everything.filter(models.Q(owner=user) | models.Q(pk__in=places.values("object_id")))

    def role_of(self, user: Any) -> Role | None:
        if user.is_superuser or self.owner_id == user.pk:
            return Role.OWNER
        member = self.members.filter(user=user).first()
        return Role(member.role) if member else None

    def share(self, user: Any, role: Role = Role.ANALYST) -> None:
        self.members.update_or_create(user=user, defaults={"role": role})


class Jobs(models.QuerySet["Job"]):
    def of(self, function: Callable[..., Any]) -> Self:
        return self.filter(function=f"{function.__module__}.{function.__name__}")

    def busy(self) -> Self:
        return self.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])


class Job(models.Model):
    """Background work. The row is the record; a broker's message only says that it is worth a look."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    function = models.CharField()
    arguments = models.JSONField(default=dict)
    subject = models.CharField(db_index=True, help_text="What it is about, as 'model:id'.")
    state = models.CharField(choices=State, default=State.WAITING)
    tries = models.PositiveSmallIntegerField(default=0)
    progress = models.JSONField(default=dict)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
    heartbeat = models.DateTimeField(auto_now_add=True)

    objects = Jobs.as_manager()

    def __str__(self) -> str:
        return f"Job {self.pk}"
