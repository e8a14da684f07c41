"""Who took part and who left, and the means of the conditions."""

import numpy as np
import pandas as pd
from scipy import stats

from studies.analysis.dataset import Dataset, NotEstimable
from studies.analysis.regression import Row, noting, table

LEFT = ("dropped", "withdrawn")
SHUFFLES = 9999


def flow(participants: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    status, randomized = participants["status"], participants["randomized"] == 1
    answered = data.rows.dropna(subset=data.outcomes, how="all") if data.outcomes else data.rows[:0]
    stages = {
        "Consented": len(participants),
        "Screened out": (status == "screened_out").sum(),
        "Left before assignment": (~randomized & status.isin(LEFT)).sum(),
        "Not yet assigned": (~randomized & (status == "active")).sum(),
        "Randomized": randomized.sum(),
        "Dropped out": (randomized & (status == "dropped")).sum(),
        "Withdrew": (randomized & (status == "withdrawn")).sum(),
        "Still under way": (randomized & (status == "active")).sum(),
        "Finished": (status == "finished").sum(),
        "Gave at least one outcome": answered["participant"].nunique(),
    }
    return pd.DataFrame({"stage": list(stages), "participants": list(stages.values())})


def dropout(data: Dataset) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Counts and a test for each factor. For a within factor the unit is the trial begun: nobody can leave
    twice, so that compares the hazards of leaving."""
    ended = data.rows[data.rows["status"] != "active"]
    counts, tests = [], []
    for factor in data.factors:
        between = factor in data.personal
        rows = (ended.drop_duplicates("participant") if between else ended).dropna(subset=factor)
        left = rows["status"].isin(LEFT)
        if not between:
            left &= (rows["trial_complete"] == 0) & rows["list_error"].isna()
        seen = left.groupby(data.cells(rows, [factor]), observed=True).agg(["size", "sum"])
        unit = "participants" if between else "trials"
        counts += [(factor, level, unit, began, lost, lost / began) for level, began, lost in seen.itertuples()]
        tests.append({"factor": factor})
        with noting(tests[-1]):
            tests[-1] |= independence(np.column_stack([seen["sum"], seen["size"] - seen["sum"]]).astype(int))
    columns = ["factor", "level", "unit", "began", "left", "share"]
    return pd.DataFrame(counts, columns=columns), table(tests, "factor chi2 df p method")


def independence(counts: np.ndarray) -> Row:
    """Pearson's χ². Where expected counts are small, p comes from random tables with the same margins."""
    if len(counts) < 2 or not counts.sum(axis=0).all():
        raise NotEstimable("not tested: nobody left" if not counts[:, 0].any() else "there is nothing to compare")
    chi2, p, df, expected = stats.chi2_contingency(counts, correction=False)
    if expected.min() >= 5:
        return {"chi2": chi2, "df": df, "p": p, "method": "asymptotic"}
    tables = stats.random_table(counts.sum(axis=1), counts.sum(axis=0), seed=0).rvs(SHUFFLES)
    larger = (((tables - expected) ** 2 / expected).sum(axis=(1, 2)) >= chi2 - 1e-9).sum()
    return {"chi2": chi2, "df": df, "p": (larger + 1) / (SHUFFLES + 1), "method": "Monte Carlo"}


def marks(data: Dataset, role: str) -> pd.DataFrame:
    """How many of the randomized have each flag, or fit each exclusion rule."""
    people = data.rows.drop_duplicates("participant")
    rows = [
        (name, column.label, "before" if column.baseline else "after", int((people[name] > 0).sum()))
        for name, column in data.columns.items()
        if column.role == role and name in data.personal
    ]
    return pd.DataFrame(rows, columns=["name", "meaning", "assignment", "participants"])


def condition_means(data: Dataset, variables: list[str]) -> pd.DataFrame:
    """With 95% t intervals. Someone who met a condition several times counts once, with their mean."""
    found = []
    cells = data.cells(data.rows, data.factors), data.cells(data.rows, data.factors_for("participant"))
    for variable in variables:
        rows = data.rows_for(variable)
        condition = cells[variable in data.personal].loc[rows.index]
        people = rows[variable].groupby([condition, rows["participant"]], observed=True).mean()
        for label, n, mean, sd in people.groupby(level=0, observed=True).agg(["size", "mean", "std"]).itertuples():
            margin = stats.t.ppf(0.975, n - 1) * sd / n**0.5
            found.append((variable, label, n, mean, sd, mean - margin, mean + margin))
    return pd.DataFrame(found, columns=["variable", "condition", "n", "mean", "sd", "ci_low", "ci_high"])
