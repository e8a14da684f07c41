"""Writing the bundle, from one consistent read. It appears in its folder only when it is complete."""

import json
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.db.models import Count
from django.utils import timezone

from common.codebook import Column
from common.database import snapshot
from common.errors import InputError
from common.home import staging
from common.progress import Progress, silent
from common.spreadsheet import write_rows
from studies.export import describe
from studies.export.records import records
from studies.export.rows import Row, rows
from studies.models import Cohort, Study
from studies.protocol.columns import FIXED
from studies.versions import open_version

COHORT = Column("cohort", "These rows are not from real participants.", role="design", component="SC")


def export(study: Study, out: Path, cohort: str = Cohort.REAL, progress: Progress = silent) -> dict[str, Any]:
    if out.exists() and not (out / "datapackage.json").exists():
        for name in (*(f"{table}.csv" for table in (*FIXED, "codebook")), "versions"):
            if (out / name).exists():
                raise InputError(f"{out / name} is not from a bundle, and would be overwritten. Choose another folder.")
    with staging(out) as folder:
        with snapshot():
            result = _write(study, folder, cohort, progress)
        # The data package goes first and comes last, so a folder that has one holds a whole bundle.
        (out / "datapackage.json").unlink(missing_ok=True)
        shutil.rmtree(out / "versions", ignore_errors=True)
        for path in sorted(folder.iterdir(), key=lambda path: path.name == "datapackage.json"):
            path.replace(out / path.name)
    return result


def _write(study: Study, folder: Path, cohort: str, progress: Progress) -> dict[str, Any]:
    now = timezone.now()
    cohorts = dict(study.participants.values_list("cohort").annotate(Count("pk")))
    participants = study.participants.filter(cohort=cohort)
    versions = list(study.versions.filter(pk__in=participants.values("version")).order_by("number"))
    versions = versions or list(study.versions.order_by("-number")[:1])
    if not versions:
        raise InputError(f"'{study.slug}' has no data: it has not been launched, piloted or simulated.")
    tables = describe.merged_tables([open_version(version.pk) for version in versions])
    if cohort != Cohort.REAL:
        tables = {table: own if table == "participants" else [*own, COHORT] for table, own in tables.items()}
    tables["codebook"] = describe.CODEBOOK
    counts = dict.fromkeys(tables, 0)

    with ExitStack() as stack:
        files = {
            table: stack.enter_context((folder / f"{table}.csv").open("w", encoding="utf-8", newline=""))
            for table in tables
        }
        names = {table: [column.name for column in own] for table, own in tables.items()}

        def write(pairs: Iterable[tuple[str, Row]]) -> None:
            for table, row in pairs:
                write_rows(files[table], [map({**row, "cohort": cohort}.get, names[table])])
                counts[table] += 1

        for table, file in files.items():
            file.write(",".join(names[table]) + "\n")
        closed = study.state == Study.State.CLOSED and cohort == Cohort.REAL
        for number, record in enumerate(records(participants), start=1):
            write(rows(record, now, closed))
            progress("Exporting", number, cohorts[cohort])
        write(("codebook", row) for row in describe.codebook_rows({t: c for t, c in tables.items() if t != "codebook"}))

    (folder / "versions").mkdir()
    for version in versions:
        facts = {
            "version": version.number,
            "frozen_at": version.created.isoformat(),
            "index": version.index_name,
        }
        _write_json(folder / "versions" / f"{version.number}.json", {**facts, **json.loads(version.frozen)})
    about = {"slug": study.slug, "cohort": cohort, "exported_at": now.isoformat(timespec="seconds")}
    about_versions = {**about, "versions": [version.number for version in versions]}
    _write_json(folder / "datapackage.json", describe.data_package(folder, tables, counts, about_versions))
    return {
        **about,
        **counts,
        "other_cohorts": {name: count for name, count in cohorts.items() if name != cohort},
    }


def _write_json(path: Path, document: dict[str, Any]) -> None:
    path.write_text(json.dumps(document, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
