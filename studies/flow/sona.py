"""Granting SONA credit from the server, so that no student sees the credit token."""

from typing import Any
from xml.etree import ElementTree

from django.db.models import QuerySet

from common.progress import Progress, silent
from studies.models import Study, VisitRecord
from studies.versions import open_version

DUE, GRANTED = "due", "granted"


def grant(record_id: int, progress: Progress = silent) -> dict[str, Any]:
    """A job. What came of it is kept with the visit, where the payment list shows it."""
    record = VisitRecord.objects.select_related("participant").get(pk=record_id)
    if record.credit != GRANTED:
        recruitment = open_version(record.participant.version_id).protocol.recruitment
        record.credit = _ask(recruitment.credit_link(record.outcome, record.participant.recruiter_id))
        VisitRecord.objects.filter(pk=record_id).exclude(credit=GRANTED).update(credit=record.credit)
    return {"granted": record.credit == GRANTED}


def outstanding(study: Study) -> QuerySet[VisitRecord]:
    return VisitRecord.objects.filter(participant__study=study).exclude(credit__in=("", GRANTED))


def grant_outstanding(study: Study) -> None:
    for record in outstanding(study):
        grant(record.pk)


def _ask(link: str) -> str:
    import httpx  # slow to import, and web processes never need it

    try:
        reply = ElementTree.fromstring(httpx.get(link, timeout=20).raise_for_status().content)
    except httpx.HTTPStatusError as error:
        return f"SONA answered {error.response.status_code}"
    except httpx.HTTPError:
        return "SONA could not be reached"
    except ElementTree.ParseError:
        return "SONA's reply was not XML"
    if reply.findtext(".//{*}Result/{*}credit_status") == "G":
        return GRANTED
    reasons = (text for errors in reply.iterfind(".//{*}Errors") for text in errors.itertext())
    return f"SONA refused: {' '.join(' '.join(reasons).split()) or 'no reason given'}"[:200]
