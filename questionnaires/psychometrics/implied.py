"""What a model implies at given parameter values, and the derivatives of that.

All variables v, observed and latent, follow v = A v + e, with paths A and Cov(e) = S (McArdle and McDonald's RAM).
The total effects are T = (I - A)⁻¹. Given the predictors, Cov(v) = T S T', and the slopes on them are columns of T.
"""

from functools import cached_property

import numpy as np

from questionnaires.psychometrics.algebra import Array
from questionnaires.psychometrics.model import Cells, Model


class Implied:
    def __init__(self, model: Model, parameters: Array) -> None:
        self.model, self.parameters = model, parameters
        self.values = model.fixed + model.assignment @ parameters  # one for each row of the table
        size, ordinal = len(model.number), len(model.ordinal)
        paths, spread = model.cells[model.cells.is_path], model.cells[~model.cells.is_path]
        self.paths, self.residual = np.zeros((size, size)), np.zeros((size, size))
        self.paths[paths.row, paths.column] = self.values[model.cells.is_path]
        self.residual[spread.row, spread.column] = self.values[~model.cells.is_path]
        self.residual[spread.column, spread.row] = self.values[~model.cells.is_path]
        self.total = np.linalg.inv(np.eye(size) - self.paths)

        # Delta parameterization. Variances are linear in the residual variances, so those of the ordinal
        # variables can be solved for, even where one ordinal variable predicts another.
        effects = self.total[:ordinal]
        self._to_remainders = np.linalg.inv(effects[:, :ordinal] ** 2)
        remainders = self._to_remainders @ (1 - (effects @ self.residual * effects).sum(axis=1))
        self.residual[range(ordinal), range(ordinal)] = remainders
        self.values[model.is_remainder] = remainders[model.cells.row[model.is_remainder]]

        self.covariance = self.total @ self.residual @ self.total.T
        self.matrix = np.where(model.is_predictor, self.total, self.covariance)  # covariances beside slopes
        self.moments = self.matrix[model.moments]

    def joint_covariance(self, of_predictors: Array) -> Array:
        """Of all variables, no longer given the predictors."""
        slopes = self.total[:, self.model.is_predictor]
        return self.covariance + slopes @ of_predictors @ slopes.T

    def variance_derivatives(self, covariance: Array, cells: Cells) -> Array:
        """Variables by cells: 2 T[i, r] Cov[c, i] for a path, 2 T[i, r] T[i, c] for a covariance."""
        return 2 * self.total[:, cells.row] * self._partners(covariance, cells)

    def moment_derivatives(self, cells: Cells) -> Array:
        """Moments by cells, with the remainders moving along so that ordinal variances stay at 1."""
        direct = self._direct_derivatives(cells)
        if self._remainders_matter:
            ordinal = np.arange(len(self.model.ordinal))
            variances = Cells(np.zeros(len(ordinal), bool), ordinal, ordinal)
            direct += self._direct_derivatives(variances) @ self._remainder_derivatives(cells)
        return direct

    @cached_property
    def jacobian(self) -> Array:
        """Moments by free parameters."""
        free = self.model.is_free
        return self.moment_derivatives(self.model.cells[free]) @ self.model.assignment[free]

    @cached_property
    def value_derivatives(self) -> Array:
        """Rows of the table by free parameters."""
        model = self.model
        result = model.assignment.copy()
        remainders = self._remainder_derivatives(model.cells) @ model.assignment
        result[model.is_remainder] = remainders[model.cells.row[model.is_remainder]]
        return result

    @property
    def _remainders_matter(self) -> bool:
        """A residual variance reaches a covariance only if its variable predicts another."""
        return bool(self.paths[:, : len(self.model.ordinal)].any())

    def _partners(self, moments: Array, cells: Cells) -> Array:
        """Variables by cells. A cell (r, c) changes moment (i, j) by T[i, r] partner[j] + T[j, r] partner[i]."""
        of_covariances = self.total[:, cells.column] * np.where(cells.row == cells.column, 0.5, 1)
        of_covariances[self.model.is_predictor] = 0
        return np.where(cells.is_path, moments[cells.column].T, of_covariances)

    def _direct_derivatives(self, cells: Cells) -> Array:
        first, second = self.model.moments
        effects, partners = self.total[:, cells.row], self._partners(self.matrix, cells)
        # Nothing affects a predictor, so for a slope the second term is zero.
        return effects[first] * partners[second] + effects[second] * partners[first]

    def _remainder_derivatives(self, cells: Cells) -> Array:
        return -self._to_remainders @ self.variance_derivatives(self.covariance, cells)[: len(self.model.ordinal)]
