"""From a catalog in the database to the files of its offline evaluation."""

import json
from pathlib import Path
from typing import Any

from django.conf import settings

from common.home import staging, write_whole
from common.progress import Progress, silent
from common.spreadsheet import csv_text
from recommender.evaluation import table
from recommender.evaluation.offline import evaluate, label
from recommender.evaluation.plan import Plan
from recommender.evaluation.plot import plot_tradeoff
from recommender.evaluation.runs import Run
from recommender.indexing import read_catalog
from recommender.models import Catalog

PLOT = "tradeoff.png"


def evaluate_catalog(catalog: Catalog, plan: Plan, out: Path, progress: Progress = silent) -> dict[str, Any]:
    """The catalog and its index stay as they are."""
    out.mkdir(parents=True, exist_ok=True)
    with staging(settings.EARWITNESS_HOME) as folder:
        evaluation = evaluate(*read_catalog(catalog), plan, folder, progress)
    result = {"catalog": catalog.name, **evaluation.summary}
    rows = result["rows"]
    files = {
        "evaluation.csv": csv_text(rows, table.COLUMNS).encode(),
        "listeners.csv": _by_listener(evaluation.runs).encode(),
        "evaluation.json": json.dumps(result, indent=1).encode(),
    }
    if plot := plot_tradeoff(rows, table.title(result), plan.length):
        files[PLOT] = plot
    else:
        (out / PLOT).unlink(missing_ok=True)  # an earlier run's would pass for this one's
    for name, content in files.items():
        write_whole(out / name, content)
    return result | {"out": str(out), "files": list(files)}


def _by_listener(runs: list[Run]) -> str:
    """For paired tests. Listeners are numbered, and not named."""
    metrics = list(dict.fromkeys(name for run in runs for name in run.values))
    rows = (
        {**label(run), "listener": listener, **{name: run.values[name].get(listener) for name in metrics}}
        for run in runs
        for listener in sorted(run.values["ndcg"])
    )
    return csv_text(rows, [*label(runs[0]), "listener", *metrics])
