"""Diagonally weighted least squares, with robust standard errors and a scaled and shifted test (Muthén 1984)."""

import numpy as np

from questionnaires.psychometrics.algebra import Array, collinear, inverse
from questionnaires.psychometrics.correlations import correlate
from questionnaires.psychometrics.errors import FitError, listing
from questionnaires.psychometrics.estimator import ChiSquare, Estimator
from questionnaires.psychometrics.implied import Implied
from questionnaires.psychometrics.margins import linear, ordered_probit
from questionnaires.psychometrics.model import Model
from questionnaires.psychometrics.sample import Sample


class Wlsmv(Estimator):
    """Γ, the asymptotic covariance of the sample moments, is N times the cross-product of the rows' influences.

    Thresholds and intercepts are always free and so fit exactly. They stay out of the minimization.
    """

    name = "WLSMV"
    reports_locations = True

    def __init__(self, model: Model, sample: Sample) -> None:
        self.model, self.sample, self.multiplier = model, sample, sample.n - 1
        centered = sample.predictors - sample.predictors.mean(axis=0)
        self.predictor_covariance = centered.T @ centered / (sample.n - 1)
        self.origin = np.zeros(len(model.predictors))
        self._estimate_moments()
        self.moments = self.matrix[model.moments]
        self.weights = 1 / (sample.n * np.einsum("ij,ij->j", self.influence, self.influence))

    def _estimate_moments(self) -> None:
        """Works on standardized variables, and gives the results in the data's units."""
        model, sample = self.model, self.sample
        count, ordinal = len(model.responses), len(model.ordinal)
        x_mean, x_unit = sample.predictors.mean(axis=0), sample.predictors.std(axis=0)
        x = (sample.predictors - x_mean) / x_unit
        place = np.full((count, len(model.observed)), -1)
        place[model.moments] = np.arange(len(model.moments[0]))
        self.matrix = np.eye(*place.shape)
        influence = np.empty((len(model.moments[0]), sample.n))
        relative = np.zeros((count, sample.n))  # the influence on the log of each residual deviation

        margins, locations = [], []
        for at, (name, y) in enumerate(zip(model.responses, sample.responses.T, strict=True)):
            if np.isnan(y).any() and len(tied := collinear(x[~np.isnan(y)])):
                effects = listing(model.predictors[which] for which in tied)
                message = f"Too few rows have '{name}' to estimate the effect of {effects} on it."
                raise FitError("too_few_rows", f"{message} Was it asked in every condition?")
            mean, unit = (0.0, 1.0) if at < ordinal else (np.nanmean(y), np.nanstd(y))
            margin = ordered_probit(name, y, x) if at < ordinal else linear(name, (y - mean) / unit, x)
            # Estimates are in the first column and influences in the rest, because both are converted alike.
            both = np.vstack([margin.estimates, margin.influence]).T * unit
            if at >= ordinal:
                both, variance = both[:-1], both[-1] * unit
                self.matrix[at, at], influence[place[at, at]] = variance[0], variance[1:]
                relative[at] = variance[1:] / (2 * variance[0])
                both[0, 0] += mean
            cuts = len(both) - len(x_mean)
            slopes = both[cuts:] / x_unit[:, None]
            self.matrix[at, count:], influence[place[at, count:]] = slopes[:, 0], slopes[:, 1:]
            locations.append(both[:cuts] + (1 if at < ordinal else -1) * (x_mean @ slopes))
            margins.append(margin)

        pattern = np.unique(x, axis=0, return_inverse=True)[1] if x.size else np.zeros(sample.n, int)
        correlations, of_pairs = correlate(margins, model.responses, pattern)
        first, second = np.triu_indices(count, 1)
        deviations = np.sqrt(np.diag(self.matrix))
        units = deviations[first] * deviations[second]
        self.matrix[first, second] = self.matrix[second, first] = correlations * units
        scaled = second >= ordinal  # these enter as covariances
        of_pairs[scaled] += correlations[scaled, None] * (relative[first[scaled]] + relative[second[scaled]])
        of_pairs[scaled] *= units[scaled, None]
        influence[place[first, second]] = of_pairs

        self.influence = influence.T
        self.owners = np.repeat(np.arange(count), [len(rows) for rows in locations])
        stacked = np.vstack(locations)
        self.locations, self.location_influence = stacked[:, 0], stacked[:, 1:].T

    def residuals(self, implied: Implied) -> Array:
        return self.moments - implied.moments

    def discrepancy(self, implied: Implied) -> float:
        return float(self.weights @ self.residuals(implied) ** 2)

    def weigh(self, implied: Implied, columns: Array) -> Array:
        return self.weights[:, None] * columns

    def inference(self, implied: Implied) -> tuple[Array, ChiSquare, ChiSquare]:
        n, root = self.sample.n, np.sqrt(self.weights)
        influence = self.sample.independent(self.influence)
        weighted = self.weigh(implied, implied.jacobian)
        of_parameters = influence @ (weighted @ inverse(implied.jacobian.T @ weighted))
        of_all = np.hstack([of_parameters, self.sample.independent(self.location_influence)])

        # With G = √W Γ √W and Q an orthonormal basis of √W J, UΓ has the traces of (I - QQ')G.
        gamma = influence.T @ influence * np.outer(n * root, root)
        basis = np.linalg.qr(root[:, None] * implied.jacobian)[0]
        half = gamma @ basis
        inner = basis.T @ half
        traces = (
            np.trace(gamma) - np.trace(inner),
            np.vdot(gamma, gamma) - 2 * np.vdot(half, half) + np.vdot(inner, inner),
        )
        test = self._test(self.discrepancy(implied), self.degrees_of_freedom(), *traces)

        first, second = self.model.moments
        zeroed = np.flatnonzero((first != second) & (second < len(self.model.responses)))
        gamma = gamma[zeroed][:, zeroed]
        misfit = self.weights[zeroed] @ self.moments[zeroed] ** 2
        baseline = self._test(misfit, len(zeroed), np.trace(gamma), np.vdot(gamma, gamma))
        return of_all.T @ of_all * n / (n - 1), test, baseline

    def _test(self, discrepancy: float, df: int, trace: float, trace_of_square: float) -> ChiSquare:
        """Scaled and shifted to the mean and variance of a chi-square, from tr(UΓ) and tr((UΓ)²)."""
        scaling = np.sqrt(trace_of_square / df) if df else np.nan
        return ChiSquare(self.multiplier * discrepancy, df, scaling, df - trace / scaling)

    def measures(self, implied: Implied) -> dict[str, float]:
        count = len(self.model.responses)
        deviations = np.sqrt(np.diag(self.matrix))
        residuals = (self.matrix[:, :count] - implied.covariance[:count, :count]) / np.outer(deviations, deviations)
        np.fill_diagonal(residuals, 0)
        return {"srmr": np.sqrt(np.mean(residuals[np.triu_indices(count)] ** 2))}
