"""Who took part, the means of the conditions, and the reliability of the scales."""

import numpy as np
import pandas as pd
from scipy import stats

from questionnaires.psychometrics.reliability import cronbach_alpha
from studies.analysis.bundle import Bundle


def flow(bundle: Bundle) -> pd.DataFrame:
    statuses = bundle.codes("status")
    counts = bundle.participants["status"].value_counts().reindex(statuses, fill_value=0)
    return pd.DataFrame({"status": statuses, "participants": counts.to_numpy()})


def condition_means(bundle: Bundle) -> pd.DataFrame:
    """With 95% t intervals. A person is in a condition once, so the rows of one mean are independent."""
    rows = []
    for variable in [*bundle.with_role("metric"), *bundle.with_role("score")]:
        for condition, values in bundle.data.groupby("_condition", observed=True)[variable]:
            if n := values.count():
                margin = stats.t.ppf(0.975, n - 1) * values.sem() if n > 1 else np.nan
                mean = values.mean()
                rows.append((variable, condition, n, mean, values.std(), mean - margin, mean + margin))
    return pd.DataFrame(rows, columns=["variable", "condition", "n", "mean", "sd", "ci_low", "ci_high"])


def keyed_items(bundle: Bundle, construct: str) -> pd.DataFrame:
    book = bundle.codebook
    items = book[(book["role"] == "item") & (book["construct"] == construct)]
    answers = bundle.rows_for(construct)[list(items.index)].astype(float)
    for item in items.index[items["keying"] == "reverse"]:
        points = list(map(int, bundle.codes(item)))
        answers[item] = min(points) + max(points) - answers[item]
    return answers


def reliability(bundle: Bundle) -> pd.DataFrame:
    rows = []
    for construct in bundle.with_role("score"):
        items = keyed_items(bundle, construct).dropna()
        component = bundle.codebook.loc[construct, "component"]
        rows.append((construct, component, items.shape[1], len(items), cronbach_alpha(items)))
    return pd.DataFrame(rows, columns=["construct", "component", "items", "n", "alpha"])
