"""Who may come in, and enrolling them when they consent."""

from dataclasses import asdict, dataclass
from datetime import datetime

from django.core import signing
from django.db import transaction

from studies import versions
from studies.flow import advancing, assignment
from studies.flow.visit import Done, Visit
from studies.models import Cohort, Participant, Study, random_seed


@dataclass(frozen=True)
class Entry:
    """How someone comes in. Pilots and bots carry this in their link, signed."""

    cohort: str
    version_id: int | None
    seed: int | None = None

    def sign(self, study: Study) -> str:
        return signing.dumps(asdict(self), salt=f"entry:{study.code}")


class Refused(Exception):
    """Nobody can come in this way now. The argument names the ending to show."""


def entry_for(study: Study, token: str) -> Entry:
    if not token:
        return Entry(Cohort.REAL, study.live_version_id)
    try:
        return Entry(**signing.loads(token, salt=f"entry:{study.code}"))
    except signing.BadSignature:
        raise Refused("broken_link") from None


def admit(study: Study, entry: Entry, now: datetime) -> versions.Plan:
    """The version that a newcomer would get. Raises `Refused`."""
    if entry.version_id is None:
        raise Refused("not_open")
    plan = versions.open_version(entry.version_id)
    if entry.cohort == Cohort.REAL:
        if study.state != Study.State.OPEN:
            raise Refused("closed" if study.state == Study.State.CLOSED else "not_open")
        if assignment.holding_places(study.pk, entry.cohort, plan.protocol, now).count() >= plan.protocol.participants:
            raise Refused("full")
    return plan


@transaction.atomic
def enroll(study: Study, entry: Entry, ticket: str, now: datetime) -> Participant:
    """Sending the same consent form again gives the same participant."""
    versions.lock(study.pk)
    if earlier := study.participants.filter(ticket=ticket).first():
        return earlier
    plan = admit(study, entry, now)
    participant = study.participants.create(
        version_id=plan.version_id,
        ticket=ticket,
        cohort=entry.cohort,
        seed=random_seed() if entry.seed is None else entry.seed,
        consented_at=now,
        step_started=now,
        last_seen=now,
    )
    advancing.commit(Visit(study, participant, plan, now), Done())
    return participant
