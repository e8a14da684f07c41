"""Everything that is reported about parameters, each with its gradient for the delta method.

Gradients are taken by the free parameters followed by the sample's locations (thresholds and means).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from questionnaires.psychometrics.algebra import Array
from questionnaires.psychometrics.estimator import Estimator
from questionnaires.psychometrics.expressions import Expression
from questionnaires.psychometrics.implied import Implied
from questionnaires.psychometrics.syntax import Definition, Relation


@dataclass(frozen=True)
class Estimates:
    rows: list[Relation]
    values: Array
    gradient: Array

    def __add__(self, other: "Estimates") -> "Estimates":
        values, gradient = np.append(self.values, other.values), np.vstack([self.gradient, other.gradient])
        return Estimates(self.rows + other.rows, values, gradient)

    def evaluate(self, expression: Expression, row: Relation) -> "Estimates":
        place = {row.label: at for at, row in reversed(list(enumerate(self.rows))) if row.label}
        value, slopes = expression.at({label: self.values[place[label]] for label in expression.labels})
        gradient = np.array(list(slopes.values())) @ self.gradient[[place[label] for label in slopes]]
        return Estimates([row], np.array([value]), gradient[None])

    def defining(self, definitions: Sequence[Definition]) -> "Estimates":
        result = self
        for each in definitions:
            result += result.evaluate(each.expression, Relation(each.name, ":=", each.text, each.line, each.name))
        return result

    def errors(self, covariance: Array) -> Array:
        return np.sqrt(np.maximum((self.gradient @ covariance * self.gradient).sum(axis=1), 0))


def unstandardized(estimator: Estimator, implied: Implied) -> Estimates:
    model = implied.model
    gradient = _widen(estimator, implied.value_derivatives)
    pairs = list(combinations_with_replacement(range(len(model.predictors)), 2))
    given = [(model.predictors[a], "~~", model.predictors[b], estimator.predictor_covariance[a, b]) for a, b in pairs]
    result = Estimates(model.table, implied.values, gradient)
    if estimator.reports_locations:
        result += _locations(estimator, implied, gradient)
        given += [(name, "~*~", name, 1.0) for name in model.ordinal]
        given += [(name, "~1", "", 0.0) for name in model.ordinal + model.factors]
        means = estimator.sample.predictors.mean(axis=0)
        given += [(name, "~1", "", mean) for name, mean in zip(model.predictors, means, strict=True)]
    rows = [Relation(lhs, op, rhs, 0, value=value) for lhs, op, rhs, value in given]
    return result + Estimates(rows, np.array([row.value for row in rows]), np.zeros((len(rows), gradient.shape[1])))


def expected_values(estimator: Estimator, implied: Implied, point: Array) -> tuple[Array, Array, Array]:
    """The intercepts, means and thresholds that reproduce the sample's locations where the predictors are `point`.

    Only continuous responses have an intercept.
    """
    model, owners = implied.model, estimator.owners
    continuous, is_cut = np.arange(len(model.ordinal), len(model.responses)), owners < len(model.ordinal)
    moved = estimator.matrix[owners, len(model.responses) :] @ (point - estimator.origin)
    intercepts = np.zeros(len(model.number))
    intercepts[model.is_predictor] = point
    gaps = (estimator.locations + moved)[~is_cut] - implied.total[continuous] @ intercepts
    intercepts[continuous] = np.linalg.solve(implied.total[np.ix_(continuous, continuous)], gaps)
    means = implied.total @ intercepts
    return intercepts, means, (estimator.locations - moved + means[owners])[is_cut]


def _locations(estimator: Estimator, implied: Implied, of_values: Array) -> Estimates:
    """The thresholds and intercepts that reproduce the sample's. The means m = T a change by T (da + dA m)."""
    model, owners, cells = implied.model, estimator.owners, implied.model.cells
    intercepts, means, thresholds = expected_values(estimator, implied, estimator.origin)
    continuous, is_cut = np.arange(len(model.ordinal), len(model.responses)), owners < len(model.ordinal)
    of_locations = np.eye(len(owners), of_values.shape[1], len(implied.parameters))
    by_paths = implied.total[:, cells.row] * (cells.is_path * means[cells.column]) @ of_values
    effects = implied.total[:, continuous]
    of_intercepts = np.linalg.solve(effects[continuous], of_locations[~is_cut] - by_paths[continuous])
    of_means = by_paths + effects @ of_intercepts

    ranks = np.arange(len(owners)) - np.searchsorted(owners, owners) + 1
    rows = [Relation(model.responses[at], "|", f"t{rank}", 0) for at, rank in zip(owners, ranks, strict=True)]
    rows[is_cut.sum() :] = [Relation(name, "~1", "", 0) for name in model.continuous]
    values = np.append(thresholds, intercepts[continuous])
    return Estimates(rows, values, np.vstack([(of_locations + of_means[owners])[is_cut], of_intercepts]))


def _widen(estimator: Estimator, gradient: Array) -> Array:
    return np.hstack([gradient, np.zeros((len(gradient), len(estimator.locations)))])


def standardized(estimator: Estimator, implied: Implied, raw: Estimates) -> dict[str, Estimates]:
    """With unit variance for the factors (std_lv), for all variables (std_all), and for all but predictors (std_nox).

    Each estimate is multiplied by powers of two variances. A covariance of residuals becomes their correlation.
    """
    model, size = implied.model, len(implied.model.number)
    joint = implied.joint_covariance(estimator.predictor_covariance)
    own = {model.number[row.lhs]: at for at, row in enumerate(raw.rows) if row.op == "~~" and row.lhs == row.rhs}
    residual = [own[variable] for variable in range(size)]
    of_totals = _widen(estimator, implied.variance_derivatives(joint, model.cells) @ implied.value_derivatives)
    variances = np.append(np.diag(joint), raw.values[residual])  # total ones, then residual ones
    variances[variances <= 0] = np.nan
    of_logs = np.vstack([of_totals, raw.gradient[residual]]) / variances[:, None]

    def scaling(row: Relation) -> tuple[int, int, int, int]:
        """Two variances, each with the power of its root."""
        if row.op in ("|", "~1", "~*~"):
            return model.number[row.lhs], 0 if row.op == "~*~" else -1, 0, 0
        first, op, second = row.key
        offset = size if op == "~~" and first != second else 0
        return model.number[first] + offset, -1, model.number[second] + offset, 1 if op == "~" else -1

    first, first_power, second, second_power = np.array([scaling(row) for row in raw.rows]).T
    results = {}
    for name, chosen in {
        "std_lv": model.is_factor,
        "std_all": np.ones(size, bool),
        "std_nox": ~model.is_predictor,
    }.items():
        factor, of_log = np.ones(len(raw.rows)), np.zeros(raw.gradient.shape)
        for which, power in ((first, first_power), (second, second_power)):
            scaled = np.flatnonzero(chosen[which % size] & (power != 0))
            factor[scaled] *= variances[which[scaled]] ** (power[scaled] / 2)
            of_log[scaled] += power[scaled, None] / 2 * of_logs[which[scaled]]
        gradient = factor[:, None] * (raw.gradient + raw.values[:, None] * of_log)
        results[name] = Estimates(raw.rows, raw.values * factor, gradient)
    return results


def parameter_table(
    raw: Estimates, scaled: dict[str, Estimates], covariance: Array, ordinal: Sequence[str], warning: Sequence[str]
) -> pd.DataFrame:
    def is_free(row: Relation) -> bool:
        is_remainder = row.op == "~~" and row.lhs == row.rhs and row.lhs in ordinal
        return row.value is None and row.op != ":=" and not is_remainder

    free = np.array([is_free(row) for row in raw.rows])
    se = np.where(free | [row.op == ":=" for row in raw.rows], raw.errors(covariance), 0)
    z = raw.values / np.where(se > 0, se, np.nan)
    margin = ndtri(0.975) * se
    columns = {name: [getattr(row, name) for row in raw.rows] for name in ("lhs", "op", "rhs", "label")}
    return pd.DataFrame(
        columns
        | {"free": free, "est": raw.values, "se": se, "z": z, "p": 2 * ndtr(-np.abs(z))}
        | {"ci_lower": raw.values - margin, "ci_upper": raw.values + margin}
        | {name: estimates.values for name, estimates in scaled.items()}
        | {"std_all_se": scaled["std_all"].errors(covariance), "warning": warning}
    )
