"""Measured against perceived: one regression slope for each pair and scope."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from questionnaires.psychometrics.reliability import cronbach_alpha
from studies.analysis.dataset import Dataset, NotEstimable
from studies.analysis.regression import (
    TINY,
    Design,
    Row,
    count_people,
    dummies,
    group_means,
    noting,
    span,
    standardized,
    table,
)

# Unexpectedness leads, because measured_serendipity shares the listener's liking with what is perceived.
PAIRS = [
    ("measured_diversity", "perceived_diversity"),
    ("measured_unexpectedness", "perceived_serendipity"),
    ("measured_serendipity", "perceived_serendipity"),
    ("measured_novelty", "perceived_novelty"),
]
LIKING = "mean_liking"
ADJUSTED_FOR = {"measured_serendipity": [LIKING]}
LEAST_SHARE = 0.02  # of a metric's variance that must be left once a scope's controls are taken out
LEAST_INSTRUMENT_F = 10
SCOPES = {
    "pooled": "ignores the conditions, so their other effects can produce it",
    "within_condition": "has a fixed effect per condition",
    "between_conditions": "uses only what the random assignment did to the metric (two-stage least squares)",
    "within_person": "compares a person's lists with each other, holding condition and order fixed",
    "between_persons": "compares people's means",
    "beyond_traits": "is the slope within conditions, adjusted for the personal characteristics that were asked",
    "beyond_liking": "is the slope within conditions, adjusted for how much the tracks were liked",
}
MAIN_SCOPES = ("pooled", "within_condition")
COLUMNS = "measured perceived scope n r estimate se p ci_low ci_high df r_low r_high r_corrected errors adjusted_for"


@dataclass(frozen=True)
class Slope:
    """A regression on a metric and controls, ready for any outcome that has a value in each of `rows`."""

    rows: pd.DataFrame
    design: Design
    """The metric, less what the controls explain, and then the controls, which are orthonormal."""
    reduce: Callable[[np.ndarray], np.ndarray]
    """What the scope does to every variable first."""
    unassigned: np.ndarray | None = None
    """For two-stage least squares: the part of the metric that is not due to the conditions."""

    def fit(self, values: np.ndarray) -> Row:
        y = self.reduce(values)
        x, controls = self.design.x[:, 0], self.design.x[:, 1:]
        left = y - controls @ (controls.T @ y)
        if left.std() < TINY:
            raise NotEstimable("not informative: the answers hardly vary here")
        if self.unassigned is not None:  # the errors must come from the metric itself, not from its prediction
            y = y - self.unassigned * (x @ y) / (x @ x)
        found = self.design.fit(y).estimate(0)
        scale = float(np.linalg.norm(x) / np.linalg.norm(left))
        ends = {"r": "estimate", "r_low": "ci_low", "r_high": "ci_high"}
        found |= {name: min(max(found[raw] * scale, -1), 1) for name, raw in ends.items()}
        return {**found, "n": len(y), "errors": self.design.errors, "variance_left": left.var()}


def conditions(data: Dataset, rows: pd.DataFrame) -> np.ndarray:
    """A dummy per condition, and a cubic in each continuous factor."""
    cell = np.zeros(len(rows), int)
    curves = []
    for name in data.factors:
        if levels := data.levels(name):
            cell = cell * len(levels) + pd.factorize(rows[name])[0]
        else:
            curves.append(standardized(rows[name])[:, None] ** [1, 2, 3])
    return np.column_stack([dummies(cell), *curves])


def with_company(data: Dataset, rows: pd.DataFrame) -> pd.DataFrame:
    """Without any row that is alone in its condition. It says nothing about a slope there, and breaks HC3."""
    cells = [name for name in data.factors if data.levels(name)]
    return rows[rows.duplicated(cells, keep=False)] if cells else rows


def covariates(data: Dataset, measured: str, scope: str) -> list[str]:
    names = list(ADJUSTED_FOR.get(measured, []))
    if scope == "beyond_liking":
        names += [LIKING, "share_liked"]
    if scope == "beyond_traits":
        names += data.traits
    return [name for name in dict.fromkeys(names) if name in data.numbers]


def slope(data: Dataset, measured: str, perceived: str, scope: str) -> Slope:
    adjusted = covariates(data, measured, scope)
    rows = data.rows_for(measured, perceived, *data.factors, *(name for name in adjusted if name not in data.personal))
    count_people(rows["participant"])
    if scope != "pooled":
        rows = with_company(data, rows)
    if scope == "within_person":
        rows = rows[rows["participant"].duplicated(keep=False)]
    count_people(rows["participant"])
    people = pd.factorize(rows["participant"])[0]
    x = rows[measured].to_numpy(float)
    extra = rows[adjusted].astype(float)
    # Optional questions about the person must not thin the sample out, so their gaps get the mean.
    controls = np.column_stack([np.ones(len(rows)), standardized(extra.fillna(extra.mean()).fillna(0))])
    if scope not in ("pooled", "between_conditions"):
        controls = np.column_stack([controls, conditions(data, rows)])
    if scope == "within_person":
        controls = np.column_stack([controls, dummies(rows["trial"])])

    def reduce(values: np.ndarray) -> np.ndarray:
        if scope == "within_person":
            return values - group_means(values, people)[people]
        return group_means(values, people) if scope == "between_persons" else values

    controls = span(reduce(controls))
    left = reduce(x) - controls @ (controls.T @ reduce(x))
    if x.std() < 1e-6 or left.var() < LEAST_SHARE * x.var():
        raise NotEstimable(f"not informative: {measured} hardly varies" + (" here" if scope != "pooled" else ""))
    assigned = _assigned(left, controls, conditions(data, rows), people) if scope == "between_conditions" else None
    x = left if assigned is None else assigned
    design = Design(np.column_stack([x, controls]), np.arange(len(x)) if scope == "between_persons" else people)
    return Slope(rows, design, reduce, None if assigned is None else left - assigned)


def _assigned(x: np.ndarray, controls: np.ndarray, cells: np.ndarray, people: np.ndarray) -> np.ndarray:
    instruments = span(cells - controls @ (controls.T @ cells))
    count = instruments.shape[1]
    assigned = instruments @ (instruments.T @ x)
    if count and (x - assigned).var() < LEAST_SHARE * x.var():
        return assigned
    design = Design(np.column_stack([instruments, controls]), people)
    if not count or design.fit(x).test(list(range(count)))["f"] < LEAST_INSTRUMENT_F:
        raise NotEstimable("not informative: the conditions moved the metric too little")
    return assigned


def link(data: Dataset, measured: str, perceived: str, scope: str) -> Row:
    row: Row = {"measured": measured, "perceived": perceived, "scope": scope}
    row |= {"n": len(data.rows_for(measured, perceived)), "adjusted_for": ", ".join(covariates(data, measured, scope))}
    with noting(row):
        model = slope(data, measured, perceived, scope)
        row |= model.fit(model.rows[perceived].to_numpy(float))
        if scope in MAIN_SCOPES and (items := data.items_of(perceived)):
            # Controls take true variance out of the score and leave its error in, so less of the rest is reliable.
            error = (1 - cronbach_alpha(data.keyed(model.rows, items))) * model.rows[perceived].var(ddof=0)
            reliability = 1 - error / row["variance_left"]
            row["r_corrected"] = row["r"] / reliability**0.5 if reliability > row["r"] ** 2 else np.nan
    return row


def pairs(data: Dataset, paths: Iterable[tuple[str, str]] = ()) -> list[tuple[str, str]]:
    """The usual pairs, their side-by-side forms, and each of `paths` that leads from a metric to a rating."""
    compared = [(m.replace("measured_", "difference_"), p.replace("perceived_", "comparative_")) for m, p in PAIRS]
    rated = {*data.with_role("score"), *data.ratings}
    found = [(m, p) for m, p in [*PAIRS, *compared, *paths] if m in data.with_role("metric") and p in rated]
    return list(dict.fromkeys(found))


def scopes(data: Dataset, measured: str) -> list[str]:
    applies = {
        # Adjusting for liking, which the conditions also change, would undo the randomization.
        "between_conditions": bool(data.factors) and measured not in ADJUSTED_FOR,
        "within_person": data.repeated,
        "between_persons": data.repeated,
        "beyond_traits": bool(data.traits),
        "beyond_liking": LIKING in data.numbers,
    }
    return [scope for scope in SCOPES if applies.get(scope, True)]


def links(data: Dataset, linked: list[tuple[str, str]], only: Iterable[str] = ()) -> pd.DataFrame:
    return table((link(data, *pair, scope) for pair in linked for scope in only or scopes(data, pair[0])), COLUMNS)
