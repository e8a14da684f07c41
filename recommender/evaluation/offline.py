"""Offline evaluation: hold listens back, build an index from the rest, and see what the pipeline's lists find."""

from collections import Counter
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from common.documents import DocumentError, validate
from common.errors import InputError
from common.progress import Progress, silent
from recommender.engine.algorithms import ALGORITHMS
from recommender.engine.build import Columns, build_index
from recommender.engine.index import Index
from recommender.engine.settings import Settings, problems
from recommender.engine.storage import Store
from recommender.evaluation import accuracy, estimates, measured
from recommender.evaluation.cases import Scale, cases
from recommender.evaluation.estimates import Estimate
from recommender.evaluation.listens import Listens, with_listens
from recommender.evaluation.plan import Plan
from recommender.evaluation.runs import SERENDIPITY, Run, Task, try_on
from recommender.evaluation.splits import FEWEST_TRACKS, SPLITS

ACCURACY = ("ndcg", "precision", "recall", "map", "half_life_utility", "mean_percentile_rank")
_RATINGS = "ratings that vary, from at least two listeners who have some on both sides of the split"
NEEDS = {
    "mae": _RATINGS,
    "rmse": _RATINGS,
    "spread": "at least one list",
    SERENDIPITY: "audio, features, tags or listens in the catalog",
    "diversity_summed": measured.METRICS["measured_diversity"].needs,
    **dict.fromkeys(("diversity_pearson", "diversity_hamming"), "two tracks with features, tags or listeners"),
    **{name: metric.needs for name, metric in measured.METRICS.items()},
}


@dataclass(frozen=True)
class Evaluation:
    summary: dict[str, Any]
    """Ready for JSON. Its `rows` have a figure for each run and metric."""
    runs: list[Run]


def evaluate(columns: Columns, listens: Listens, plan: Plan, folder: Path, progress: Progress = silent) -> Evaluation:
    """The index of the training listens is built in `folder`."""
    wanted = _wanted(plan)
    listens = listens[listens["count"] > 0]
    if not len(listens):
        raise InputError("An offline evaluation needs listens, and the catalog has none. Add them with import_listens.")
    rng, scale = np.random.default_rng(plan.seed), Scale.of(listens, plan.liked_above)
    split = SPLITS[plan.split](listens, plan.held_out, rng)
    tested = list(islice(cases(split, columns, scale, rng), plan.listeners))
    if not tested or not len(split.train):
        raise InputError(
            f"The {plan.split} split leaves nobody to test, or nothing to learn from. "
            f"It needs several listeners with {FEWEST_TRACKS} or more tracks, and some that they like on both sides."
        )
    progress("Training", 0, 1)
    index = Index(Store(build_index(folder, with_listens(columns, split.train), wanted)))
    progress("Training", 1, 1)
    runs, refused = _runs(wanted, index, plan)
    for number, case in enumerate(tested, start=1):
        task, seed = Task(index, case, scale or Scale(), plan), int(rng.integers(2**32))
        for run in runs:
            try_on(run, task, seed)
        progress("Testing", number, len(tested))

    rows = [
        {**label(run), "metric": name, **asdict(estimate)}
        for run in runs
        for name, estimate in _estimates(run, scale, plan.seed).items()
    ]
    known = {row["metric"] for row in rows if row["value"] is not None}
    summary = {
        "plan": plan.model_dump(mode="json") | {"measure_on": index.mix_names(plan.measure_on)},
        "listeners": len(tested),
        "training_listens": len(split.train),
        "held_out_listens": len(split.test),
        "liked_above": scale and float(scale.neutral),
        "rows": [row for row in rows if row["metric"] in known],
        "unsupported": {name: f"It needs {needs}." for name, needs in NEEDS.items() if name not in known},
        "refused": refused,
        "no_list": [
            {**label(run), "listeners": len(run.failures), "reason": Counter(run.failures).most_common(1)[0][0]}
            for run in runs
            if run.failures
        ],
    }
    return Evaluation(summary, runs)


def label(run: Run) -> dict[str, Any]:
    return {"algorithm": run.settings.algorithm, "diversify": run.settings.diversify}


def _wanted(plan: Plan) -> dict[str, list[Settings]]:
    """Each algorithm's settings, one for each level of `diversify`."""
    return {
        name: [
            validate(Settings, plan.settings | {"algorithm": name, "diversify": level, "length": plan.length})
            for level in sorted(set(plan.diversify))
        ]
        for name in plan.algorithms or ALGORITHMS
    }


def _runs(wanted: dict[str, list[Settings]], index: Index, plan: Plan) -> tuple[list[Run], dict[str, str]]:
    """And why the other algorithms cannot run. For one that was asked for by name, that is an error."""
    runs, refused, mix = [], {}, index.mix(plan.measure_on)
    for name, levels in wanted.items():
        if found := [problem for settings in levels for problem in problems(settings, index, mix)]:
            if plan.algorithms:
                raise DocumentError(found[:1])
            refused[name] = found[0].message
        else:
            runs += [Run(settings, np.zeros(index.size, np.int64)) for settings in levels]
    if not runs:
        raise InputError(next(iter(refused.values())))
    return runs, refused


def _estimates(run: Run, scale: Scale | None, seed: int) -> dict[str, Estimate]:
    """Spread and catalog coverage grow with the number of distinct listeners, so resampling gives them no interval."""
    predicted = estimates.predict_ratings(run.rated, scale) if scale else []
    means = {name: estimates.mean(list(run.values[name].values()), seed) for name in (*ACCURACY, *run.values)}
    listed = len(run.scores) - len(run.failures)
    return {
        **{name: means[name] for name in ACCURACY},
        "mae": estimates.pooled(accuracy.mae, predicted, seed),
        "rmse": estimates.pooled(accuracy.rmse, predicted, seed),
        "coverage": estimates.pooled(accuracy.coverage, run.scores, seed),
        "catalog_coverage": Estimate(accuracy.catalog_coverage(run.counts), listeners=listed),
        "spread": Estimate(accuracy.spread(run.counts), listeners=listed) if listed else Estimate(),
        **means,
    }
