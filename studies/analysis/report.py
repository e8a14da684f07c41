"""`analyze`: from a bundle to `report.html`, with each table as CSV and each figure as SVG."""

import base64
import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from common.errors import InputError
from common.spreadsheet import csv_text
from studies.analysis.bundle import open_bundle
from studies.analysis.dataset import NotEstimable
from studies.analysis.page import Block, Figure, Finding, Table, Text
from studies.analysis.results import Results
from studies.analysis.sections import (
    comparisons,
    conditions,
    methods,
    perception,
    robustness,
    sample,
    scales,
    structure,
)

Section = Callable[[Results], Iterator[Block]]
SECTIONS: dict[str, Section] = {
    "Participants": sample.participants,
    "Manipulation check": conditions.manipulation,
    "Scale quality": scales.quality,
    "Effects of the conditions": conditions.outcomes,
    "Side by side": comparisons.side_by_side,
    "Other samples and models": robustness.alternatives,
    "Measured against perceived": perception.slopes,
    "A closer look at the links": perception.closer,
    "The structural model": structure.model,
    "Draft methods": methods.draft,
    "Reproducing this report": methods.provenance,
}
WRITTEN = ".written"
logger = logging.getLogger(__name__)


def analyze(bundle_folder: Path, out: Path, versions: Sequence[int] | None = None) -> dict[str, Any]:
    bundle = open_bundle(bundle_folder, versions)
    results, faults = Results(bundle), []
    sections = {}
    for title, section in SECTIONS.items():
        sections[title], failed = _run(section, results)
        faults += [title] * failed
    blocks = [block for own in sections.values() for block in own]
    tables = {block.name: block.frame for block in blocks if isinstance(block, Table)}
    figures = {block.name: block.svg for block in blocks if isinstance(block, Figure)}

    _replace_files(out, [*(f"tables/{name}.csv" for name in tables), *(f"figures/{name}.svg" for name in figures)])
    for name, table in tables.items():
        write_table(
            out / "tables" / f"{name}.csv", table.assign(cohort=bundle.about["cohort"]) if bundle.stamp else table
        )
    for name, svg in figures.items():
        (out / "figures" / f"{name}.svg").write_text(svg, encoding="utf-8")
    page = _template().render(
        about=bundle.about,
        versions=bundle.versions,
        stamp=bundle.stamp,
        findings={title: [b for b in own if isinstance(b, Finding)] for title, own in sections.items()},
        sections={title: own for title, own in sections.items() if own},
    )
    (out / "report.html").write_text(page, encoding="utf-8")
    return {
        "report": str(out / "report.html"),
        "cohort": bundle.about["cohort"],
        "versions": bundle.versions,
        "versions_left_out": [number for number in bundle.about["versions"] if number not in bundle.versions],
        "findings": [block.text for block in blocks if isinstance(block, Finding)],
        "tables": list(tables),
        "figures": list(figures),
        "failed_sections": faults,
    }


def _run(section: Section, results: Results) -> tuple[list[Block], bool]:
    """A section's blocks as far as it gets, and whether a fault of ours stopped it."""
    blocks: list[Block] = []
    try:
        for block in section(results):
            blocks.append(block)  # one by one, so that they outlast an error
    except NotEstimable as reason:
        blocks.append(Text(f"Not estimated: {reason}."))
    except (InputError, OSError):
        raise
    except Exception as error:  # one section's fault must not cost the others
        logger.exception("A section of the report failed")
        blocks.append(Text(f"This section failed with an unexpected {type(error).__name__}.", "warning"))
        return blocks, True
    return blocks, False


def _replace_files(out: Path, names: list[str]) -> None:
    """Delete what an earlier report wrote here and this one will not, so that no stale result lies beside it."""
    for folder in ("tables", "figures"):
        (out / folder).mkdir(parents=True, exist_ok=True)
    earlier = (out / WRITTEN).read_text().splitlines() if (out / WRITTEN).exists() else []
    for path in (*out.glob("tables/*.csv"), *out.glob("figures/*.svg")):
        if path.relative_to(out).as_posix() in earlier:
            path.unlink()
    (out / WRITTEN).write_text("\n".join(names))


def write_table(path: Path, table: pd.DataFrame) -> None:
    path.write_bytes(csv_text(table.to_dict("records"), list(table.columns)).encode())


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["embedded"] = lambda svg: "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.get_template("report.html")
