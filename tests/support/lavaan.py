"""Comparing a solution with what lavaan reported for the same model and data."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from questionnaires.psychometrics import Solution, sem
from tests.support.random_models import Problem

Case = dict[str, Any]

FIT = ["chisq", "df", "pvalue", "cfi", "tli", "rmsea", "rmsea.ci.lower", "rmsea.ci.upper", "rmsea.pvalue"]
FIT += ["baseline.chisq", "baseline.df"]


def load(path: Path) -> tuple[Case, Problem]:
    """What R reported, and what it was given."""
    case = json.loads(path.read_text())
    return case, Problem(case["model"], pd.read_csv(path.parent.parent / case["data"]), case["options"])


def fit(problem: Problem) -> Solution:
    return sem(problem.model, problem.data, **{name.replace(".", "_"): to for name, to in problem.options.items()})


def frame(matrix: dict[str, list]) -> pd.DataFrame:
    return pd.DataFrame(matrix["values"], matrix["rows"], matrix["columns"])


def key(row: dict[str, Any]) -> tuple[str, str, str]:
    sides = sorted([row["lhs"], row["rhs"]]) if row["op"] == "~~" else [row["lhs"], row["rhs"]]
    return sides[0], row["op"], sides[1]


def allowance(quantity: str, expected: float) -> float:
    if quantity in ("n", "npar") or quantity.removesuffix(".scaled").endswith("df"):
        return 0
    if quantity == "p" or "pvalue" in quantity:
        return 1e-3
    if quantity == "moment":
        return 1e-5 * max(1, abs(expected))
    if quantity in ("se", "std_all_se", "wald", "mi") or "chisq" in quantity:
        return 1e-3 * abs(expected) + 1e-8
    return 1e-4 * max(1, abs(expected))


def differences(case: Case, solution: Solution, srmr: float = 1e-4) -> list[str]:
    """A line for each number that is further from lavaan's than allowed."""
    return [
        f"{quantity} {where}: {ours} for {theirs}"
        for quantity, where, ours, theirs in _pairs(case, solution)
        if theirs is not None
        and not abs(ours - theirs) <= (srmr if quantity == "srmr" else allowance(quantity, theirs))
    ]


def _pairs(case: Case, solution: Solution) -> Iterator[tuple[str, object, float, float | None]]:
    yield "n", "", solution.n, case["n"]
    names = [*FIT, *(f"{name}.scaled" for name in FIT), "chisq.scaling.factor", "npar", "srmr", "logl", "aic", "bic"]
    for name in names:
        if not (solution.estimator == "WLSMV" and name == "pvalue"):  # lavaan's versions disagree on it
            yield name, "", solution.fit.get(name, np.nan), case["fit"].get(name)

    ours = {key(row): row for row in solution.parameters.to_dict("records")}
    yield "n", f"of parameters {set(ours) ^ set(map(key, case['parameters']))}", len(ours), len(case["parameters"])
    has_predictors = solution.sample_moments.shape[0] < solution.sample_moments.shape[1]
    for row in case["parameters"]:
        for name in ["free", "est", "se", "p", "std_lv", "std_all", "std_all_se", *["std_nox"] * has_predictors]:
            yield name, key(row), ours.get(key(row), {}).get(name, np.nan), row.get(name)
    for name, value in case["r_squared"].items():
        yield "r_squared", name, solution.r_squared[name], value

    if solution.estimator == "WLSMV":
        for name in {"cov", "res.cov", "res.slopes"} & {*case["sample_statistics"]}:
            for where, value in frame(case["sample_statistics"][name]).stack().items():
                yield "moment", where, solution.sample_moments.loc[where], value
    for test in case.get("wald_tests", []):
        result = solution.wald(test["constraints"])
        yield from zip(
            ["wald", "df", "p"], [test["constraints"]] * 3, result, [test["stat"], test["df"], test["p"]], strict=True
        )
    if expected := case.get("largest_modification_indices"):
        indices = {key(row): row for row in solution.modification_indices().to_dict("records")}
        for row in expected:
            for name in ("mi", "epc"):
                yield "mi", key(row), indices.get(key(row), {}).get(name, np.nan), row[name]
    if expected := case.get("factor_scores"):
        scores = solution.factor_scores()
        for name, values in expected.items():
            for at, value in enumerate(values):
                yield "score", (name, at), scores[name].iloc[at], value
