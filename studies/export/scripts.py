"""The bundle's notebook and R script. Whatever comes from the study enters their code only as a literal."""

import json
import pprint
import re
from pathlib import Path

import jinja2
import nbformat

from studies.analysis import links
from studies.analysis.bundle import Bundle
from studies.analysis.dataset import NotEstimable
from studies.analysis.model import expand
from studies.analysis.results import Results

TEMPLATES = Path(__file__).parent / "templates"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def write_scripts(bundle: Bundle) -> None:
    nbformat.write(_notebook(bundle), bundle.folder / "analysis.ipynb")
    (bundle.folder / "analysis.R").write_text(_r_script(bundle), encoding="utf-8")


def _notebook(bundle: Bundle) -> nbformat.NotebookNode:
    """The template is Markdown, in which each block of Python becomes a cell. It is split before it is filled."""
    data, results = bundle.data, Results(bundle)
    study = {
        "VERSIONS": bundle.versions,
        "FACTORS": {name: data.levels(name) for name in data.factors},
        "OUTCOMES": [*data.outcomes, *data.behaviors],
        "METRICS": data.metrics,
        "PAIRS": {pair: links.covariates(data, pair[0], "pooled") for pair in results.measured_pairs},
    }
    values = "\n".join(
        f"{name} = {pprint.pformat(value, 100, compact=True, sort_dicts=False)}" for name, value in study.items()
    )
    parts = re.split(r"^```(?:python)?\n", (TEMPLATES / "notebook.md").read_text(encoding="utf-8"), flags=re.M)
    cells = []
    for number, part in enumerate(parts):
        make = nbformat.v4.new_code_cell if number % 2 else nbformat.v4.new_markdown_cell
        if text := part.strip().replace("STUDY = ...", values):
            cells.append(make(text, id=f"cell-{number}"))
    if bundle.stamp:
        cells.insert(0, nbformat.v4.new_markdown_cell(f"**{bundle.stamp}.**", id="stamp"))
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def _r_script(bundle: Bundle) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["literal"] = _r_literal
    try:
        model, failure = expand(bundle.data, bundle.protocol["model"] or "").specification, ""
    except NotEstimable as reason:
        model, failure = None, f"There is no model to fit: {reason}."
    return environment.get_template("analysis.R.jinja").render(bundle=bundle, model=model, failure=failure)


def _r_literal(text: str) -> str:
    """In ASCII, so that it reads the same in every locale."""
    return re.sub(r"[^ -~]", lambda found: f"\\U{{{ord(found[0]):x}}}", json.dumps(text, ensure_ascii=False))
