"""The lists that a researcher pays and reminds people by, and forgetting the recruiter's ids afterwards."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from common.errors import InputError
from studies.flow import outcomes, sona
from studies.flow.identity import Pass
from studies.flow.visit import Visit
from studies.models import Cohort, Participant, Study, VisitRecord
from studies.versions import open_version

Row = dict[str, Any]
PAYMENT_COLUMNS = (
    *("recruiter_id", "submission_id", "participant", "visit", "outcome", "code"),
    *("minutes", "started", "ended", "status", "odd_id", "credit"),
)
DUE_COLUMNS = ("participant", "visit", "state", "due_from", "due_until", "link")


def payment_list(study: Study, cohort: str = Cohort.REAL, only_due: bool = False) -> list[Row]:
    """A row for each visit. With `only_due`, just the latest visit of those whose next may begin now."""
    now = timezone.now()
    people = study.participants.filter(cohort=cohort)
    if only_due:
        people = people.filter(due_from__lte=now, due_until__gte=now)
    rows = []
    for participant in people.prefetch_related("visits").order_by("pk"):
        records = list(participant.visits.all())
        rows += [_payment(study, participant, record, now) for record in (records[-1:] if only_due else records)]
    return rows


def _payment(study: Study, participant: Participant, record: VisitRecord, now: datetime) -> Row:
    protocol = open_version(participant.version_id).protocol
    recruitment = protocol.recruitment
    left = _ending(study, participant, now) == "closed" or participant.has_dropped(now, protocol.lapse_minutes)
    status = "dropped" if left else participant.status
    # For someone who withdrew long after they left, the time in between was no work.
    until = record.ended if record.outcome not in ("", "withdrawn") and record.ended else participant.last_seen
    return {
        "recruiter_id": participant.recruiter_id,
        "submission_id": participant.submission_id if record.number == 1 else "",
        "participant": participant.code,
        "visit": record.number,
        "outcome": record.outcome or status,
        "code": recruitment.codes.get(record.outcome, ""),
        "minutes": round((until - record.started).total_seconds() / 60, 1),
        "started": record.started,
        "ended": record.ended,
        "status": status,
        "odd_id": bool(participant.recruiter_id) and recruitment.is_odd(participant.recruiter_id),
        "credit": record.credit,
    }


def _ending(study: Study, participant: Participant, now: datetime) -> str | None:
    return outcomes.ending_of(Visit(study, participant, open_version(participant.version_id), now))


def due_list(study: Study, cohort: str = Cohort.REAL) -> list[Row]:
    """Everyone between two visits, the most urgent first, with a link that continues the study and no more."""
    now = timezone.now()
    waiting = study.participants.filter(cohort=cohort).prefetch_related("visits").order_by("due_until", "pk")
    return [
        {
            "participant": each.code,
            "visit": len(each.visits.all()) + 1,
            "state": "waiting" if now < each.due_from else "due" if now <= each.due_until else "missed",
            "due_from": each.due_from,
            "due_until": each.due_until,
            "link": Pass(each.code, private=False).link(study),
        }
        for each in waiting.exclude(due_from=None)
        if each.due_from and each.due_until
    ]


@transaction.atomic
def purge_ids(study: Study, dry_run: bool = False, final: bool = False) -> dict[str, int]:
    """Forget the ids of all but those who can still finish, or whose SONA credit is outstanding.

    A `final` purge spares nobody, and also takes the hashes by which a returning person is known.
    """
    if final and study.state != Study.State.CLOSED:
        raise InputError(f"After a final purge, people could take part again. Close '{study.slug}' first.")
    named = study.participants.exclude(recruiter_key="") if final else study.participants.exclude(recruiter_id="")
    kept = set() if final else _unsettled(study, named)
    purged = named.exclude(pk__in=kept)
    result = {"purged": purged.count(), "kept": len(kept)}
    if dry_run:
        return result
    if final:
        study.invitations.all().delete()
        purged.update(recruiter_id="", submission_id="", recruiter_key="")
        return result
    invitations = study.invitations.all()
    if study.state != Study.State.CLOSED:  # an unused invitation can still bring someone who must be paid
        invitations = invitations.filter(recruiter_key__in=purged.values("recruiter_key"))
    invitations.update(label="")
    purged.update(recruiter_id="", submission_id="")
    return result


def _unsettled(study: Study, people: QuerySet[Participant]) -> set[int]:
    now = timezone.now()
    owed = sona.outstanding(study).filter(participant__in=people).values_list("participant", flat=True)
    return {*owed, *(each.pk for each in people if not _ending(study, each, now))}
