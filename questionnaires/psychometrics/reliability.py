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
