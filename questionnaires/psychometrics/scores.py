"""Factor scores: the most probable values of the factors given a row's answers.

With continuous items these are regression scores; with ordinal ones, empirical Bayes modal scores.
"""

import numpy as np

from questionnaires.psychometrics.algebra import Array, inverse, unit_diagonal
from questionnaires.psychometrics.errors import FitError
from questionnaires.psychometrics.estimates import expected_values
from questionnaires.psychometrics.estimator import Estimator
from questionnaires.psychometrics.implied import Implied
from questionnaires.psychometrics.margins import FAR, between, density


def factor_scores(estimator: Estimator, implied: Implied) -> Array:
    model, sample, ordinal = implied.model, estimator.sample, len(implied.model.ordinal)
    if (np.diag(implied.residual) < 0).any():
        raise FitError("not_positive_definite", "A solution with a negative variance gives no factor scores.")
    # The model's slopes differ from the sample's, so locations taken at zero would be off for, say, a year of birth.
    center = sample.predictors.mean(axis=0)
    _, at_center, thresholds = expected_values(estimator, implied, center)
    means = at_center + (sample.predictors - center) @ implied.total[:, model.is_predictor].T
    bounds = _bounds(estimator, thresholds)
    scores = np.empty((sample.n, len(model.factors)))
    patterns, pattern = np.unique(~np.isnan(sample.responses[:, ordinal:]), axis=0, return_inverse=True)
    for number, present in enumerate(patterns):
        rows, seen = pattern == number, ordinal + np.flatnonzero(present)
        weights = implied.covariance[:, seen] @ inverse(implied.covariance[np.ix_(seen, seen)])
        mean = means[rows] + (sample.responses[rows][:, seen] - means[rows][:, seen]) @ weights.T
        scores[rows] = mean[:, model.is_factor]
        if ordinal and model.factors:
            covariance = implied.covariance - weights @ implied.covariance[seen]
            scores[rows] += _shift(covariance, model.is_factor, bounds[:, rows] - mean[:, :ordinal])
    return scores


def _bounds(estimator: Estimator, thresholds: Array) -> Array:
    """2 by rows by ordinal responses: the thresholds around each answer."""
    bounds = np.empty((2, estimator.sample.n, len(estimator.model.ordinal)))
    for at, answers in enumerate(estimator.sample.responses.T[: bounds.shape[2]]):
        cuts = np.array([-np.inf, *thresholds[np.flatnonzero(estimator.owners == at)], np.inf])
        given = ~np.isnan(answers)
        category = np.unique(answers[given], return_inverse=True)[1]
        bounds[:, :, at] = [[-np.inf], [np.inf]]
        bounds[:, given, at] = cuts[category], cuts[category + 1]
    return bounds


def _shift(covariance: Array, is_factor: Array, bounds: Array) -> Array:
    """How far the ordinal answers move the factors. They are taken to be independent given the factors.

    The factors are written as L u with u standard normal; the log posterior is concave in u.
    """
    ordinal = bounds.shape[2]
    correlation, unit = unit_diagonal(covariance[np.ix_(is_factor, is_factor)])
    values, vectors = np.linalg.eigh(correlation)
    values, vectors = values[values > 1e-10], vectors[:, values > 1e-10]
    loadings = covariance[:ordinal, is_factor] / unit @ vectors / np.sqrt(values)
    noise = np.sqrt(np.maximum(np.diag(covariance)[:ordinal] - (loadings**2).sum(axis=1), 1e-4))
    loadings, bounds = loadings / noise[:, None], bounds / noise

    def posterior(u: Array) -> tuple[Array, Array, Array]:
        z = np.clip(bounds - u @ loadings.T, -FAR - np.array([1, 0])[:, None, None], FAR + np.arange(2)[:, None, None])
        probability = between(*z)
        return np.log(probability).sum(axis=1) - (u**2).sum(axis=1) / 2, z, density(z) / probability

    u = np.zeros((bounds.shape[1], len(values)))
    for _ in range(100):
        height, z, ratio = posterior(u)
        slope = ratio[0] - ratio[1]
        curvature = slope**2 + z[1] * ratio[1] - z[0] * ratio[0]
        information = (loadings.T * curvature[:, None]) @ loadings + np.eye(len(values))
        step = np.linalg.solve(information, (slope @ loadings - u)[..., None])[..., 0]
        if np.abs(step).max(initial=0) < 1e-7:
            return u @ (unit[:, None] * vectors * np.sqrt(values)).T
        for _ in range(30):
            if not (worse := posterior(u + step)[0] < height - 1e-10).any():
                break
            step[worse] /= 2
        u += step
    raise FitError("no_convergence", "The factor scores did not converge: some item has almost no residual variance.")
