"""How consistently a scale's items measure."""

import numpy as np
from numpy.typing import ArrayLike


def cronbach_alpha(items: ArrayLike) -> float:
    """From keyed answers, a column per item. Rows with a gap are left out. NaN if it is not defined."""
    values = np.asarray(items, float)
    values = values[~np.isnan(values).any(axis=1)]
    rows, count = values.shape
    if rows < 2 or count < 2 or not (total := values.sum(axis=1).var(ddof=1)):
        return float("nan")
    return float(count / (count - 1) * (1 - values.var(axis=0, ddof=1).sum() / total))


def item_rest_correlations(items: ArrayLike) -> list[float]:
    """Of each item with the sum of the others, from keyed answers. Rows with a gap are left out."""
    values = np.asarray(items, float)
    values = values[~np.isnan(values).any(axis=1)]
    if len(values) < 2:
        return [float("nan")] * values.shape[1]
    own = values - values.mean(axis=0)
    rest = own.sum(axis=1, keepdims=True) - own
    lengths = np.linalg.norm(own, axis=0) * np.linalg.norm(rest, axis=0)
    return list((own * rest).sum(axis=0) / np.where(lengths > 0, lengths, np.nan))
