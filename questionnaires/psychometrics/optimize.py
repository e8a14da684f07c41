"""Finding the estimates: Gauss-Newton (for ML, Fisher scoring) with Marquardt's damping.

Steps are scaled by the information, and the search stops on the predicted gain in fit. Neither has units.
"""

import numpy as np

from questionnaires.psychometrics.algebra import Array, degenerate, unit_diagonal
from questionnaires.psychometrics.errors import FitError, listing
from questionnaires.psychometrics.estimator import Estimator
from questionnaires.psychometrics.implied import Implied
from questionnaires.psychometrics.starts import restore_markers, starting_point

MAX_ITERATIONS = 1000
_GAIN = 1e-15
_ROUNDING = 1e-13  # of the discrepancy


def minimize(estimator: Estimator) -> Implied:
    model = estimator.model
    if (df := estimator.degrees_of_freedom()) < 0:
        message = (
            f"The model is not identified: it has more free parameters than the data have moments (df = {df}). "
            "A factor on its own needs three items."
        )
        raise FitError("not_identified", message)
    try:
        start = starting_point(model, estimator.matrix[:, : len(model.responses)])
        allowed = np.isfinite(estimator.discrepancy(start))
    except np.linalg.LinAlgError:
        allowed = False
    if not allowed:
        message = "The fixed values imply a covariance matrix that is not positive definite. Free some of them."
        raise FitError("not_positive_definite", message)

    found, converged = _descend(estimator, start)
    information = estimator.score(found)[1]
    flat = degenerate(information)
    drift = np.abs(found.parameters - start.parameters) * unit_diagonal(estimator.score(start)[1])[1]
    if not converged or (len(flat) and drift.max() > 100):
        names = listing(found.model.parameter_names(np.flatnonzero(drift > drift.max() / 3)))
        message = (
            f"The fit did not converge: it kept moving in {names}. "
            "Look for items that hardly correlate, factors with only two items, or too few rows."
        )
        raise FitError("no_convergence", message)
    if len(flat):
        message = (
            f"The model is not identified: the data cannot determine {listing(found.model.parameter_names(flat))}. "
            "Fix or remove one of these parameters."
        )
        raise FitError("not_identified", message)
    return restore_markers(model, found)


def _descend(estimator: Estimator, point: Implied) -> tuple[Implied, bool]:
    value, damping = estimator.discrepancy(point), 1e-3
    identity = np.eye(len(point.parameters))
    for _ in range(MAX_ITERATIONS):
        score, information = estimator.score(point)
        information, scale = unit_diagonal(information)
        score = score / scale
        while True:
            step = np.linalg.solve(information + damping * identity, score)
            gain = step @ (score + damping * step)
            if gain < _GAIN:
                # Heavy damping also makes the gain small, so check that the slope is really gone.
                return point, bool(score @ np.linalg.solve(information + 1e-10 * identity, score) < 1e-10)
            trial, trial_value = _try(estimator, point, step / scale)
            achieved = (value - trial_value + _ROUNDING) / gain
            if achieved > 0:
                break
            damping = max(damping * 4, 1e-6)
        point, value = trial, trial_value
        damping = max(damping * 2, 1e-6) if achieved < 0.25 else max(damping / (10 if achieved > 0.75 else 1), 1e-12)
    return point, False


def _try(estimator: Estimator, point: Implied, step: Array) -> tuple[Implied, float]:
    try:
        trial = Implied(point.model, point.parameters + step)
        return trial, estimator.discrepancy(trial)
    except np.linalg.LinAlgError:
        return point, np.inf
