"""What the admin's buttons do in the background. The imports inside are too slow for a web process's start."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from common.progress import Progress
from recommender.engine.index import Index, open_index
from recommender.models import index_folder
from studies.models import Cohort, Participant, Study
from studies.protocol import quality, reading
from studies.protocol.schema import Protocol

Result = dict[str, Any]


def _index(name: str) -> Index | None:
    return open_index(index_folder() / name) if name else None


def check(frozen: str, index_name: str, stamp: str, progress: Progress) -> Result:
    from studies.simulation import checking

    return checking.check(reading.thaw(frozen), _index(index_name), progress)


def power(frozen: str, index_name: str, stamp: str, effect: float, progress: Progress) -> Result:
    from studies.simulation import power

    return power.power(reading.thaw(frozen), _index(index_name), effect, progress)


def send_bots(study_id: int, until: int, effect: float, progress: Progress) -> Result:
    """It counts up to a total, so that a second try does not send them all again."""
    from studies.simulation.bots import simulate

    study = Study.objects.get(pk=study_id)
    missing = until - study.participants.filter(cohort=Cohort.SIMULATED).count()
    return simulate(study, max(missing, 0), effect=effect, progress=progress)


def flags_of(protocol: Protocol) -> dict[str, str]:
    """What each means. Exclusions are left out, since a rule may rest on an outcome."""
    return {column.name: column.label for column in quality.columns(protocol) if column.role == "flag"}


def unflagged(study_id: int) -> QuerySet[Participant]:
    return Participant.objects.filter(study=study_id, status=Participant.Status.FINISHED, flags__isnull=True)


def note_flags(study_id: int, progress: Progress) -> Result:
    """Flags take a person's every answer and event, which the dashboard has no time to read."""
    from studies.export.records import records
    from studies.export.rows import rows

    for record in records(unflagged(study_id)):
        [cells] = dict(rows(record, timezone.now(), closed=False))["participants"]
        raised = [name for name in flags_of(record.plan.protocol) if cells.get(name)]
        unflagged(study_id).filter(pk=record.participant.pk).update(flags=raised)
    return {}
