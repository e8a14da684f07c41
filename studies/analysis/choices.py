"""Lists side by side: which level was chosen or rated higher, and whether its place on the page mattered."""

import numpy as np
import pandas as pd
from scipy import stats

from studies.analysis.dataset import Dataset
from studies.analysis.regression import Design, Row, count_people, holm, noting, table
from studies.protocol.factors import VERSUS

COLUMNS = "n ties share chance ci_low ci_high p p_holm errors"


def share(hits: pd.Series, people: pd.Series, chance: float) -> Row:
    """A share against chance: exact if everyone chose once, and otherwise clustered by participant."""
    row: Row = {"n": len(hits), "share": hits.mean(), "chance": chance}
    with noting(row):
        if count_people(people) < len(hits) and hits.groupby(people).mean().nunique() > 1:
            design = Design(np.ones((len(hits), 1)), people)
            found = design.fit(hits.to_numpy(float) - chance).estimate(0)
            low, high = np.clip([found["ci_low"] + chance, found["ci_high"] + chance], 0, 1)
            return row | {"ci_low": low, "ci_high": high, "p": found["p"], "errors": design.errors}
        first = hits[~people.duplicated()]  # all of them, unless people do not differ at all
        test = stats.binomtest(int(first.sum()), len(first), chance)
        low, high = test.proportion_ci()
        errors = "exact" if len(first) == len(hits) else "exact, on each person's first choice"
        row |= {"ci_low": low, "ci_high": high, "p": test.pvalue, "errors": errors}
    return row


def choices(data: Dataset) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The shares of the levels and of the first place, among the answers that named a list."""
    chosen, placed = [], []
    for question in data.with_role("choice"):
        rows = data.rows_for(question, "sides")
        sides = [shown.split("|") for shown in rows["sides"]]
        rows = rows.assign(
            _among=[" or ".join(sorted(shown)) for shown in sides],
            _place=[
                shown.index(pick) if pick in shown else -1 for shown, pick in zip(sides, rows[question], strict=True)
            ],
        )
        for among, group in rows.groupby("_among"):
            levels, decided = among.split(" or "), group[group["_place"] >= 0]
            if len(levels) == 2:  # one share says it all, so it is the larger one
                levels = [max(levels, key=decided[question].tolist().count)]
            for level in levels:
                found = share(decided[question] == level, decided["participant"], 1 / len(sides[0]))
                chosen.append(
                    {"question": question, "among": among, "level": level, "ties": len(group) - len(decided), **found}
                )
        if len(decided := rows[rows["_place"] >= 0]):
            found = share(decided["_place"] == 0, decided["participant"], 1 / len(sides[0]))
            placed.append({"question": question, "ties": len(rows) - len(decided), **found})
    tables = table(chosen, f"question among level {COLUMNS}"), table(placed, f"question {COLUMNS}")
    return tables[0].assign(p_holm=holm(tables[0]["p"])), tables[1].assign(p_holm=holm(tables[1]["p"]))


def preferences(data: Dataset) -> pd.DataFrame:
    """For each rating that runs from list A to list B, and each pair of levels: how far it leans to the second
    level, and how far to whichever list stood second on the page."""
    found = []
    for name in (name for name in data.ratings if data.columns[name].midpoint is not None):
        rows = data.rows_for(name, "sides")
        factor = next(each for each in data.columns.values() if any(VERSUS in level for level in each.values))
        for pair, group in rows.groupby(factor.name):
            first, second = str(pair).split(VERSUS)
            row: Row = {"outcome": name, "level": second, "reference": first, "n": len(group)}
            with noting(row):
                side = np.where(group["sides"] == f"{first}|{second}", 1, -1)
                design = Design(np.column_stack([np.ones(len(group)), side]), group["participant"])
                fit = design.fit(group[name].to_numpy(float) - data.columns[name].midpoint)
                row |= fit.effect(0) | {f"{key}_position": fit.estimate(1)[key] for key in ("estimate", "p")}
            found.append(row)
    columns = (
        "outcome level reference n estimate se ci_low ci_high d d_low d_high p p_holm estimate_position p_position"
    )
    frame = table(found, columns)
    return frame.assign(p_holm=holm(frame["p"]))
