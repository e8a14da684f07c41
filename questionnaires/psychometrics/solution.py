"""A fitted model, as tidy tables."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from common.errors import InputError, suggest
from questionnaires.psychometrics import syntax
from questionnaires.psychometrics.algebra import degenerate, inverse, unit_diagonal
from questionnaires.psychometrics.diagnosis import diagnose
from questionnaires.psychometrics.errors import listing
from questionnaires.psychometrics.estimates import Estimates, parameter_table, standardized, unstandardized
from questionnaires.psychometrics.estimator import Estimator
from questionnaires.psychometrics.expressions import parse_expression
from questionnaires.psychometrics.implied import Implied
from questionnaires.psychometrics.indices import fit_indices
from questionnaires.psychometrics.modification import modification_indices
from questionnaires.psychometrics.scores import factor_scores


class WaldTest(NamedTuple):
    stat: float
    df: int
    p: float


class Solution:
    """Read `warnings` first: if there are any, the numbers should not be reported as they stand."""

    def __init__(self, estimator: Estimator, implied: Implied, definitions: Sequence[syntax.Definition]) -> None:
        self._estimator, self._implied, self._model = estimator, implied, implied.model
        sample = estimator.sample
        self.estimator, self.n, self.clusters = estimator.name, sample.n, sample.clusters
        self.data, self.notes = sample.frame, sample.notes

        self._covariance, test, baseline = estimator.inference(implied)
        self.warnings = tuple(diagnose(estimator, implied, test))
        fit = fit_indices(test, baseline, estimator.multiplier) | estimator.measures(implied)
        self.fit: dict[str, float] = {"npar": estimator.parameter_count()}
        self.fit |= {name: value if isinstance(value, int) else float(value) for name, value in fit.items()}

        raw = unstandardized(estimator, implied)
        scaled = {name: each.defining(definitions) for name, each in standardized(estimator, implied, raw).items()}
        self._estimates = raw = raw.defining(definitions)
        general = "see the warnings" if self.warnings else ""
        flags = [
            "negative variance" if row.op == "~~" and row.lhs == row.rhs and value < 0 else general
            for row, value in zip(raw.rows, raw.values, strict=True)
        ]
        self.parameters = parameter_table(raw, scaled, self._covariance, self._model.ordinal, flags)

    def __repr__(self) -> str:
        return "\n".join([f"<{self.estimator} solution, n = {self.n}, df = {self.fit['df']}>", *self.warnings])

    @cached_property
    def r_squared(self) -> pd.Series:
        """Of each variable that the model explains. Above 1 where a residual variance is negative."""
        total = np.diag(self._implied.joint_covariance(self._estimator.predictor_covariance))
        explained = np.unique(self._model.cells.row[self._model.cells.is_path])
        names = list(self._model.number)
        shares = 1 - np.diag(self._implied.residual)[explained] / total[explained]
        return pd.Series(shares, index=[names[at] for at in explained], name="r_squared")

    @cached_property
    def factor_correlations(self) -> pd.DataFrame:
        joint = self._implied.joint_covariance(self._estimator.predictor_covariance)
        factors = self._model.is_factor
        return pd.DataFrame(unit_diagonal(joint[np.ix_(factors, factors)])[0], self._model.factors, self._model.factors)

    @cached_property
    def sample_moments(self) -> pd.DataFrame:
        """What was fitted: residual covariances or polychoric correlations, beside the slopes on the predictors."""
        return pd.DataFrame(self._estimator.matrix, self._model.responses, self._model.observed)

    def wald(self, *hypotheses: str) -> WaldTest:
        """A joint test. Each hypothesis is an equation ('a == b'), or a label or relation ('y ~ x') that is zero."""
        texts = [text.strip() for each in hypotheses for text in each.replace("\n", ";").split(";") if text.strip()]
        if not texts:
            raise InputError("A Wald test needs at least one hypothesis.")
        first, *others = map(self._distance, texts)
        tested = sum(others, first)
        covariance = tested.gradient @ self._covariance @ tested.gradient.T
        if not np.isfinite(covariance).all() or len(degenerate(covariance)):
            raise InputError(f"{listing(texts)} cannot be tested: a parameter is fixed, or follows from the others.")
        stat = float(tested.values @ inverse(covariance) @ tested.values)
        return WaldTest(stat, len(tested.rows), float(chdtrc(len(tested.rows), stat)))

    def _distance(self, hypothesis: str) -> Estimates:
        """What is zero if the hypothesis holds."""
        known = self._estimates
        if "~" in hypothesis:
            place = {row.key: at for at, row in enumerate(known.rows) if row.op in ("=~", "~", "~~")}
            rows = syntax.parse(hypothesis)
            if absent := [row for row in rows if row.key not in place]:
                raise InputError(f"The model has no parameter {listing(absent)}.")
            chosen = [place[row.key] for row in rows]
            return Estimates(rows, known.values[chosen], known.gradient[chosen])
        left, equals, right = hypothesis.partition("==")
        expression = parse_expression(f"({left}) - ({right})" if equals else left)
        labels = sorted({row.label for row in known.rows} - {""})
        for label in expression.labels:
            if label not in labels:
                raise InputError(f"The model has no label '{label}'. {suggest(label, labels)}")
        return known.evaluate(expression, syntax.Relation("", ":=", hypothesis, 0))

    def modification_indices(self) -> pd.DataFrame:
        """Largest first: the expected drop in the unscaled chi-square (mi) and the expected change (epc)."""
        return modification_indices(self._estimator, self._implied)

    def factor_scores(self) -> pd.DataFrame:
        return pd.DataFrame(factor_scores(self._estimator, self._implied), self.data.index, self._model.factors)
