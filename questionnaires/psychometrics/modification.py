"""Modification indices: score tests of the parameters that a model leaves out."""

from itertools import combinations

import numpy as np
import pandas as pd

from questionnaires.psychometrics.algebra import inverse
from questionnaires.psychometrics.estimator import Estimator
from questionnaires.psychometrics.implied import Implied
from questionnaires.psychometrics.model import Model
from questionnaires.psychometrics.syntax import Relation


def modification_indices(estimator: Estimator, implied: Implied) -> pd.DataFrame:
    """With g a candidate's score and v its information given the free parameters: MI = N g² / v and EPC = g / v."""
    rows = _candidates(implied.model)
    cells = implied.model.cells_of(rows)
    derivatives = implied.moment_derivatives(cells)
    weighted = estimator.weigh(implied, derivatives)
    shared = implied.jacobian.T @ weighted
    own = np.einsum("ij,ij->j", derivatives, weighted)
    information = own - np.einsum("ij,ij->j", shared, inverse(estimator.score(implied)[1]) @ shared)
    score = estimator.residuals(implied) @ weighted * estimator.multiplier / estimator.sample.n
    identified = np.flatnonzero(information > 1e-8 * own)
    change = score[identified] / information[identified]
    index = estimator.sample.n * score[identified] * change
    order = np.argsort(-index, kind="stable")
    columns = {name: [getattr(rows[at], name) for at in identified[order]] for name in ("lhs", "op", "rhs")}
    total = np.sqrt(np.abs(np.diag(implied.joint_covariance(estimator.predictor_covariance))))
    residual = np.sqrt(np.abs(np.diag(implied.residual)))
    both = residual[cells.row] * residual[cells.column]
    factor = np.where(cells.is_path, total[cells.column] / total[cells.row], 1 / np.where(both > 0, both, np.nan))
    standardized = change * factor[identified]
    return pd.DataFrame(columns | {"mi": index[order], "epc": change[order], "std_epc": standardized[order]})


def _candidates(model: Model) -> list[Relation]:
    """Fixed parameters, cross-loadings, residual covariances, and paths among the structural variables."""
    items = dict.fromkeys(row.rhs for row in model.table if row.op == "=~" and row.rhs not in model.factors)
    structural = dict.fromkeys(name for row in model.table if row.op == "~" for name in (row.lhs, row.rhs))
    explained = [name for name in structural if name not in model.predictors]
    rows = [row for row in model.table if row.value is not None]
    rows += [Relation(factor, "=~", item, 0) for factor in model.factors for item in items]
    for group in (model.responses, model.factors, explained):
        rows += [Relation(a, "~~", b, 0) for a, b in combinations(group, 2)]
    rows += [Relation(outcome, "~", cause, 0) for outcome in explained for cause in structural if cause != outcome]
    candidates: dict[tuple[str, str, str], Relation] = {}
    for row in rows:
        candidates.setdefault(row.key, row)
    free = {row.key for row in model.table if row.value is None}
    return [row for key, row in candidates.items() if key not in free]
