"""Reasons not to trust a solution that converged."""

from collections.abc import Iterator

import numpy as np

from questionnaires.psychometrics.algebra import degenerate
from questionnaires.psychometrics.errors import listing
from questionnaires.psychometrics.estimator import ChiSquare, Estimator
from questionnaires.psychometrics.implied import Implied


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
    if test.scaling is not None and test.scaling <= 0:
        yield "The scaling factor of the chi-square is not positive, so there are no scaled measures of fit."
