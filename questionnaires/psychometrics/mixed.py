"""Linear mixed models for repeated measures, with Satterthwaite's degrees of freedom."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtr, stdtrit

from common.errors import InputError, suggest
from questionnaires.psychometrics.algebra import Array, unit_diagonal
from questionnaires.psychometrics.design import INTERCEPT, Design, design
from questionnaires.psychometrics.errors import FitError
from questionnaires.psychometrics.reml import Reml
from questionnaires.psychometrics.sample import column, numbers, require_independence, require_variation


def mixed_model(
    data: pd.DataFrame, outcome: str, fixed: Sequence[str], group: str, *, slopes: Sequence[str] = ()
) -> "MixedModel":
    """lme4's `outcome ~ fixed + (1 + slopes | group)`, by REML. Rows with a missing value are left out."""
    used = dict.fromkeys([outcome, group, *(name for term in (*fixed, *slopes) for name in term.split(":"))])
    rows = data[np.all([column(data, name).notna() for name in used], axis=0)]
    codes, groups = pd.factorize(rows[group])
    if len(groups) < 2:
        raise FitError("too_few_rows", f"A mixed model needs complete rows from at least two groups of '{group}'.")
    y, x, z = numbers(rows, outcome), design(rows, fixed), design(rows, slopes)
    if len(rows) <= max(len(groups) * len(z.names), len(x.names)):
        message = (
            f"Too few rows: {len(rows)} for {len(x.names)} fixed effects, and {len(z.names)} random effects "
            f"in each of {len(groups)} groups of '{group}'."
        )
        raise FitError("too_few_rows", message)
    for values, names in ((np.column_stack([x.values, y]), [*x.names, outcome]), (z.values, z.names)):
        require_variation(values[:, 1:], names[1:])
        require_independence(values[:, 1:], names[1:])
    return MixedModel(y, x, design(rows, fixed, averaged=True), z, group, codes)


class MixedModel:
    """Fitted on standardized columns, so that convergence does not depend on units, and reported in the data's."""

    def __init__(self, y: Array, x: Design, averaged: Design, z: Design, group: str, codes: Array) -> None:
        self.n, self.groups, self._names = len(y), int(codes.max()) + 1, x.names
        of_x, of_z = _standardizer(x.values), _standardizer(z.values)
        reml = Reml((y - y.mean()) / y.std(), x.values @ of_x, z.values @ of_z, codes)
        parameters = reml.estimate()
        self._to_units = of_x * y.std()
        self._estimates = self._to_units @ reml.solve(parameters[:-1])[0] + y.mean() * np.eye(len(x.names))[0]
        self._covariance = reml.covariance(parameters)
        self._of_variances, self._derivatives = reml.uncertainty(parameters)
        units = reml.df * np.log(y.std()) - np.linalg.slogdet(of_x)[1]
        self.reml_loglik = float(-reml.deviance(parameters) / 2 - units)
        self.covariance = pd.DataFrame(self._to_units @ self._covariance @ self._to_units.T, x.names, x.names)
        self.coefficients = pd.DataFrame([{"term": name} | self.contrast({name: 1}) for name in x.names])

        # The averaged coefficients as contrasts of the treatment-coded ones.
        of_averaged = _standardizer(averaged.values)
        contrasts = of_averaged @ np.linalg.lstsq(averaged.values @ of_averaged, x.values)[0]
        terms = [term for term in dict.fromkeys(x.terms) if term != INTERCEPT]
        tests = [(term, *self._f_test(contrasts[np.array(x.terms) == term])) for term in terms]
        self.anova = pd.DataFrame(tests, columns=["term", "df_num", "df_den", "F", "p"])

        lower, deviation = reml.factor(parameters[:-1]), parameters[-1] * y.std()
        self.random = _random_table(deviation**2 * of_z @ lower @ lower.T @ of_z.T, z.names, group, deviation)
        self.singular = bool(np.abs(np.diag(lower)).min() < 1e-3)
        warning = f"Singular fit: a variance among the groups of '{group}' is zero, or a correlation is ±1."
        self.warnings = (warning,) if self.singular else ()

    def contrast(self, weights: Mapping[str, float]) -> dict[str, float]:
        """The t-test and 95% interval of a weighted sum of coefficients."""
        for name in weights:
            if name not in self._names:
                raise InputError(f"The model has no coefficient '{name}'. {suggest(name, self._names)}")
        vector = np.array([weights.get(name, 0) for name in self._names], float)
        if not vector.any():
            raise InputError("A contrast needs a weight that is not zero.")
        est, (variance, df) = float(vector @ self._estimates), self._satterthwaite(vector)
        se = variance**0.5
        margin, p = float(stdtrit(df, 0.975)) * se, 2 * float(stdtr(df, -abs(est / se)))
        return {
            "est": est,
            "se": se,
            "df": df,
            "t": est / se,
            "p": p,
            "ci_lower": est - margin,
            "ci_upper": est + margin,
        }

    def _satterthwaite(self, contrast: Array) -> tuple[float, float]:
        """A contrast's variance v, and df = 2 v² / Var(v), with Var(v) by the delta method."""
        vector = contrast @ self._to_units
        variance, gradient = vector @ self._covariance @ vector, self._derivatives @ vector @ vector
        return float(variance), float(2 * variance**2 / (gradient @ self._of_variances @ gradient))

    def _f_test(self, contrasts: Array) -> tuple[int, float, float, float]:
        """Fai and Cornelius: rotate to independent t-tests, and match the mean of their squares to that of an F."""
        independent = np.linalg.eigh(contrasts @ self.covariance.to_numpy() @ contrasts.T)[1].T @ contrasts
        variances, dfs = np.array([self._satterthwaite(contrast) for contrast in independent]).T
        stat = np.mean((independent @ self._estimates) ** 2 / variances)
        df = dfs.min() if dfs.min() <= 2 else 2 + 1 / np.mean(1 / (dfs - 2))
        return len(dfs), df, stat, fdtrc(len(dfs), df, stat)


def _standardizer(values: Array) -> Array:
    """The matrix that centers and scales all columns but the first, which is the intercept."""
    deviations = values[:, 1:].std(axis=0)
    matrix = np.diag(np.append(1, 1 / deviations))
    matrix[0, 1:] = -values[:, 1:].mean(axis=0) / deviations
    return matrix


def _random_table(covariance: Array, names: list[str], group: str, residual: float) -> pd.DataFrame:
    correlation, pairs = unit_diagonal(covariance)[0], combinations(range(len(names)), 2)
    rows = [(group, name, "", covariance[at, at], np.sqrt(covariance[at, at])) for at, name in enumerate(names)]
    rows += [(group, names[a], names[b], covariance[a, b], correlation[a, b]) for a, b in pairs]
    rows.append(("Residual", "", "", residual**2, residual))
    return pd.DataFrame(rows, columns=["group", "var1", "var2", "vcov", "sdcor"])
