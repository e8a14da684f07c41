"""Writing the bundle, from one consistent read. It appears in its folder only when it is complete."""

import json
import shutil
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import asdict
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from django.db.models import Count
from django.utils import timezone

from common.bulk import on_two_cores, second_core, seldom_collecting
from common.codebook import Column
from common.database import snapshot
from common.errors import InputError
from common.home import staging
from common.progress import Progress, silent
from common.spreadsheet import csv_lines, csv_text
from studies.export import describe, events, meanings
from studies.export.activity import Events
from studies.export.records import Batch, Row, batches, records_in
from studies.export.rows import rows
from studies.models import Cohort, Participant, Study, Version
from studies.protocol import columns, recruitment
from studies.versions import open_version

COHORT = Column("cohort", "These rows are not from real participants.", role="design", component="SC")
MANY_EVENTS = 50_000
Tables = dict[str, list[Column]]


def export(study: Study, out: Path, cohort: str = Cohort.REAL, progress: Progress = silent) -> dict[str, Any]:
    ours = [f"{table}.csv" for table in (*columns.FIXED, "codebook")]
    ours += ["versions", "spss", "data.xlsx", "analysis.ipynb", "analysis.R"]
    for name in () if (out / "datapackage.json").exists() else ours:
        if (out / name).exists():
            raise InputError(f"{out / name} is not from a bundle, and would be overwritten. Choose another folder.")
    with staging(out) as folder:
        with seldom_collecting():
            with snapshot():
                result, tables, package = _write(study, folder, cohort, progress)
            progress("Writing events and the other formats", 0, None)
            with second_core(result["events"] > MANY_EVENTS) as other:
                written = other.submit(events.write_events, folder)
                _write_other_formats(folder, package, tables)
                written.result()
        _write_json(folder / "datapackage.json", describe.with_hashes(package, folder))
        # The data package goes first and comes last, so a folder that has one holds a whole bundle.
        (out / "datapackage.json").unlink(missing_ok=True)
        for path in sorted(folder.iterdir(), key=lambda path: path.name == "datapackage.json"):
            if path.is_dir():
                shutil.rmtree(out / path.name, ignore_errors=True)
            path.replace(out / path.name)
    return result


def _write(study: Study, folder: Path, cohort: str, progress: Progress) -> tuple[Row, Tables, Row]:
    now = timezone.now()
    cohorts = dict(study.participants.values_list("cohort").annotate(Count("pk")))
    participants = study.participants.filter(cohort=cohort)
    people = dict(participants.values_list("version").annotate(Count("pk")))
    versions = list(study.versions.filter(pk__in=people).order_by("number") or study.versions.order_by("-number")[:1])
    if not versions:
        raise InputError(f"'{study.slug}' has no data: it has not been launched, piloted or simulated.")
    plans = [open_version(version.pk) for version in versions]
    for version_id, language in participants.order_by().values_list("version", "language").distinct():
        open_version(version_id, language)  # now, since the second core cannot read the database
    disagreeing = meanings.disagreements(plans)
    tables = describe.merged_tables(plans, disagreeing)
    marks = [] if cohort == Cohort.REAL else [COHORT]
    tables = {table: own if table == "participants" else own + marks for table, own in tables.items()}
    codebook = list(describe.codebook_rows(tables))
    tables["codebook"] = describe.CODEBOOK + marks
    names = {table: [column.name for column in own] for table, own in tables.items()}
    counts = dict.fromkeys(tables, 0) | {"codebook": len(codebook)}
    with ExitStack() as stack:
        files = {table: stack.enter_context((folder / f"{table}.csv").open("wb")) for table in tables}
        for table, file in files.items():
            known = [row | {"cohort": cohort} for row in codebook] if table == "codebook" else []
            file.write(csv_text(known, names[table]).encode())
        closed = study.state == Study.State.CLOSED and cohort == Cohort.REAL
        aside = stack.enter_context((folder / events.ASIDE).open("wb"))

        def take_events(participant: Participant, own: Events) -> None:
            events.set_aside(aside, participant, own)
            counts["events"] += len(own)

        for lines in on_two_cores(partial(_lines, names, now, closed), batches(participants, take_events)):
            for table, (text, count) in lines.items():
                files[table].write(text)
                counts[table] += count
            progress("Exporting", counts["participants"], cohorts[cohort])

    (folder / "versions").mkdir()
    for version in versions:
        _write_json(folder / "versions" / f"{version.number}.json", _version(version, cohort))
    about = {
        "slug": study.slug,
        "cohort": cohort,
        "exported_at": now.isoformat(timespec="seconds"),
        "versions": [version.number for version in versions],
        "poolable_versions": meanings.poolable({v.number: people.get(v.pk, 0) for v in versions}, disagreeing),
        "disagreements": disagreeing,
    }
    others = {name: count for name, count in cohorts.items() if name != cohort}
    return {**about, **counts, "other_cohorts": others}, tables, describe.data_package(tables, counts, about)


def _write_other_formats(folder: Path, package: Row, tables: Tables) -> None:
    # These need pandas, which web processes never import, and which can reuse the memory that the tables took.
    from studies.analysis.bundle import Bundle
    from studies.export.formats import write_formats
    from studies.export.scripts import write_scripts

    bundle = Bundle(folder, package, sorted(package["earwitness"]["poolable_versions"]))
    write_formats(bundle, tables)
    write_scripts(bundle)


def _lines(names: dict[str, list[str]], now: datetime, closed: bool, batch: Batch) -> dict[str, tuple[bytes, int]]:
    """What these participants add to each table but that of events, and how many rows that is."""
    found = defaultdict[str, list[Row]](list)
    for record in records_in(batch):
        participant = record.participant
        who = {"participant": participant.code, "version": record.plan.number, "cohort": participant.cohort}
        for table, own in rows(record, now, closed):
            found[table] += [row | who for row in own]
    return {table: (csv_lines(own, names[table]).encode(), len(own)) for table, own in found.items()}


def _version(version: Version, cohort: str) -> Row:
    frozen = json.loads(version.frozen)
    for secret in recruitment.SECRETS:
        frozen["protocol"]["recruitment"].pop(secret)
    tables = describe.tables_of(open_version(version.pk))
    return {
        "version": version.number,
        "cohort": cohort,
        "frozen_at": version.created.isoformat(),
        "index": version.index_name,
        **frozen,
        "columns": {table: [asdict(column) for column in tables[table]] for table in ("participants", "trials")},
    }


def _write_json(path: Path, document: Row) -> None:
    path.write_text(json.dumps(document, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
