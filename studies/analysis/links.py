"""Measured against perceived: one regression slope for each pair and scope."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from studies.analysis.bundle import Bundle

# Unexpectedness leads, because measured_serendipity shares the listener's liking with what is perceived.
PAIRS = [
    ("measured_diversity", "perceived_diversity"),
    ("measured_unexpectedness", "perceived_serendipity"),
    ("measured_serendipity", "perceived_serendipity"),
    ("measured_novelty", "perceived_novelty"),
]
ADJUSTED_FOR = {"measured_serendipity": ["mean_liking"]}
FEWEST_PEOPLE = 10
LEAST_SHARE = 0.02  # of a metric's variance that must be left within the conditions


@dataclass
class Link:
    measured: str
    perceived: str
    scope: str
    n: int
    r: float = np.nan
    """The correlation, after taking out what the scope controls for."""
    estimate: float = np.nan
    se: float = np.nan
    p: float = np.nan
    ci_low: float = np.nan
    ci_high: float = np.nan
    errors: str = ""
    adjusted_for: str = ""
    note: str = ""


def links(bundle: Bundle) -> pd.DataFrame:
    found = [
        asdict(link(bundle.data, measured, perceived, scope))
        for measured, perceived in PAIRS
        if perceived in bundle.with_role("score")
        for scope in ("pooled", "within_condition")
    ]
    return pd.DataFrame(found, columns=list(Link.__annotations__))


def link(data: pd.DataFrame, measured: str, perceived: str, scope: str) -> Link:
    covariates = ADJUSTED_FOR.get(measured, [])
    data = data.dropna(subset=[measured, perceived, *covariates])
    if scope == "within_condition":  # a condition's only row says nothing about the slope, and breaks HC3
        data = data[data.groupby("_condition", observed=True)[measured].transform("size") > 1]
    result = Link(measured, perceived, scope, len(data), adjusted_for=", ".join(covariates))
    people = data["participant"].nunique()
    if people < FEWEST_PEOPLE:
        result.note = f"not estimated: {people} participants have both values, and it takes {FEWEST_PEOPLE}"
        return result

    groups = data["_condition"].astype(str) if scope == "within_condition" else np.zeros(len(data))
    varying = [name for name in covariates if data[name].nunique() > 1]
    controls = np.column_stack([pd.get_dummies(groups).to_numpy(float), data[varying].to_numpy(float)])
    x, y = data[measured].to_numpy(float), data[perceived].to_numpy(float)
    x_left, y_left = (OLS(values, controls).fit().resid for values in (x, y))
    if x.std() < 1e-6 or y_left.std() < 1e-9 or x_left.var() < LEAST_SHARE * x.var():
        constant = measured if y_left.std() >= 1e-9 else perceived
        result.note = f"not informative: {constant} hardly varies" + (" here" if scope != "pooled" else "")
        return result

    model = OLS(y, np.column_stack([x, controls]))
    if people < len(data):
        fit = model.fit(cov_type="cluster", cov_kwds={"groups": pd.factorize(data["participant"])[0]}, use_t=True)
        result.errors = "clustered by participant"
    else:
        fit = model.fit(cov_type="HC3", use_t=True)
        result.errors = "HC3"
    result.r = float(np.corrcoef(x_left, y_left)[0, 1])
    result.estimate, result.se, result.p = float(fit.params[0]), float(fit.bse[0]), float(fit.pvalues[0])
    result.ci_low, result.ci_high = map(float, fit.conf_int()[0])
    return result
