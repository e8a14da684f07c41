"""How each visit begins and ends, and what its end is worth to the participant."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.http import QueryDict

from common import jobs, sql
from studies.flow import sona
from studies.flow.visit import Visit
from studies.models import Cohort, Participant, Study, VisitRecord
from studies.protocol.recruitment import OUTCOMES, Recruitment, visit_outcome

MAX_UTC_OFFSET_MINUTES = 14 * 60
LOCAL_TIME = ("local_hour", "local_weekday")


@dataclass(frozen=True)
class Receipt:
    """What a page shows so that someone gets paid. Any part can be empty."""

    code: str
    link: str
    credit: bool = False
    """Whether the server reports it to SONA."""
    give_back: bool = False
    """Whether, for want of a code, they should return their Prolific submission."""
    earlier: tuple[tuple[int, str], ...] = ()
    """The number and code of each paid visit before this one."""


def begin_visit(visit: Visit) -> None:
    VisitRecord.objects.create(
        participant=visit.participant, number=len(_visits(visit.participant)) + 1, started=visit.now
    )


def _visits(participant: Participant) -> list[VisitRecord]:
    return sorted(sql.select(VisitRecord, participant_id=participant.pk), key=lambda record: record.number)


def end_visit(visit: Visit, outcome: str | None = None) -> None:
    """End the visit under way, if there is one. Without an outcome, another is to follow."""
    participant = visit.participant
    if (record := _visits(participant)[-1]).ended:
        return
    record.ended, record.outcome = visit.now, outcome or visit_outcome(record.number)
    link = visit.protocol.recruitment.credit_link(record.outcome, participant.recruiter_id)
    if link and participant.cohort == Cohort.REAL:
        record.credit = sona.DUE
        jobs.start(sona.grant, record, record_id=record.pk)
    sql.update(VisitRecord, {"id": record.pk}, ended=record.ended, outcome=record.outcome, credit=record.credit)


def ending_of(visit: Visit) -> str | None:
    """Why this participant has no step to take, now or later."""
    participant = visit.participant
    if participant.status != Participant.Status.ACTIVE:
        return participant.status
    if participant.due_until and visit.now > participant.due_until:
        return "missed"
    if visit.study.state == Study.State.CLOSED and participant.cohort == Cohort.REAL:
        return "closed"
    return None


def receipt(recruitment: Recruitment, outcome: str, recruiter_id: str) -> Receipt:
    give_back = recruitment.via == "prolific" and outcome in OUTCOMES and not recruitment.pays_for(outcome)
    code, link = recruitment.codes.get(outcome, ""), recruitment.return_link(outcome, recruiter_id)
    return Receipt(code, link, give_back=give_back)


def last_receipt(visit: Visit) -> Receipt:
    """It comes from what is stored, so there is no code before the commit, and a later withdrawal takes none away."""
    recruitment, ending = visit.protocol.recruitment, ending_of(visit)
    records = _visits(visit.participant)
    outcome, credit = ending or "", False
    if records[-1].outcome and ending != "missed":
        last = records.pop()
        outcome, credit = last.outcome, bool(last.credit)
    earlier = tuple((each.number, code) for each in records if (code := recruitment.codes.get(each.outcome)))
    return replace(receipt(recruitment, outcome, visit.participant.recruiter_id), credit=credit, earlier=earlier)


def local_time(now: datetime, form: QueryDict) -> dict[str, Any]:
    """The change to a profile that tells the recommender when, by the participant's clock, a visit began."""
    try:
        minutes = int(form.get("utc_offset", ""))
    except ValueError:
        return {}
    if abs(minutes) > MAX_UTC_OFFSET_MINUTES:
        return {}
    local = now + timedelta(minutes=minutes)
    return {"values": dict(zip(LOCAL_TIME, (local.hour, local.weekday()), strict=True))}
