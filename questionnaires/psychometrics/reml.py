"""The restricted likelihood of y = Xb + Zu + e, with u ~ N(0, σ² LL') in each group and e ~ N(0, σ²).

θ is the lower triangle of L. It has no bounds, so a variance of zero is an ordinary point of the search.
"""

import numpy as np
from scipy.optimize import minimize

from questionnaires.psychometrics.algebra import Array, derivative
from questionnaires.psychometrics.errors import FitError


class Reml:
    def __init__(self, y: Array, x: Array, z: Array, group: Array) -> None:
        both = np.column_stack([x, y])
        self.df, self.size = len(y) - x.shape[1], z.shape[1]
        self.products = both.T @ both
        self.zz, self.zx = (np.zeros((group.max() + 1, self.size, other.shape[1])) for other in (z, both))
        np.add.at(self.zz, group, z[:, :, None] * z[:, None])
        np.add.at(self.zx, group, z[:, :, None] * both[:, None])

    def factor(self, theta: Array) -> Array:
        lower = np.zeros((self.size, self.size))
        lower[np.tril_indices(self.size)] = theta
        return lower

    def solve(self, theta: Array) -> tuple[Array, Array, float, float]:
        """With V = I + ZLL'Z': b, X'V⁻¹X, the weighted sum of squared residuals, and log|V| + log|X'V⁻¹X|."""
        lower = self.factor(theta)
        inner, carried = np.eye(self.size) + lower.T @ self.zz @ lower, lower.T @ self.zx
        products = self.products - np.tensordot(carried, np.linalg.solve(inner, carried), axes=([0, 1], [0, 1]))
        information, crossed = products[:-1, :-1], products[:-1, -1]
        coefficients = np.linalg.solve(information, crossed)
        determinants = np.linalg.slogdet(inner)[1].sum() + np.linalg.slogdet(information)[1]
        return coefficients, information, max(products[-1, -1] - crossed @ coefficients, 1e-300), determinants

    def deviance(self, parameters: Array) -> float:
        """-2 log L at (θ, σ)."""
        *_, squares, determinants = self.solve(parameters[:-1])
        return determinants + squares / parameters[-1] ** 2 + self.df * np.log(2 * np.pi * parameters[-1] ** 2)

    def covariance(self, parameters: Array) -> Array:
        """Of b, at (θ, σ)."""
        return parameters[-1] ** 2 * np.linalg.inv(self.solve(parameters[:-1])[1])

    def estimate(self) -> Array:
        """(θ, σ). σ is profiled out of the search."""

        def profiled(theta: Array) -> float:
            *_, squares, determinants = self.solve(theta)
            return determinants / self.df + np.log(squares)

        start = np.eye(self.size)[np.tril_indices(self.size)]
        found = minimize(profiled, start, method="BFGS", jac="3-point", options={"gtol": 1e-9})
        if not np.abs(found.jac).max() < 1e-5 or np.abs(found.x).max() > 1e4:
            message = "The mixed model did not converge. The outcome may hardly vary within groups."
            raise FitError("no_convergence", message)
        return np.append(found.x, np.sqrt(self.solve(found.x)[2] / self.df))

    def uncertainty(self, parameters: Array) -> tuple[Array, Array]:
        """The covariance of (θ, σ) from the observed information, and the derivative of `covariance` by each."""
        steps = 3e-4 * np.append(np.maximum(np.abs(parameters[:-1]), 1), parameters[-1])
        hessian = derivative(lambda point: derivative(self.deviance, point, steps), parameters, steps)
        values, vectors = np.linalg.eigh(hessian * np.outer(steps, steps))
        curved = values > 1e-8 * values.max()
        vectors = steps[:, None] * vectors[:, curved]
        return 2 * (vectors / values[curved]) @ vectors.T, derivative(self.covariance, parameters, steps)
