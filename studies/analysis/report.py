"""`analyze`: from a bundle to `report.html`, with each table as CSV and each figure as SVG."""

import base64
import math
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from common.spreadsheet import write_rows
from studies.analysis import descriptives, figures
from studies.analysis.bundle import open_bundle
from studies.analysis.links import links

STAMPS = {"simulated": "Simulated data: not findings", "pilot": "Pilot data"}


def analyze(bundle_folder: Path, out: Path) -> dict[str, Any]:
    bundle = open_bundle(bundle_folder)
    cohort = bundle.about["cohort"]
    stamp = STAMPS.get(cohort, "")
    tables = {
        "flow": descriptives.flow(bundle),
        "condition_means": descriptives.condition_means(bundle),
        "reliability": descriptives.reliability(bundle),
        "links": links(bundle),
    }
    drawn = {}
    if len(tables["condition_means"]):
        drawn["condition_means"] = figures.means_figure(tables["condition_means"], stamp)
    for measured, pair in tables["links"].groupby("measured", sort=False):
        if pair["n"].any():
            drawn[f"link_{measured}"] = figures.link_figure(bundle.data, pair, stamp)

    for folder in ("tables", "figures"):
        (out / folder).mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        _write_table(out / "tables" / f"{name}.csv", table.assign(cohort=cohort) if stamp else table)
    for name, svg in drawn.items():
        (out / "figures" / f"{name}.svg").write_text(svg, encoding="utf-8")
    page = (
        _environment()
        .get_template("report.html")
        .render(
            about=bundle.about,
            stamp=stamp,
            figures=drawn,
            unvalidated=any(each["validated"] is False for each in bundle.protocol["instruments"].values()),
            **{name: table.to_dict("records") for name, table in tables.items()},
        )
    )
    (out / "report.html").write_text(page, encoding="utf-8")
    return {
        "report": str(out / "report.html"),
        "cohort": cohort,
        "tables": list(tables),
        "figures": list(drawn),
    }


def _write_table(path: Path, table: pd.DataFrame) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(table.columns) + "\n")
        write_rows(file, table.to_dict("split")["data"])


def _number(value: float, digits: int = 2) -> str:
    return "" if math.isnan(value) else f"{value:z.{digits}f}".replace("-", "−")


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        number=_number,
        p=lambda p: "< 0.001" if p < 0.001 else _number(p, 3),
        words=figures.words,
        embedded=lambda svg: "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode(),
    )
    return environment
