"""Reasons not to trust a solution that converged."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg
from scipy.special import chdtrc

from questionnaires.psychometrics.algebra import degenerate
from questionnaires.psychometrics.errors import listing
from questionnaires.psychometrics.estimator import ChiSquare, Estimator
from questionnaires.psychometrics.implied import Implied

FEW_ROWS = 50
HEAVY_TAILS = 2  # excess kurtosis
UNEVEN = 2  # a variance somewhere, over the mean variance


def diagnose(estimator: Estimator, implied: Implied, test: ChiSquare) -> Iterator[str]:
    model, sample = implied.model, estimator.sample
    names, variances = list(model.number), np.diag(implied.residual)
    for at in np.flatnonzero(variances < 0):
        kind = "residual variance" if implied.paths[at].any() else "variance"
        yield (
            f"Improper solution: the {kind} of '{names[at]}' is negative ({variances[at]:.3g}). "
            "The model may be wrong for these data, or the sample too small."
        )
    positive = np.flatnonzero(variances > 0)
    if len(rows := positive[degenerate(implied.residual[np.ix_(positive, positive)], -1e-8)]):
        yield (
            f"Improper solution: the estimated correlation matrix of {listing(names[at] for at in rows)} "
            "is not positive definite. Two of them may be the same thing."
        )
    if len(rows := degenerate(estimator.matrix[:, : len(model.responses)])):
        yield (
            f"The sample's correlation matrix is not positive definite, mostly through "
            f"{listing(names[at] for at in rows)}. There may be too few rows, or items that repeat each other."
        )
    count, units = (sample.clusters, "clusters") if sample.clusters else (sample.n, "rows")
    if count <= len(implied.parameters):
        yield (
            f"Too few {units}: {count} for {len(implied.parameters)} loadings, paths and (co)variances. "
            "Standard errors and tests are unreliable."
        )
    elif sample.n < FEW_ROWS:
        yield f"Too few rows: {sample.n}. Standard errors and tests assume a large sample, and are unreliable."
    if model.ordinal:
        yield from _far_from_normal(estimator)
    if test.scaling is not None and test.scaling <= 0:
        yield "The scaling factor of the chi-square is not positive, so there are no scaled measures of fit."


def _far_from_normal(estimator: Estimator) -> Iterator[str]:
    model, sample = estimator.model, estimator.sample
    for at, name in enumerate(model.continuous, start=len(model.ordinal)):
        present = ~np.isnan(sample.responses[:, at])
        values = sample.responses[present, at]
        if len(np.unique(values)) == 2:
            yield f"'{name}' is binary but treated as continuous, which distorts WLSMV. List it in `ordered`."
        elif fault := unfit_for_wlsmv(values, sample.predictors[present]):
            yield f"'{name}' has {fault}, which distorts WLSMV. Transform it, cut it into categories, or use MLR."


def unfit_for_wlsmv(values: np.ndarray, predictors: np.ndarray) -> str:
    """What is wrong with a continuous outcome, if anything.

    WLSMV's weights and Γ take score products for the information. That holds only if the residuals are about normal
    and spread alike everywhere. Otherwise standard errors can be far off, and so can the estimates.
    """
    basis = linalg.orth(np.column_stack([np.ones(len(values)), predictors / np.maximum(np.ptp(predictors, 0), 1e-30)]))
    squares = (values - basis @ (basis.T @ values)) ** 2
    if not squares.std():
        return ""
    squares /= squares.mean()
    if (kurtosis := np.mean(squares**2) - 3) > HEAVY_TAILS:
        return f"heavy tails (excess kurtosis {kurtosis:.1f})"
    ratios = np.linalg.eigvalsh((basis.T * squares) @ basis)
    koenker = np.sum((basis.T @ (squares - 1)) ** 2) / squares.var()
    is_uneven = not 1 / UNEVEN < ratios[0] <= ratios[-1] < UNEVEN
    return "a spread that differs much with its predictors" * bool(
        is_uneven and chdtrc(len(ratios) - 1, koenker) < 0.01
    )
