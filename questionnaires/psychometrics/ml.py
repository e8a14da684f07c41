"""Normal maximum likelihood given the predictors, plain (ML) or with sandwich errors and a scaled test (MLR)."""

import numpy as np
from scipy.linalg import block_diag

from questionnaires.psychometrics.algebra import Array, degenerate, derivative, inverse
from questionnaires.psychometrics.errors import FitError, listing
from questionnaires.psychometrics.estimator import ChiSquare, Estimator
from questionnaires.psychometrics.implied import Implied
from questionnaires.psychometrics.model import Model
from questionnaires.psychometrics.sample import Sample, require_independence


class MaximumLikelihood(Estimator):
    """F = log|Σ| + tr(Σ⁻¹ C) - log|S| - p, where C is the covariance of the residuals from the model's slopes."""

    def __init__(self, model: Model, sample: Sample, robust: bool) -> None:
        self.model, self.sample, self.multiplier = model, sample, sample.n
        self.robust, self.name = robust, "MLR" if robust else "ML"
        self.reports_locations = sample.cluster is not None  # as lavaan does
        self.count = count = len(model.responses)
        values = np.hstack([sample.responses, sample.predictors])
        require_independence(values, model.observed)
        means = values.mean(axis=0)
        self.locations, self.origin, self.owners = means[:count], means[count:], np.arange(count)
        self.y, self.x = np.hsplit(values - means, [count])
        self.joint = (values - means).T @ (values - means) / sample.n
        self.predictor_covariance = self.joint[count:, count:]
        slopes = self.joint[:count, count:] @ inverse(self.predictor_covariance)
        residuals = self.y - self.x @ slopes.T
        self.matrix = np.hstack([residuals.T @ residuals / sample.n, slopes])
        self.log_determinant = np.linalg.slogdet(self.matrix[:, :count])[1]
        first, second = model.moments
        self.halves = np.where(first == second, 0.5, 1)

    def _split(self, implied: Implied) -> tuple[Array, Array]:
        """Σ and the slopes."""
        matrix = implied.matrix[: self.count, : len(self.model.observed)]
        return matrix[:, : self.count], matrix[:, self.count :]

    def _spread(self, slopes: Array) -> Array:
        """C."""
        gap = self.matrix[:, self.count :] - slopes
        return self.matrix[:, : self.count] + gap @ self.predictor_covariance @ gap.T

    def discrepancy(self, implied: Implied) -> float:
        sigma, slopes = self._split(implied)
        try:
            log_determinant = 2 * np.log(np.diag(np.linalg.cholesky(sigma))).sum()
        except np.linalg.LinAlgError:
            return np.inf
        return log_determinant + np.vdot(inverse(sigma), self._spread(slopes)) - self.log_determinant - self.count

    def residuals(self, implied: Implied) -> Array:
        target = np.hstack([self._spread(self._split(implied)[1]), self.matrix[:, self.count :]])
        return target[self.model.moments] - implied.moments

    def weigh(self, implied: Implied, columns: Array) -> Array:
        """A change D in [Σ, slopes] is weighed as Σ⁻¹ D diag(Σ⁻¹, Cov(x)), which avoids forming W."""
        first, second = self.model.moments
        precision = inverse(self._split(implied)[0])
        changes = np.zeros((columns.shape[1], *self.matrix.shape))
        changes[:, first, second] = columns.T
        mirrored = second < self.count
        changes[:, second[mirrored], first[mirrored]] = columns.T[:, mirrored]
        weighted = precision @ changes @ block_diag(precision, self.predictor_covariance)
        return (weighted[:, first, second] * self.halves).T

    def inference(self, implied: Implied) -> tuple[Array, ChiSquare, ChiSquare]:
        n, df = self.sample.n, self.degrees_of_freedom()
        sigma, slopes = self._split(implied)
        variances = np.diag(self.joint)[: self.count]
        stat, baseline_stat = n * self.discrepancy(implied), n * (np.log(variances).sum() - self.log_determinant)
        baseline_df = len(self.halves) - self.count
        expected = self.score(implied)[1]
        if not self.robust:
            return block_diag(inverse(expected), sigma) / n, ChiSquare(stat, df), ChiSquare(baseline_stat, baseline_df)

        residuals = self.y - self.x @ slopes.T
        whitened = residuals @ inverse(sigma)
        scores = self.sample.independent(self._scores(sigma, residuals) @ implied.jacobian)
        influence = scores @ inverse(self._observed_information(implied, expected)) / n
        of_means = self.sample.independent(residuals) / n
        of_all = np.hstack([influence, of_means])

        # Yuan and Bentler's factor compares tr(information⁻¹ · score products) between two models.
        trace = np.vdot(influence, scores) + self.reports_locations * np.vdot(
            of_means, self.sample.independent(whitened)
        )
        saturated, independent = self._saturated_trace(), self._baseline_trace()
        test = ChiSquare(stat, df, (saturated - trace) / df if df else np.nan)
        scaling = (saturated - independent) / baseline_df if baseline_df else np.nan
        return of_all.T @ of_all, test, ChiSquare(baseline_stat, baseline_df, scaling)

    def _scores(self, sigma: Array, residuals: Array) -> Array:
        """Rows by moments: the derivatives of each row's log-likelihood."""
        first, second = self.model.moments
        precision = inverse(sigma)
        whitened = np.hstack([residuals @ precision, self.x])
        expected = np.hstack([precision, np.zeros((self.count, self.x.shape[1]))])[first, second]
        return (whitened[:, first] * whitened[:, second] - expected) * self.halves

    def _observed_information(self, implied: Implied, expected: Array) -> Array:
        def gradient(parameters: Array) -> Array:
            moved = Implied(self.model, parameters)
            return -self.weigh(moved, self.residuals(moved)[:, None])[:, 0] @ moved.jacobian

        hessian = derivative(gradient, implied.parameters, 1e-5 / np.sqrt(np.diag(expected)))
        hessian = (hessian + hessian.T) / 2
        if len(flat := degenerate(hessian)):
            names = listing(self.model.parameter_names(flat))
            raise FitError("not_identified", f"The model is not identified: the likelihood has no peak in {names}.")
        return hessian

    def _saturated_trace(self) -> float:
        """The trace does not depend on the parameterization, and is a plain sum for uncorrelated unit variables."""

        def whiten(values: Array) -> Array:
            return np.linalg.qr(values)[0] * np.sqrt(len(values))

        z = whiten(self.y - self.x @ self.matrix[:, self.count :].T)
        both = np.hstack([z, whiten(self.x)])
        first, second = self.model.moments
        return self._trace((both[:, first] * both[:, second] - (first == second)) * np.sqrt(self.halves), z)

    def _baseline_trace(self) -> float:
        z = self.y / self.y.std(axis=0)
        return self._trace((z**2 - 1) * np.sqrt(0.5), z)

    def _trace(self, scores: Array, of_means: Array) -> float:
        """For scores whose information matrix is the identity."""
        sums = self.sample.independent(np.hstack([scores, of_means]) if self.reports_locations else scores)
        return float(np.vdot(sums, sums)) / self.sample.n

    def measures(self, implied: Implied) -> dict[str, float]:
        n, size, count = self.sample.n, len(self.joint), self.parameter_count()
        deviations = np.sqrt(np.diag(self.joint))
        fitted = implied.joint_covariance(self.predictor_covariance)[:size, :size]
        residuals = ((self.joint - fitted) / np.outer(deviations, deviations))[np.triu_indices(size)]
        unrestricted = -n / 2 * (self.count * (np.log(2 * np.pi) + 1) + self.log_determinant)
        logl = unrestricted - n / 2 * self.discrepancy(implied)
        return {
            "srmr": np.sqrt(residuals @ residuals / (len(residuals) + size * self.reports_locations)),
            "logl": logl,
            "unrestricted.logl": unrestricted,
            "aic": 2 * count - 2 * logl,
            "bic": np.log(n) * count - 2 * logl,
        }
