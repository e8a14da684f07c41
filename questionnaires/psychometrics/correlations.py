"""Step two for WLSMV: polychoric, polyserial and Pearson correlations, many pairs at a time."""

from collections.abc import Sequence

import numpy as np

from questionnaires.psychometrics.algebra import Array, unit_diagonal
from questionnaires.psychometrics.bivariate import LIMIT, Pearson, Polychoric, Polyserial
from questionnaires.psychometrics.errors import FitError
from questionnaires.psychometrics.margins import LAST_STEP, Margin

Likelihood = Polychoric | Polyserial | Pearson
_BY_CONTINUOUS_MEMBERS: list[type[Likelihood]] = [Polychoric, Polyserial, Pearson]
_CELLS_AT_ONCE = 8000  # more would not stay in the processor's cache


def correlate(margins: Sequence[Margin], names: Sequence[str], pattern: Array) -> tuple[Array, Array]:
    """The correlation of each pair (i < j), and the influence of each row on it (pairs by rows).

    Ordinal margins come first. `pattern` numbers the distinct values of the predictors.

    The influence is Muthén's (1984): with s the score of ρ, and g that of a margin's estimates in the pair's
    likelihood, it is (s - Σ over both margins of influence · Σ s g) / Σ s².
    """
    first, second = np.triu_indices(len(margins), 1)
    present = np.array([margin.present for margin in margins])
    coordinates = np.stack([margin.coordinates for margin in margins], axis=1)
    category = np.array([margin.category for margin in margins if margin.category is not None])
    together = present[first] & present[second]
    if len(first) and (counts := together.sum(axis=1)).min() < 3:
        a, b = names[first[counts.argmin()]], names[second[counts.argmin()]]
        raise FitError("too_few_rows", f"Too few rows have both '{a}' and '{b}': {counts.min()}.")

    correlations = _rough_correlations(margins)[first, second]
    scores = np.empty(together.shape)
    carried = [np.zeros((len(first), len(margin.estimates))) for margin in margins]
    continuous = (first >= len(category)).astype(int) + (second >= len(category))
    for kind, likelihood_of in enumerate(_BY_CONTINUOUS_MEMBERS):
        pairs = np.flatnonzero(continuous == kind)
        if not len(pairs):
            continue
        if likelihood_of is Polychoric:
            pair, row, weight, cell = _tabulate(category, first[pairs], second[pairs], together[pairs], pattern)
        else:
            pair, row, weight, cell = _one_cell_per_row(together[pairs])
        # The last cell stands for missing rows.
        score, products = np.zeros(len(pair) + 1), np.zeros((4, len(pair) + 1))
        for block in _blocks(pair):
            own, rows = pairs[pair[block]], row[:, block]
            which, local = pairs[pair[block.start] : pair[block.stop - 1] + 1], pair[block] - pair[block.start]
            likelihood = likelihood_of(coordinates[:, first[own], rows[0]], coordinates[:, second[own], rows[1]], local)
            correlations[which], score[block] = _maximize(likelihood, local, weight[block], correlations[which])
            products[:, block] = likelihood.sensitivities() * score[block]
        scores[pairs] = score[cell]
        for side, members in enumerate((first[pairs], second[pairs])):
            for at in np.unique(members):
                casewise = products[2 * side : 2 * side + 2].take(cell[members == at], axis=1)
                carried[at][pairs[members == at]] = (casewise @ margins[at].gradient).sum(axis=0)

    information = np.einsum("ij,ij->i", scores, scores)
    if len(perfect := np.flatnonzero(~(np.abs(correlations) < LIMIT - 1e-4) | (information < 1e-8))):
        message = (
            f"The correlation matrix is not positive definite: the correlation of '{names[first[perfect[0]]]}' and "
            f"'{names[second[perfect[0]]]}' is estimated at ±1. Leave one of them out, or merge rare categories."
        )
        raise FitError("not_positive_definite", message)
    for at, margin in enumerate(margins):
        own = np.flatnonzero((first == at) | (second == at))
        scores[own] -= carried[at][own] @ margin.influence.T
    scores /= information[:, None]
    return correlations, scores


def _rough_correlations(margins: Sequence[Margin]) -> Array:
    """Those of the expected residuals, corrected for the variance that categories lose."""
    residuals = np.array([margin.residual for margin in margins])
    observed, length = unit_diagonal(residuals @ residuals.T)
    kept = length / np.sqrt([margin.present.sum() for margin in margins])
    return np.clip(observed / np.outer(kept, kept), -0.9, 0.9)


def _one_cell_per_row(together: Array) -> tuple[Array, Array, Array, Array]:
    """For each cell its pair, a row with each of its two answers, and its count; for each pair and row its cell."""
    pair, row = np.nonzero(together)
    cell = np.full(together.shape, -1)
    cell[together] = np.arange(len(pair))
    return pair, np.array([row, row]), np.ones(len(pair)), cell


def _tabulate(
    category: Array, first: Array, second: Array, together: Array, pattern: Array
) -> tuple[Array, Array, Array, Array]:
    """Likewise, but rows with the same predictors and the same two answers share a cell."""
    size, patterns = category.max() + 1, pattern.max() + 1
    if patterns > len(pattern) / 8:
        return _one_cell_per_row(together)
    table = patterns * size * size
    keys = ((pattern * size + category) * size)[first] + category[second] + table * np.arange(len(first))[:, None]
    keys[~together] = table * len(first)
    counts = np.bincount(keys.ravel(), minlength=table * len(first) + 1)[:-1].astype(float)
    rows = np.empty(len(counts) + 1, int)
    rows[keys] = np.arange(len(pattern))
    rows = np.array([rows, rows])
    if patterns == 1:
        binary = category.max(axis=1) == 1
        for at in np.flatnonzero(binary[first] & binary[second]):
            _fill_empty_cell(counts, rows, at * table + np.array([[0, 1], [size, size + 1]]))
    filled = np.flatnonzero(counts)
    numbers = np.full(len(counts) + 1, -1)
    numbers[filled] = np.arange(len(filled))
    return filled // table, rows[:, filled], counts[filled], numbers[keys]


def _fill_empty_cell(counts: Array, rows: Array, keys: Array) -> None:
    """One empty cell in a 2 x 2 table would make ρ = ±1. It gets half a count, and the margins are kept."""
    if len(empty := np.argwhere(counts[keys] == 0)) == 1:
        i, j = empty[0]
        counts[keys] += (0.5 if i == j else -0.5) * np.array([[1, -1], [-1, 1]])
        rows[:, keys[i, j]] = rows[0, keys[i, 1 - j]], rows[1, keys[1 - i, j]]


def _blocks(pair: Array) -> list[slice]:
    """Runs of cells that hold whole pairs."""
    starts = np.unique(np.searchsorted(pair, pair[::_CELLS_AT_ONCE]))
    return [slice(start, stop) for start, stop in zip(starts, [*starts[1:], len(pair)], strict=True)]


def _maximize(likelihood: Likelihood, pair: Array, weight: Array, rho: Array) -> tuple[Array, Array]:
    """Newton's method, with bisection for a step that leaves the bracket. Gives ρ (NaN on failure) and the scores."""
    low, high = np.full(len(rho), -LIMIT), np.full(len(rho), LIMIT)
    for _ in range(60):
        scores, curvatures = likelihood.slopes(rho)
        slope, curvature = np.bincount(pair, weight * scores), np.bincount(pair, weight * curvatures)
        low, high = np.where(slope > 0, rho, low), np.where(slope < 0, rho, high)
        newton = rho - slope / np.minimum(curvature, -1e-300)
        target = np.where((low <= newton) & (newton <= high), newton, (low + high) / 2)
        if (settled := np.abs(step := target - rho) < LAST_STEP * (1 - rho**2)).all():
            break
        rho = target
    return np.where(settled, target, np.nan), scores + curvatures * step[pair]
