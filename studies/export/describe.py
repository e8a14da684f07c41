"""The files that say what a bundle holds: the codebook and the Frictionless data package."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from common.codebook import Column
from studies.protocol import columns
from studies.versions import Plan

CODEBOOK = [
    Column("file", "The table."),
    Column("column", "The column's name."),
    Column("label", "An item's wording, or what the column holds."),
    Column("type", "string, integer, number or datetime."),
    Column("role", "id, design, factor, metric, item, score, behavior, choice, flag, exclusion or record."),
    Column("component", "OSA, SSA, EXP, INT, PC or SC in Knijnenburg's framework."),
    Column("construct", "The construct that an item measures, or the metric of which this is a variant."),
    Column("scale", "The label of each code, as JSON."),
    Column("keying", "Item columns hold the answer as given. Scores turn 'reverse' items around."),
    Column("free_text", "1 if participants can type into it, so that it may identify them.", "integer"),
    Column("baseline", "1 if it is settled before any condition can show.", "integer"),
    Column("note", "How it is computed, or why it can be empty."),
]
TEXT_NOTE = (
    "Missing values are empty cells. Text that a spreadsheet would run, or that starts with an apostrophe, "
    "has an apostrophe added in front."
)


def tables_of(plan: Plan) -> dict[str, list[Column]]:
    return columns.tables(plan.protocol, plan.index.aspects if plan.index_name else ())


def merged_tables(plans: list[Plan], disagreeing: list[dict[str, Any]]) -> dict[str, list[Column]]:
    """The columns of all these versions. One whose meaning changed is described as in the latest, and says so."""
    tables: dict[str, dict[str, Column]] = {}
    for plan in plans:
        for table, own in tables_of(plan).items():
            known = tables.setdefault(table, {})
            for column in own:
                known[column.name] = _merged(known.get(column.name, column), column)
    return {table: [_marked(column, disagreeing) for column in known.values()] for table, known in tables.items()}


def _merged(earlier: Column, later: Column) -> Column:
    """A code keeps its label only if every version that has the code gives it the same."""
    values = {code: code if earlier.values.get(code, label) != label else label for code, label in later.values.items()}
    return replace(
        later,
        type=later.type if later.type == earlier.type else "string",
        values=earlier.values | values,
        free_text=earlier.free_text or later.free_text,
    )


def _marked(column: Column, disagreeing: list[dict[str, Any]]) -> Column:
    pairs = ["{} and {}".format(*pair["versions"]) for pair in disagreeing if column.name in pair["columns"]]
    if not pairs:
        return column
    note = f"Its meaning differs between versions {', '.join(pairs)}; see versions/. {column.note}"
    return replace(column, label=f"[differs by version] {column.label}", note=note.strip())


def codebook_rows(tables: dict[str, list[Column]]) -> Iterator[dict[str, Any]]:
    for table, own in tables.items():
        for column in own:
            notes = [column.note, TEXT_NOTE if column.free_text else ""]
            yield {
                **vars(column),
                "file": f"{table}.csv",
                "column": column.name,
                "scale": json.dumps(column.values, ensure_ascii=False) if column.values else "",
                "note": " ".join(filter(None, notes)),
            }


def data_package(tables: dict[str, list[Column]], counts: dict[str, int], about: dict[str, Any]) -> dict[str, Any]:
    simulated = "SIMULATED DATA, made by bots. These are not findings. " if about["cohort"] == "simulated" else ""
    return {
        "name": f"{about['slug']}-{about['cohort']}",
        "profile": "tabular-data-package",
        "description": simulated + TEXT_NOTE,
        "earwitness": {"format": columns.FORMAT, **about},
        "resources": [_resource(table, own, counts[table]) for table, own in tables.items()],
    }


def with_hashes(package: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Once its files are whole."""
    resources = []
    for resource in package["resources"]:
        with (folder / resource["path"]).open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            resources.append({**resource, "bytes": file.tell(), "hash": f"sha256:{digest}"})
    return {**package, "resources": resources}


def _resource(table: str, own: list[Column], rows: int) -> dict[str, Any]:
    fields = [{"name": c.name, "type": c.type, "title": c.label, "role": c.role, "component": c.component} for c in own]
    return {
        "name": table,
        "path": f"{table}.csv",
        "profile": "tabular-data-resource",
        "encoding": "utf-8",
        "rows": rows,
        "schema": {"fields": fields, "missingValues": [""]},
    }
