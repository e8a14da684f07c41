"""Step one for WLSMV: each response alone, regressed on the predictors."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from questionnaires.psychometrics.algebra import Array, degenerate
from questionnaires.psychometrics.errors import FitError

FAR = 20.0  # stands for infinity on the standard normal scale
SIDES = np.array([[-1.0], [1.0]])  # of a lower and an upper bound
LAST_STEP = 3e-5  # of Newton's method; the error that it leaves is about its square


@dataclass(frozen=True)
class Margin:
    """A row enters the likelihood of a pair through two coordinates.

    For an ordinal response they are the lower and upper bound of its latent residual. For a continuous one they are
    the standardized residual and the log of the residual deviation.
    """

    estimates: Array  # thresholds and slopes; or intercept, slopes and residual variance
    influence: Array  # rows by estimates; the estimates' error is the sum over rows
    present: Array
    coordinates: Array  # 2 by rows
    gradient: Array  # of the coordinates: 2 by rows by estimates
    residual: Array  # the expected standardized residual
    category: Array | None = None


def density(z: Array) -> Array:
    return np.exp(-0.5 * z * z) / np.sqrt(2 * np.pi)


def between(lower: Array, upper: Array) -> Array:
    """Φ(upper) - Φ(lower), taken in the left tail, where Φ keeps its digits."""
    side = np.where(lower > 0, -1.0, 1.0)
    return np.maximum(side * (ndtr(side * upper) - ndtr(side * lower)), 1e-150)


def ordered_probit(name: str, answers: Array, predictors: Array) -> Margin:
    """P(y ≤ c) = Φ(τ[c] - x'b), by Newton's method. The log-likelihood is concave."""
    present = ~np.isnan(answers)
    used, counts = np.unique(answers[present], return_counts=True)
    category, cuts = np.where(present, np.searchsorted(used, answers), 0), len(used) - 1
    gradient = np.empty((2, len(answers), cuts + predictors.shape[1]))
    gradient[0, :, :cuts] = np.eye(cuts + 1, cuts, -1)[category]
    gradient[1, :, :cuts] = np.eye(cuts + 1, cuts)[category]
    gradient[:, :, cuts:] = -predictors
    # A missing answer lies between the two infinities, so it scores zero.
    infinite = np.array([category == 0, category == cuts]) | ~present
    gradient[infinite] = 0
    offset = infinite * SIDES * FAR
    stacked = gradient.reshape(-1, gradient.shape[2])

    estimates = np.concatenate([ndtri(counts.cumsum()[:-1] / counts.sum()), np.zeros(predictors.shape[1])])
    for _ in range(40):
        bounds = gradient @ estimates + offset
        pull = density(bounds) / between(*bounds) * SIDES
        scores = pull[0, :, None] * gradient[0] + pull[1, :, None] * gradient[1]
        products = scores.T @ scores
        try:
            step = np.linalg.solve(products + stacked.T * (pull * bounds).ravel() @ stacked, scores.sum(axis=0))
        except np.linalg.LinAlgError:
            break
        if np.abs(step).max() < LAST_STEP:
            if np.diag(products).min() < 1e-9 or len(degenerate(products)):
                break
            influence, bounds = scores @ np.linalg.inv(products), bounds + gradient @ step
            return Margin(estimates + step, influence, present, bounds, gradient, -pull.sum(axis=0), category)
        while (np.diff((estimates + step)[:cuts]) <= 0).any():
            step /= 2
        estimates = estimates + step
    message = (
        f"The regression of '{name}' on the predictors did not converge: they predict some of its answers perfectly, "
        "as when everyone in a condition chose the highest category. Leave out the item or that predictor."
    )
    raise FitError("no_convergence", message)


def linear(name: str, values: Array, predictors: Array) -> Margin:
    """Least squares, with the maximum likelihood variance. `values` should be standardized."""
    present = ~np.isnan(values)
    design = np.column_stack([np.ones(len(values)), predictors]) * present[:, None]
    values = np.where(present, values, 0)
    coefficients = np.linalg.lstsq(design, values)[0]
    residual = values - design @ coefficients
    if (variance := residual @ residual / present.sum()) < 1e-10:
        raise FitError("not_positive_definite", f"The predictors determine '{name}' exactly. Leave it out.")
    z = residual / np.sqrt(variance)
    gradient = np.zeros((2, len(values), len(coefficients) + 1))
    gradient[0] = np.column_stack([-design / np.sqrt(variance), -z / (2 * variance)])
    gradient[1, :, -1] = present / (2 * variance)
    scores = -z[:, None] * gradient[0] - gradient[1]
    if len(degenerate(products := scores.T @ scores)):
        message = f"'{name}' varies too little to be treated as continuous. If it is binary, list it in `ordered`."
        raise FitError("bad_data", message)
    coordinates = np.array([z, np.full(len(z), np.log(variance) / 2)])
    return Margin(
        np.append(coefficients, variance), scores @ np.linalg.inv(products), present, coordinates, gradient, z
    )
