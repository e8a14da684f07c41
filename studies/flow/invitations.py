"""Single-use links. Sending them to people is up to the researcher."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from django.db import transaction

from common.errors import InputError
from common.tables import Layout, Naming, open_as
from studies import versions
from studies.flow.entries import clean_id, recruiter_key
from studies.models import Cohort, Invitation, Study, random_code

MAX_AT_ONCE = 10_000
COLUMNS = ("label", "link", "status")
LABELS = Layout({"label": ("email", "e_mail", "email_address", "mail", "recruiter_id", "id", "name")}, [["label"]])


def read_labels(path: Path, columns: str = "") -> list[str]:
    table = open_as(path, [LABELS], Naming.parse(columns))
    return list(islice(table.column(table.fields["label"]), MAX_AT_ONCE + 1))


@transaction.atomic
def invite(study: Study, labels: Sequence[str] = (), count: int = 0) -> list[Invitation]:
    """One invitation for each label, and `count` without one. A label that has its invitation keeps it."""
    if len(labels) + count > MAX_AT_ONCE:
        raise InputError(f"That is more than the limit of {MAX_AT_ONCE:,} invitations at once.")
    if odd := [label for label in labels if not clean_id(label)]:
        raise InputError(f"{odd[0]!r} cannot be a label. Use up to 100 characters, and none of {{ }} % < > [ ].")
    wanted: dict[str, str] = {}
    for label in map(clean_id, labels):
        wanted.setdefault(recruiter_key(study, label), label)
    wanted |= {recruiter_key(study, random_code()): "" for _ in range(count)}
    versions.lock(study.pk)
    known = {each.recruiter_key: each for each in study.invitations.all()}
    new = [Invitation(study=study, label=label, recruiter_key=key) for key, label in wanted.items() if key not in known]
    known |= {each.recruiter_key: each for each in Invitation.objects.bulk_create(new)}
    return [known[key] for key in wanted]


def rows(study: Study, invitations: Sequence[Invitation]) -> list[dict[str, str]]:
    statuses = dict(study.participants.filter(cohort=Cohort.REAL).values_list("recruiter_key", "status"))
    return [
        {"label": each.label, "link": each.link, "status": statuses.get(each.recruiter_key, "unused")}
        for each in invitations
    ]
