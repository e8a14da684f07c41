"""Bundles and reports as background jobs, kept in the data folder for download."""

import secrets
import shutil
from pathlib import Path
from typing import Any

from django.conf import settings

from common import jobs
from common.home import staging
from common.models import Job
from common.progress import Progress
from studies.models import Participant, Study


def folder_of(study_id: int) -> Path:
    return Path(settings.EARWITNESS_HOME) / "exports" / str(study_id)


def prepare(study_id: int, cohort: str, progress: Progress) -> dict[str, Any]:
    """Writes `bundle.zip` and `report.html` into a new folder, which the result names.

    If someone withdraws meanwhile, their data may be in it, so it is made again.
    """
    withdrawn = Participant.objects.filter(study=study_id, cohort=cohort, status=Participant.Status.WITHDRAWN)
    name = f"{cohort}/{secrets.token_hex(8)}"
    folder = folder_of(study_id) / name
    while True:
        before = withdrawn.count()
        try:
            result = _write(Study.objects.get(pk=study_id), cohort, folder, progress)
        except Exception:  # a withdrawal takes the files away from under us
            if withdrawn.count() == before:
                raise
        else:
            if withdrawn.count() == before:
                return {**result, "folder": name}
        shutil.rmtree(folder, ignore_errors=True)


def _write(study: Study, cohort: str, folder: Path, progress: Progress) -> dict[str, Any]:
    # Slow to import, and web processes never need them.
    from studies.analysis.report import analyze
    from studies.export.bundle import export

    with staging(folder.parent) as work:
        result = export(study, work / "bundle", cohort, progress)
        progress("Writing the report", 0, None)
        analyze(work / "bundle", work / "bundle" / "report")
        shutil.make_archive(str(work / "done" / "bundle"), "zip", work / "bundle")
        shutil.copy(work / "bundle" / "report" / "report.html", work / "done")
        (work / "done").rename(folder)
    return result


def discard(study: Study, cohort: str, under_way: bool = False) -> None:
    """Delete a cohort's stored exports. With `under_way`, also those being written or left by a killed worker."""
    for folder in (folder_of(study.pk) / cohort).glob("*"):
        if under_way or not folder.name.startswith("."):
            shutil.rmtree(folder, ignore_errors=True)
    jobs.about(study).filter(state=Job.State.DONE, result__folder__startswith=f"{cohort}/").update(
        state=Job.State.FAILED, result={}, error="It was deleted because a participant withdrew. Prepare it again."
    )
