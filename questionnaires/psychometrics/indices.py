"""Measures of fit that follow from the tests of a model and of its baseline. The names are lavaan's."""

import numpy as np
from scipy.special import chdtrc, chndtr, chndtrinc

from questionnaires.psychometrics.estimator import ChiSquare


def fit_indices(test: ChiSquare, baseline: ChiSquare, multiplier: int) -> dict[str, float]:
    plain = np.maximum(test.stat, 0) if test.df else 0.0
    fit = _comparison(plain, test.df, baseline.stat, baseline.df) | _rmsea(plain, test.df, multiplier)
    if test.scaling is None or baseline.scaling is None:
        return fit
    stat = _scaled(test)
    # Without a shift, the RMSEA scales the degrees of freedom instead. That changes only its interval and test.
    misfit, df = (plain, test.df * test.scaling) if test.shift is None and stat > 0 else (stat, test.df)
    scaled = _comparison(stat, test.df, _scaled(baseline), baseline.df) | _rmsea(misfit, df, multiplier)
    factors = {"chisq.scaling.factor": test.scaling, "baseline.chisq.scaling.factor": baseline.scaling}
    return fit | {f"{name}.scaled": value for name, value in scaled.items()} | factors


def _scaled(test: ChiSquare) -> float:
    if not test.df:
        return 0.0
    return test.stat / test.scaling + (test.shift or 0) if test.scaling and test.scaling > 0 else np.nan


def _comparison(stat: float, df: int, baseline: float, baseline_df: int) -> dict[str, float]:
    excess = np.maximum(stat - df, 0)
    worst = np.maximum(baseline - baseline_df, excess)
    comparable = df and baseline_df and baseline != baseline_df
    return {
        "chisq": stat,
        "df": df,
        "pvalue": chdtrc(df, stat) if df else np.nan,
        "baseline.chisq": baseline,
        "baseline.df": baseline_df,
        "baseline.pvalue": chdtrc(baseline_df, baseline) if baseline_df else np.nan,
        "cfi": 1 - excess / worst if worst else 1.0,
        "tli": 1 - (stat / df - 1) / (baseline / baseline_df - 1) if comparable else 1.0,
    }


def _rmsea(stat: float, df: float, multiplier: int) -> dict[str, float]:
    """With its 90% interval, and the test of RMSEA ≤ 0.05."""
    size = multiplier * (df or 1)

    def bound(probability: float) -> float:
        """From the noncentrality under which a smaller statistic has this probability."""
        if not df or chndtr(stat, df, 0) < probability:
            return 0.0
        return np.sqrt(chndtrinc(stat, df, probability) / size)

    return {
        "rmsea": np.sqrt(np.maximum(stat - df, 0) / size),
        "rmsea.ci.lower": bound(0.95),
        "rmsea.ci.upper": bound(0.05),
        "rmsea.pvalue": 1 - chndtr(stat, df, 0.05**2 * size) if df else np.nan,
    }
