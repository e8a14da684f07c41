"""The reliability and validity of scales, from a confirmatory factor analysis."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from common.errors import InputError
from questionnaires.psychometrics.algebra import Array
from questionnaires.psychometrics.reliability import cronbach_alpha, item_rest_correlations
from questionnaires.psychometrics.solution import Solution

MIN_ITEMS = 3


@dataclass(frozen=True)
class Cutoffs:
    """Common rules of thumb. They only decide what is suggested."""

    loading: float = 0.4
    weak_loading: float = 0.7  # matters only in a scale whose AVE is too low
    ave: float = 0.5
    omega: float = 0.7
    htmt: float = 0.85
    cross_loading: float = 0.3  # standardized, as expected from its modification index
    modification_index: float = 10.83


@dataclass(frozen=True)
class ScaleQuality:
    scales: pd.DataFrame
    items: pd.DataFrame
    correlations: pd.DataFrame
    htmt: pd.DataFrame
    htmt2: pd.DataFrame
    suggestions: pd.DataFrame
    warnings: tuple[str, ...]


def scale_quality(cfa: Solution, cutoffs: Cutoffs | None = None) -> ScaleQuality:
    """For every factor with observed items. An item counts as reversed if its loading is negative.

    From standardized loadings λ: AVE = mean λ², and omega = (Σ|λ|)² / ((Σ|λ|)² + Σ(1 - λ²)).
    Alpha and the item-rest correlations use the rows that answered the whole scale; HTMT uses Pearson's r, from
    pairwise covariances.
    """
    table = cfa.parameters
    loadings = table[(table.op == "=~") & table.rhs.isin(cfa.data.columns)]
    if loadings.empty:
        raise InputError("Scale quality needs a model with a factor (=~).")
    items, scales, members = [], [], {}
    for factor, rows in loadings.groupby("lhs", sort=False):
        members[factor], loading = list(rows.rhs), rows.std_all.to_numpy()
        keyed = (cfa.data[members[factor]] * np.where(loading < 0, -1, 1)).dropna().to_numpy()
        without = [cronbach_alpha(np.delete(keyed, at, axis=1)) for at in range(len(rows))]
        columns = {"item_rest": item_rest_correlations(keyed), "alpha_without": without, "reversed": loading < 0}
        items.append(pd.DataFrame({"factor": factor, "item": members[factor], "loading": loading} | columns))
        common, ave = np.abs(loading).sum() ** 2, np.mean(loading**2)
        omega = common / (common + (1 - loading**2).sum())
        scales.append((factor, len(rows), len(keyed), cronbach_alpha(keyed), omega, ave, np.sqrt(ave)))

    names = list(members)
    correlations, covariances = cfa.factor_correlations.loc[names, names], cfa.data.cov()
    pearson = covariances.abs() / np.outer(cfa.data.std(), cfa.data.std())
    htmt, htmt2 = (_htmt(pearson, members, geometric) for geometric in (False, True))
    summary = pd.DataFrame(scales, columns=["factor", "items", "n", "alpha", "omega", "ave", "sqrt_ave"])
    summary["highest_correlation"] = _off_diagonal(correlations).max().to_numpy()
    summary["discriminant"] = summary.sqrt_ave > summary.highest_correlation.fillna(0)
    summary["highest_htmt"] = _off_diagonal(htmt).max().to_numpy()
    by_item, cutoffs = pd.concat(items, ignore_index=True), cutoffs or Cutoffs()
    advice = [*_about_scales(summary, correlations, htmt, cutoffs), *_about_items(cfa, summary, by_item, cutoffs)]
    suggestions = pd.DataFrame(advice, columns=["factor", "item", "reason"])
    return ScaleQuality(summary, by_item, correlations, htmt, htmt2, suggestions, cfa.warnings)


def _off_diagonal(matrix: pd.DataFrame) -> pd.DataFrame:
    return matrix.abs().mask(np.eye(len(matrix), dtype=bool))


def _htmt(correlations: pd.DataFrame, members: dict[str, list[str]], geometric: bool) -> pd.DataFrame:
    """The mean correlation between two scales' items, over the geometric mean of those within each."""

    def mean(values: Array) -> float:
        if not values.size:
            return np.nan
        return np.exp(np.log(np.maximum(values, 1e-300)).mean()) if geometric else values.mean()

    def block(a: str, b: str) -> Array:
        return correlations.loc[members[a], members[b]].to_numpy()

    within = {name: mean(block(name, name)[np.triu_indices(len(items), 1)]) for name, items in members.items()}
    result = pd.DataFrame(1.0, list(members), list(members))
    for a, b in combinations(members, 2):
        result.loc[a, b] = result.loc[b, a] = mean(block(a, b)) / (np.sqrt(within[a] * within[b]) or np.nan)
    return result


def _about_scales(
    scales: pd.DataFrame, correlations: pd.DataFrame, htmt: pd.DataFrame, cutoffs: Cutoffs
) -> Iterator[tuple[str, str, str]]:
    for scale in scales.itertuples():
        reasons = []
        if scale.items < MIN_ITEMS:
            reasons.append(f"It has fewer than {MIN_ITEMS} items.")
        if scale.ave < cutoffs.ave:
            reasons.append(f"Its AVE is {scale.ave:.2f}, below {cutoffs.ave}.")
        if scale.omega < cutoffs.omega:
            reasons.append(f"Its omega is {scale.omega:.2f}, below {cutoffs.omega}.")
        if scale.highest_correlation >= scale.sqrt_ave:
            other = _off_diagonal(correlations)[scale.factor].idxmax()
            numbers = f"({scale.highest_correlation:.2f}) is above the root of its AVE ({scale.sqrt_ave:.2f})"
            reasons.append(f"Its correlation with '{other}' {numbers}.")
        if scale.highest_htmt > cutoffs.htmt:
            other = _off_diagonal(htmt)[scale.factor].idxmax()
            reasons.append(f"Its HTMT with '{other}' is {scale.highest_htmt:.2f}, above {cutoffs.htmt}.")
        yield from ((scale.factor, "", reason) for reason in reasons)


def _about_items(
    cfa: Solution, scales: pd.DataFrame, items: pd.DataFrame, cutoffs: Cutoffs
) -> Iterator[tuple[str, str, str]]:
    indices = cfa.modification_indices()
    large = (indices.mi > cutoffs.modification_index) & (indices.std_epc.abs() > cutoffs.cross_loading)
    crossing = indices[(indices.op == "=~") & large].drop_duplicates("rhs").set_index("rhs")
    for scale in scales.itertuples():
        own = items[items.factor == scale.factor]
        advice = "Consider dropping it." if len(own) > MIN_ITEMS else "Dropping it would leave too few items."
        for item in own.itertuples():
            reasons, size = [], abs(item.loading)
            if size < cutoffs.loading:
                reasons.append(f"Its loading is {size:.2f}, below {cutoffs.loading}.")
            elif scale.ave < cutoffs.ave and size == own.loading.abs().min() < cutoffs.weak_loading:
                reasons.append(f"It has the lowest loading ({size:.2f}) in a scale with a low AVE.")
            if item.item in crossing.index:
                other = crossing.loc[item.item]
                reasons.append(f"It also loads on '{other.lhs}' (about {other.std_epc:.2f}; index {other.mi:.0f}).")
            if reasons:
                yield scale.factor, item.item, " ".join([*reasons, advice])
