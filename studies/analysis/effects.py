"""What the conditions did: tests of factors, interactions and order, and contrasts between levels."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from itertools import combinations

import numpy as np
import pandas as pd

from questionnaires.psychometrics import FitError, mixed_model
from studies.analysis.dataset import Dataset, NotEstimable
from studies.analysis.regression import Design, Fit, Row, count_people, holm, noting, table

ORDER = "order"
HIGHEST_INTERACTION = 3


@dataclass(frozen=True)
class Factorial:
    """Sum coding, so that a factor's effect is averaged over the levels of the others."""

    rows: pd.DataFrame
    design: Design
    terms: dict[str, list[int]]
    codes: dict[str, dict[str, np.ndarray]]
    """For each factor, how each level is coded. A continuous factor's levels are the ends of its range."""
    simplified: bool


def factorial(data: Dataset, outcome: str) -> Factorial:
    factors = data.factors_for(outcome)
    rows = data.rows_for(outcome, *factors)
    people = count_people(rows["participant"])
    coded = {name: _coded(rows[name], data.levels(name)) for name in factors}
    main = {name: block for name, (block, _) in coded.items()}
    order = {ORDER: _coded(rows["trial"], sorted(rows["trial"].unique()))[0]} if people < len(rows) else {}
    interactions = {
        ":".join(names): reduce(_products, [main[name] for name in names])
        for size in range(2, HIGHEST_INTERACTION + 1)
        for names in combinations(factors, size)
    }

    def model(blocks: dict[str, np.ndarray], simplified: bool) -> Factorial:
        design = Design(np.column_stack([np.ones(len(rows)), *blocks.values()]), rows["participant"])
        ends = np.cumsum([1, *(block.shape[1] for block in blocks.values())])
        terms = {name: list(range(ends[place], ends[place + 1])) for place, name in enumerate(blocks)}
        return Factorial(rows, design, terms, {name: codes for name, (_, codes) in coded.items()}, simplified)

    try:
        return model(main | interactions | order, False)
    except NotEstimable:
        return model(main | order, True)


def _coded(values: pd.Series, levels: list) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    if values.nunique() < 2:
        raise NotEstimable(f"everyone with a value has the same {values.name}")
    if not levels:
        low, high = values.min(), values.max()
        ends = {f"{low:.3g}": np.array([-0.5]), f"{high:.3g}": np.array([0.5])}
        return ((values.to_numpy(float) - low) / (high - low) - 0.5)[:, None], ends
    present = pd.Index(levels).intersection(values.unique(), sort=False)
    coding = np.vstack([np.eye(len(present) - 1), -np.ones(len(present) - 1)])
    return coding[present.get_indexer(values)], dict(zip(present, coding, strict=True))


def _products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)


def effects(data: Dataset, outcomes: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tests, Holm-adjusted over these outcomes, and the contrasts, Holm-adjusted over a factor's pairs."""
    tests: list[Row] = []
    contrasts: list[Row] = []
    for outcome in filter(data.factors_for, outcomes):
        failure: Row = {"outcome": outcome}
        with noting(failure):
            model = factorial(data, outcome)
            fit = model.design.fit(model.rows[outcome].to_numpy(float))
            about = {"outcome": outcome, "n": len(model.rows), "participants": model.design.people}
            for term, columns in model.terms.items():
                tests.append({**about, "term": term, "errors": model.design.errors, "simplified": model.simplified})
                with noting(tests[-1]):
                    tests[-1] |= fit.test(columns)
            contrasts += [{**about, **row} for row in _contrasts(model, fit)]
        if "note" in failure:
            tests.append(failure)
    tested = table(tests, "outcome term n participants f df1 df2 p p_holm errors simplified")
    compared = table(
        contrasts, "outcome factor level reference n participants estimate se ci_low ci_high d d_low d_high df p p_holm"
    )
    return _adjusted(tested, "term"), _adjusted(compared, "outcome", "factor")


def _contrasts(model: Factorial, fit: Fit) -> Iterator[Row]:
    for factor, codes in model.codes.items():
        for reference, level in combinations(codes, 2):
            weights = np.zeros(len(fit.params))
            weights[model.terms[factor]] = codes[level] - codes[reference]
            yield {"factor": factor, "level": level, "reference": reference, **fit.effect(weights)}


def mixed_tests(data: Dataset, outcomes: list[str]) -> pd.DataFrame:
    """The same terms with a random intercept for each person, and Satterthwaite's degrees of freedom."""
    tests: list[Row] = []
    for outcome in (name for name in outcomes if name not in data.personal):
        with suppress(NotEstimable, FitError):
            model = factorial(data, outcome)
            rows = model.rows.assign(**{ORDER: model.rows["trial"].astype(str)})
            found = mixed_model(rows, outcome, list(model.terms), "participant")
            named = found.anova.rename(columns={"F": "f", "df_num": "df1", "df_den": "df2"})
            tests += named.assign(outcome=outcome, n=found.n, participants=found.groups).to_dict("records")
    return _adjusted(table(tests, "outcome term n participants f df1 df2 p p_holm"), "term")


def _adjusted(frame: pd.DataFrame, *family: str) -> pd.DataFrame:
    for _, group in frame.groupby(list(family)):
        frame.loc[group.index, "p_holm"] = holm(group["p"])
    return frame
