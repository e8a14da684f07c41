"""Withdrawal: erasing what someone gave, wherever this installation holds it."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from common.errors import InputError
from studies.export import downloads
from studies.flow import outcomes
from studies.flow.entries import recruiter_key
from studies.flow.visit import Visit
from studies.models import Answer, Cohort, Event, Participant, StepRecord, Study, TrackList
from studies.versions import open_version


def withdraw(participant: Participant) -> None:
    """What stays is the condition, the status, the consent, and what payment and one-enrollment need."""
    now = timezone.now()
    # Stored exports go first, in case we crash, and again last, in case one was finished meanwhile.
    downloads.discard(participant.study, participant.cohort)
    with transaction.atomic():
        # This takes the row's lock, so a write under way ends before we delete, and a later one is refused.
        Participant.objects.filter(pk=participant.pk).update(
            status=Participant.Status.WITHDRAWN,
            position=0,
            profile={},
            scratch={},
            stratum="",
            fetched_audio=False,
            finished_at=None,
            due_from=None,
            due_until=None,
        )
        for model in (Answer, Event, TrackList, StepRecord):
            model.objects.filter(participant=participant).delete()
        visit = Visit(participant.study, participant, open_version(participant.version_id), now)
        outcomes.end_visit(visit, Participant.Status.WITHDRAWN)
    downloads.discard(participant.study, participant.cohort, under_way=True)


def find_participant(study: Study, name: str) -> Participant:
    """By our id or by the recruiter's, even a purged one."""
    name = name.strip()
    named = Q(code=name) | Q(recruiter_key=recruiter_key(study, name), cohort=Cohort.REAL)
    if participant := study.participants.filter(named).first():
        return participant
    raise InputError(f"Nobody in '{study.slug}' has the participant id or recruiter id '{name}'.")
