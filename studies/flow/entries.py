"""What a link says about the person who opens it."""

import re
from dataclasses import asdict, dataclass, replace
from typing import Self

from django.core import signing
from django.http import QueryDict
from django.utils.crypto import salted_hmac

from studies import versions
from studies.models import Cohort, Study
from studies.protocol.recruitment import Recruitment


class Refused(Exception):
    """Nobody can come in this way now. The argument names the ending to show."""


@dataclass(frozen=True)
class Entry:
    """How someone comes in. Pilots, bots and those whom Prolific vouched for carry this in their link, signed."""

    cohort: str = Cohort.REAL
    version_id: int | None = None
    """By default the live one."""
    seed: int | None = None
    recruiter_id: str = ""
    recruiter_key: str = ""
    submission_id: str = ""

    def sign(self, study: Study) -> str:
        return signing.dumps(asdict(self), salt=f"entry:{study.code}")

    def with_id(self, study: Study, recruiter_id: str, submission_id: str = "") -> Self:
        if not (cleaned := clean_id(recruiter_id)):
            return self
        key = recruiter_key(study, cleaned)
        return replace(self, recruiter_id=cleaned, recruiter_key=key, submission_id=clean_id(submission_id))


def clean_id(text: str) -> str:
    """The id, or nothing for what cannot be one, such as a placeholder that the recruiter did not fill in."""
    text = text.strip()
    usable = text.isprintable() and re.fullmatch(r"[^{}%<>\[\]\ufffd]{1,100}", text) and text.upper() != "XXXX"
    return text if usable else ""


def recruiter_key(study: Study, recruiter_id: str) -> str:
    return salted_hmac(f"recruiter:{study.code}", recruiter_id.casefold(), algorithm="sha256").hexdigest()


def signed_entry(study: Study, query: QueryDict) -> Entry:
    if "entry" not in query:
        return Entry()
    try:
        return Entry(**signing.loads(query.get("entry", ""), salt=f"entry:{study.code}"))
    except signing.BadSignature:
        raise Refused("broken_link") from None


def identified(study: Study, entry: Entry, recruitment: Recruitment, query: QueryDict) -> Entry:
    """The entry with whoever the link names, if it names anyone in a way that this study accepts."""
    if entry.recruiter_key:
        return entry
    if "invitation" in query:
        invitation = study.invitations.filter(token=clean_id(query.get("invitation", ""))).first()
        if invitation is None:
            raise Refused("broken_link")
        return replace(entry, recruiter_id=invitation.label, recruiter_key=invitation.recruiter_key)
    if recruitment.parameter is None or (recruitment.signed and entry.cohort == Cohort.REAL):
        return entry
    return entry.with_id(study, query.get(recruitment.parameter, ""), query.get("SESSION_ID", ""))


def must_type_id(entry: Entry, recruitment: Recruitment) -> bool:
    """Whether to ask for the id that the link lacks. Raises `Refused` where only the right link will do."""
    if entry.recruiter_key or entry.cohort != Cohort.REAL:
        return False
    if recruitment.signed or recruitment.via in ("invitation", "sona"):
        raise Refused("needs_link")
    return recruitment.parameter is not None


def pilot_link(study: Study) -> str:
    """A link to the draft as it is now. Each time that it is opened, it begins a run in the pilot cohort."""
    return f"{study.link}?entry={Entry(Cohort.PILOT, versions.freeze(study).pk).sign(study)}"
