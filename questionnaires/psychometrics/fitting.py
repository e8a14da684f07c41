"""Fitting a factor or structural equation model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from common.errors import InputError
from questionnaires.psychometrics import syntax
from questionnaires.psychometrics.ml import MaximumLikelihood
from questionnaires.psychometrics.model import build
from questionnaires.psychometrics.optimize import minimize
from questionnaires.psychometrics.sample import column, select
from questionnaires.psychometrics.solution import Solution
from questionnaires.psychometrics.wlsmv import Wlsmv


def sem(
    model: str,
    data: pd.DataFrame,
    *,
    estimator: str | None = None,
    ordered: Sequence[str] | bool | None = None,
    missing: str = "listwise",
    cluster: str | None = None,
    std_lv: bool = False,
) -> Solution:
    """Fits a model in lavaan's syntax, with lavaan's conventions. Raises `FitError` if there is no solution.

    `estimator` is ML, MLR or WLSMV; by default WLSMV if any response is ordinal, and else ML.
    `ordered` lists the ordinal and binary columns, or is True for all indicators.
    `missing` is listwise or, with WLSMV, pairwise. Rows that lack a predictor are always left out.
    `cluster` names a column, such as the participant, within which rows may depend on each other. It turns ML into MLR.
    `std_lv` fixes each factor's (residual) variance to 1, rather than its first loading.
    """
    relations, definitions = syntax.read(model)
    built = build(relations, _ordinal_columns(ordered, data), std_lv)
    name = _choose(estimator, bool(built.ordinal), missing)
    sample = select(built, data, missing == "pairwise", cluster)
    robust = name == "MLR" or cluster is not None
    method = Wlsmv(built, sample) if name == "WLSMV" else MaximumLikelihood(built, sample, robust)
    return Solution(method, minimize(method), definitions)


def _ordinal_columns(ordered: Sequence[str] | bool | None, data: pd.DataFrame) -> list[str] | bool:
    if ordered is None or isinstance(ordered, bool | np.bool_):
        return bool(ordered)
    return [column(data, name).name for name in ([ordered] if isinstance(ordered, str) else ordered)]


def _choose(estimator: str | None, any_ordinal: bool, missing: str) -> str:
    name = (estimator or ("WLSMV" if any_ordinal else "ML")).upper()
    if name not in ("ML", "MLR", "WLSMV"):
        raise InputError(f"The estimator '{estimator}' is not supported. Choose ML, MLR or WLSMV.")
    if missing not in ("listwise", "pairwise"):
        raise InputError(f"missing='{missing}' is not supported. Choose listwise or pairwise.")
    if name == "WLSMV" and not any_ordinal:
        raise InputError("WLSMV needs an ordinal item or outcome in `ordered`. If all are continuous, use MLR.")
    if name != "WLSMV" and any_ordinal:
        raise InputError(f"{name} treats every variable as continuous. Leave out `ordered`, or use WLSMV.")
    if name != "WLSMV" and missing == "pairwise":
        raise InputError(f"Pairwise deletion needs WLSMV. With {name}, use missing='listwise'.")
    return name
