"""Bundles and reports as background jobs, kept in the data folder for download."""

import secrets
import shutil
from pathlib import Path
from typing import Any

from django.conf import settings

from common.home import staging
from common.progress import Progress
from studies.export.bundle import export
from studies.models import Study


def folder_of(study_id: int) -> Path:
    return Path(settings.EARWITNESS_HOME) / "exports" / str(study_id)


def prepare(study_id: int, cohort: str, progress: Progress) -> dict[str, Any]:
    """Writes `bundle.zip` and `report.html` into a new folder, whose name is in the result."""
    from studies.analysis.report import analyze  # slow to import, and web processes never need it

    name = secrets.token_hex(8)
    with staging(folder_of(study_id)) as work:
        result = export(Study.objects.get(pk=study_id), work / "bundle", cohort, progress)
        progress("Writing the report", 0, None)
        analyze(work / "bundle", work / "bundle" / "report")
        shutil.make_archive(str(work / "done" / "bundle"), "zip", work / "bundle")
        shutil.copy(work / "bundle" / "report" / "report.html", work / "done")
        (work / "done").rename(folder_of(study_id) / name)
    return {**result, "folder": name}
