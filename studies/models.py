import secrets
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.urls import reverse

from common import sql
from common.models import Shared
from recommender.models import Catalog

_LETTERS = "bcdfghjkmnpqrstvwxz23456789"  # no look-alikes, and no vowels to spell words with


def random_code() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(12))


def participant_code() -> str:
    return "p" + random_code()


def random_seed() -> int:
    return secrets.randbits(48)


@lru_cache(maxsize=1024)
def _path(code: str) -> str:
    return reverse("studies:page", args=[code])


class Cohort(models.TextChoices):
    REAL = "real"
    PILOT = "pilot"
    SIMULATED = "simulated"


class Study(Shared):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"  # nobody new comes in, and those under way can finish
        CLOSED = "closed"  # no more answers are taken

    slug = models.CharField(unique=True)
    source = models.TextField("study file")
    catalog = models.ForeignKey(
        Catalog, models.PROTECT, null=True, related_name="+", help_text="The draft's. The study's team may hear it."
    )
    state = models.CharField(choices=State, default=State.DRAFT)
    code = models.CharField(unique=True, default=random_code, editable=False)
    live_version = models.ForeignKey("Version", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.slug

    @property
    def path(self) -> str:
        return _path(self.code)

    @property
    def link(self) -> str:
        return settings.EARWITNESS_URL + self.path


class Version(models.Model):
    """What ran. It never changes."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    source = models.TextField(help_text="The study file as it was written.")
    frozen = models.TextField(help_text="The protocol with its instruments, as JSON text: jsonb loses key order.")
    catalog = models.ForeignKey(Catalog, models.PROTECT, null=True, related_name="+")
    index_name = models.CharField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return str(self.number)


class Participant(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        FINISHED = "finished"
        SCREENED_OUT = "screened_out"
        WITHDRAWN = "withdrawn"

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants", db_index=False)
    version = models.ForeignKey(Version, models.RESTRICT, related_name="participants")
    code = models.CharField("id", unique=True, default=participant_code)
    ticket = models.CharField(help_text="Names the consent form, so that a repeat enrolls nobody.")
    cohort = models.CharField(choices=Cohort)
    status = models.CharField(choices=Status, default=Status.ACTIVE)
    seed = models.BigIntegerField(default=random_seed)
    language = models.CharField(default="en")

    recruiter_id = models.CharField(blank=True, help_text="For payment only. It can be purged.")
    submission_id = models.CharField(blank=True, help_text="Prolific's. It is purged likewise.")
    recruiter_key = models.CharField(
        blank=True, help_text="A keyed hash of the id or invitation, which outlasts a purge."
    )

    position = models.PositiveIntegerField(default=0, help_text="In the timeline.")
    turn = models.PositiveIntegerField(default=0, help_text="Counts accepted forms. Each form names its turn.")
    scratch = models.JSONField(default=dict, help_text="What the current step remembers between its turns.")
    profile = models.JSONField(default=dict)
    fetched_audio = models.BooleanField(default=False, help_text="Whether the server ever sent them a track.")
    flags = models.JSONField(null=True, help_text="The quality flags raised, noted for the dashboard after the end.")

    cell = models.TextField(blank=True, help_text="The between levels as one label. Empty until assigned.")
    stratum = models.CharField(blank=True, help_text="The answer within which they were balanced.")
    levels = models.JSONField(default=dict, help_text="The level of each between factor.")
    order_number = models.PositiveSmallIntegerField(default=0, help_text="The row of the Latin square.")
    trials = models.JSONField(default=list, help_text="The within levels of each trial.")

    consented_at = models.DateTimeField()
    step_started = models.DateTimeField()
    last_seen = models.DateTimeField()
    finished_at = models.DateTimeField(null=True, blank=True)
    due_from = models.DateTimeField(null=True, blank=True, help_text="Set only while they are between two visits.")
    due_until = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "ticket"], name="one_participant_per_ticket"),
            models.UniqueConstraint(
                fields=["study", "cohort", "recruiter_key"],
                condition=~models.Q(recruiter_key=""),
                name="one_enrollment_per_person",
            ),
        ]
        indexes = [models.Index(fields=["study", "cohort", "status", "cell", "order_number"])]

    def __str__(self) -> str:
        return self.code

    def levels_in(self, trial: int) -> dict[str, Any]:
        return {**self.levels, **(self.trials[trial - 1] if trial else {})}

    @classmethod
    def under_way(cls, now: datetime, lapse_minutes: int) -> models.Q:
        """Those who were active recently, or whose next visit is still to come."""
        recent = models.Q(due_until=None, last_seen__gte=now - timedelta(minutes=lapse_minutes))
        return models.Q(status=cls.Status.ACTIVE) & (recent | models.Q(due_until__gte=now))

    def has_dropped(self, now: datetime, lapse_minutes: int) -> bool:
        """Whether they are active in name only: `under_way` leaves them out."""
        expected_until = self.due_until or self.last_seen + timedelta(minutes=lapse_minutes)
        return self.status == self.Status.ACTIVE and now > expected_until

    def may_store(self) -> bool:
        """False if they have withdrawn. Otherwise a withdrawal waits for the end of this transaction."""
        return any(
            status != self.Status.WITHDRAWN for (status,) in sql.values(Participant, ["status"], True, id=self.pk)
        )


class Invitation(models.Model):
    """A link with which one person can enroll."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="invitations")
    token = models.CharField(unique=True, default=random_code)
    label = models.CharField(blank=True, help_text="Whose it is. It becomes their recruiter id.")
    recruiter_key = models.CharField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "recruiter_key"], name="one_invitation_per_person")]

    def __str__(self) -> str:
        return f"Invitation {self.pk}"

    @property
    def link(self) -> str:
        return f"{self.study.link}?invitation={self.token}"


class VisitRecord(models.Model):
    """One sitting, which is what gets paid. It outlasts a withdrawal."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="visits", db_index=False)
    number = models.PositiveSmallIntegerField()
    started = models.DateTimeField()
    ended = models.DateTimeField(null=True)
    outcome = models.CharField(blank=True, help_text="Empty until it has ended.")
    credit = models.CharField(blank=True, help_text="'due', 'granted', or why SONA did not grant it.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["participant", "number"], name="one_visit_per_number")]

    def __str__(self) -> str:
        return f"Visit {self.number}"


class StepRecord(models.Model):
    """A step that was sent."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="steps", db_index=False)
    position = models.PositiveIntegerField()
    started = models.DateTimeField()
    sent = models.DateTimeField()
    data = models.JSONField(default=dict, help_text="Values for the step's own columns, and notes for the export.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "position"], name="a_step_is_sent_once")]

    def __str__(self) -> str:
        return f"Step {self.position + 1}"


class TrackList(models.Model):
    """The tracks shown at one moment, or the reason that there were none. It is stored before it is shown."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="lists", db_index=False)
    position = models.PositiveIntegerField()
    side = models.PositiveSmallIntegerField(default=0)
    revision = models.PositiveIntegerField(default=0)
    change = models.CharField(blank=True, help_text="What the participant did to get this revision.")
    levels = models.JSONField()
    settings = models.JSONField()
    profile = models.JSONField()
    seed = models.BigIntegerField()
    engine_version = models.PositiveSmallIntegerField()
    tracks = models.JSONField(default=list, help_text="For each, its track_id and score.")
    metrics = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    compute_ms = models.FloatField()
    created = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "position", "side", "revision"], name="a_list_is_made_once")
        ]

    def __str__(self) -> str:
        return f"List at step {self.position + 1}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        """A list that was being made while its participant withdrew is not kept."""
        with transaction.atomic():
            if self.participant.may_store():
                super().save(*args, **kwargs)

    @property
    def track_ids(self) -> list[str]:
        return [track["track_id"] for track in self.tracks]


class Answer(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="answers", db_index=False)
    position = models.PositiveIntegerField()
    item = models.CharField()
    track_id = models.TextField(blank=True)
    place = models.PositiveSmallIntegerField(help_text="On its page, counted from 1.")
    status = models.CharField()
    value = models.JSONField(null=True)
    time = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "position", "item", "track_id"], name="one_answer_per_item")
        ]

    def __str__(self) -> str:
        return self.item


class Event(models.Model):
    """Something that happened in the browser. Rows are only ever added."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="events", db_index=False)
    page_load = models.CharField()
    number = models.PositiveIntegerField()
    position = models.PositiveIntegerField()
    type = models.CharField()
    row = models.PositiveIntegerField(null=True, help_text="The track, as a row of the version's index.")
    media_time = models.FloatField(null=True)
    played = models.FloatField(default=0)
    detail = models.CharField(blank=True)
    client_time = models.FloatField(help_text="Unix time by the device's clock.")
    server_time = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "page_load", "number"], name="an_event_counts_once")
        ]
        indexes = [
            models.Index(fields=["participant", "row"], condition=models.Q(type="error"), name="playback_errors")
        ]

    def __str__(self) -> str:
        return self.type
