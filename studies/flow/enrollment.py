"""Who may come in, and enrolling them when they consent."""

import hashlib
from datetime import datetime
from typing import Any

from django.db import transaction

from studies import versions
from studies.flow import advancing, assignment
from studies.flow.entries import Entry, Refused
from studies.flow.visit import Done, Visit
from studies.models import Cohort, Participant, Study, random_seed


def returning(study: Study, entry: Entry) -> Participant | None:
    """The enrollment that this person already has."""
    if not entry.recruiter_key:
        return None
    participant = study.participants.filter(cohort=entry.cohort, recruiter_key=entry.recruiter_key).first()
    if participant and participant.status == Participant.Status.ACTIVE and not participant.recruiter_id:
        # Their id was purged while they were away, and they may yet have to be paid.
        study.participants.filter(pk=participant.pk).update(recruiter_id=entry.recruiter_id)
    return participant


def admit(study: Study, entry: Entry, plan: versions.Plan, now: datetime) -> None:
    """Raises `Refused` unless there is a place for a newcomer."""
    if entry.cohort != Cohort.REAL:
        return
    if study.state != Study.State.OPEN:
        raise Refused("closed" if study.state == Study.State.CLOSED else "not_open")
    if assignment.holding_places(study.pk, entry.cohort, plan.protocol, now).count() >= plan.protocol.participants:
        raise Refused("full")


@transaction.atomic
def enroll(
    study: Study, entry: Entry, plan: versions.Plan, ticket: str, now: datetime, profile: dict[str, Any]
) -> tuple[Participant, bool]:
    """The person's one enrollment, and whether it was this consent form that made it, now or when first sent."""
    if entry.recruiter_key:  # the same form with another id is another person's
        ticket = hashlib.blake2b(f"{ticket} {entry.recruiter_key}".encode(), digest_size=16).hexdigest()
    versions.lock(study.pk)
    if earlier := returning(study, entry) or study.participants.filter(ticket=ticket).first():
        return earlier, earlier.ticket == ticket
    admit(study, entry, plan, now)
    participant = study.participants.create(
        version_id=plan.version_id,
        language=plan.language,
        ticket=ticket,
        cohort=entry.cohort,
        seed=random_seed() if entry.seed is None else entry.seed,
        recruiter_id=entry.recruiter_id,
        recruiter_key=entry.recruiter_key,
        submission_id=entry.submission_id,
        consented_at=now,
        step_started=now,
        last_seen=now,
    )
    advancing.commit(Visit(study, participant, plan, now), Done(profile=profile))
    return participant, True
