"""Least squares with errors that respect the design: HC3, or clustered as soon as anyone has several rows."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from studies.analysis.dataset import NotEstimable

ALPHA = 0.05
FEWEST_PEOPLE = 10
TINY = 1e-9
Row = dict[str, Any]


@dataclass(frozen=True)
class Fit:
    params: np.ndarray
    cov: np.ndarray
    df: float
    clustered: bool
    residual_sd: float

    def estimate(self, weights: int | np.ndarray) -> Row:
        """One coefficient, or a weighted sum of them, with its t test and 95% interval."""
        weights = np.eye(len(self.params))[weights] if isinstance(weights, int) else weights
        value, variance = float(weights @ self.params), float(weights @ self.cov @ weights)
        se = variance**0.5 if variance > (TINY * value) ** 2 else np.nan
        margin = special.stdtrit(self.df, 1 - ALPHA / 2) * se
        p = 2 * special.stdtr(self.df, -abs(value) / se)
        return {"estimate": value, "se": se, "ci_low": value - margin, "ci_high": value + margin, "df": self.df, "p": p}

    def effect(self, weights: int | np.ndarray) -> Row:
        """The same, also in residual standard deviations."""
        found, sizes = self.estimate(weights), {"d": "estimate", "d_low": "ci_low", "d_high": "ci_high"}
        return found | {size: found[raw] / self.residual_sd for size, raw in sizes.items()}

    def test(self, columns: list[int]) -> Row:
        """The Wald test that these coefficients are all zero. With clusters it takes Hotelling's form, because
        the covariance rests on only as many observations as there are people."""
        params, cov, count = self.params[columns], self.cov[np.ix_(columns, columns)], len(columns)
        df = self.df - count + 1 if self.clustered else self.df
        spread = np.linalg.eigvalsh(cov)
        if df < 1 or spread[0] <= TINY * spread[-1]:
            raise NotEstimable("too few conditions have values that differ between participants")
        f = float(params @ np.linalg.solve(cov, params)) / count * df / self.df
        return {"f": f, "df1": count, "df2": df, "p": special.fdtrc(count, df, f)}


class Design:
    """Predictors that have been checked, so that any number of outcomes can be fitted on them."""

    def __init__(self, x: np.ndarray, people: ArrayLike, tracks: ArrayLike | None = None) -> None:
        codes = pd.factorize(np.asarray(people))[0]
        self.x, self.people = x, count_people(codes)
        self.options: Row = {"cov_type": "HC3"}
        self.errors = "HC3"
        if tracks is not None:
            groups = np.column_stack([codes, pd.factorize(np.asarray(tracks))[0]])
            if groups[:, 1].max() + 1 < FEWEST_PEOPLE:
                raise NotEstimable(f"it takes ratings of {FEWEST_PEOPLE} different tracks")
            self.options = {"cov_type": "cluster", "cov_kwds": {"groups": groups}}
            self.errors = "clustered by participant and by track"
        elif self.people < len(x):
            self.options = {"cov_type": "cluster", "cov_kwds": {"groups": codes}}
            self.errors = "clustered by participant"
        basis, strengths, _ = np.linalg.svd(x / np.maximum(np.abs(x).max(axis=0), TINY), full_matrices=False)
        if len(x) < x.shape[1] + 2 or strengths[-1] < 1e-7 * strengths[0] or (basis**2).sum(axis=1).max() > 1 - 1e-7:
            raise NotEstimable("there are too few participants in some conditions to tell the predictors apart")

    def fit(self, y: np.ndarray) -> Fit:
        if np.ptp(y) < TINY:
            raise NotEstimable("it is the same for everyone")
        from statsmodels.regression.linear_model import OLS  # slow to load, and an export fits nothing

        result = OLS(y, self.x, hasconst=True).fit(use_t=True, **self.options)
        if result.scale**0.5 < 1e-6 * y.std():
            raise NotEstimable("the conditions fix it completely, which leaves nothing to test")
        df = getattr(result, "df_resid_inference", result.df_resid)
        return Fit(result.params, result.cov_params_default, float(df), self.errors != "HC3", result.scale**0.5)


def count_people(people: ArrayLike) -> int:
    """Refuses a sample too small for robust errors."""
    count = len(pd.unique(np.asarray(people)))
    if count < FEWEST_PEOPLE:
        raise NotEstimable(f"it takes {FEWEST_PEOPLE} participants with these values, and there are {count}")
    return count


def span(x: np.ndarray) -> np.ndarray:
    """Orthonormal columns that control for the same as those of `x`, without its redundant ones."""
    basis, strengths, _ = np.linalg.svd(x, full_matrices=False)
    return basis[:, strengths > 1e-7 * max(strengths.max(initial=0), 1)]


def dummies(values: ArrayLike) -> np.ndarray:
    codes = pd.factorize(np.asarray(values))[0]
    return (codes[:, None] == np.arange(codes.max(initial=-1) + 1)).astype(float)


def group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A row for each of the groups, which are numbered from 0."""
    sums = np.zeros((groups.max() + 1, *values.shape[1:]))
    np.add.at(sums, groups, values)
    return (sums.T / np.bincount(groups)).T


def standardized(values: ArrayLike) -> np.ndarray:
    numbers = np.asarray(values, float)
    return (numbers - numbers.mean(axis=0)) / np.maximum(numbers.std(axis=0), TINY)


def holm(p: ArrayLike) -> np.ndarray:
    """Holm's adjustment. Tests that were not made stay NaN, and do not count."""
    values = np.array(p, float)
    order = np.argsort(values)[: np.isfinite(values).sum()]
    values[order] = np.minimum(np.maximum.accumulate(values[order] * np.arange(len(order), 0, -1)), 1)
    return values


@contextmanager
def noting(row: Row) -> Iterator[None]:
    """If the block cannot estimate its part, the row's note says why."""
    try:
        yield
    except NotEstimable as reason:
        row["note"] = str(reason) if str(reason).startswith("not ") else f"not estimated: {reason}"


def table(rows: Iterable[Row], columns: str) -> pd.DataFrame:
    """A table that has these columns, and a note, however little was estimated."""
    frame = pd.DataFrame(list(rows), columns=[*columns.split(), "note"])
    return frame.assign(note=frame["note"].astype(object).fillna(""))
