"""The likelihoods of a pair of responses as functions of their correlation ρ, with the margins held fixed.

Each class takes the coordinates of the two margins (2 by cells each) and the pair that each cell belongs to.
`slopes` gives the first and second derivative by ρ of each cell's log-likelihood. `sensitivities` gives the
derivatives by the four coordinates, at the ρ last given to `slopes`.
"""

from functools import cache

import numpy as np

from questionnaires.psychometrics.algebra import Array
from questionnaires.psychometrics.margins import SIDES, between, density

LIMIT = 0.9995


class Pearson:
    """Two continuous responses: the bivariate normal density."""

    def __init__(self, first: Array, second: Array, pair: Array) -> None:
        self.x, self.y, self.pair = first[0], second[0], pair

    def slopes(self, correlations: Array) -> tuple[Array, Array]:
        rho = self.rho = correlations[self.pair]
        rest, product = 1 - rho**2, self.x * self.y
        distance = self.x**2 - 2 * rho * product + self.y**2
        first = (rho + product) / rest - rho * distance / rest**2
        return first, (1 + rho**2 + 4 * rho * product - distance) / rest**2 - 4 * rho**2 * distance / rest**3

    def sensitivities(self) -> Array:
        rest, by_deviation = 1 - self.rho**2, -np.ones(len(self.x))
        by_x, by_y = (self.rho * self.y - self.x) / rest, (self.rho * self.x - self.y) / rest
        return np.array([by_x, by_deviation, by_y, by_deviation])


class Polyserial:
    """An ordinal and a continuous response: the density of z, times P(lower < y* < upper | z)."""

    def __init__(self, first: Array, second: Array, pair: Array) -> None:
        self.bounds, self.z, self.pair = first, second[0], pair

    def slopes(self, correlations: Array) -> tuple[Array, Array]:
        rho = self.rho = correlations[self.pair]
        root = np.sqrt(1 - rho**2)
        given = (self.bounds - rho * self.z) / root
        speed = (rho * self.bounds - self.z) / root**3
        acceleration = self.bounds / root**3 + 3 * rho * speed / root**2
        self.pull = density(given) / between(*given) * SIDES
        first = (self.pull * speed).sum(axis=0)
        return first, (self.pull * (acceleration - given * speed**2)).sum(axis=0) - first**2

    def sensitivities(self) -> Array:
        by_bounds = self.pull / np.sqrt(1 - self.rho**2)
        return np.array([*by_bounds, -self.z - self.rho * by_bounds.sum(axis=0), -np.ones(len(self.z))])


class Polychoric:
    """Two ordinal responses: the probability P of a rectangle under the bivariate normal.

    dP/dρ is the density at the four corners, with alternating signs (Plackett's identity), and P at ρ = 0 is the
    product of the margins. So P is carried from one ρ to the next by integrating, which takes few nodes once the
    steps are small.
    """

    def __init__(self, first: Array, second: Array, pair: Array) -> None:
        self.first, self.second, self.pair = first, second, pair
        h, k = first[[0, 1, 0, 1]], second[[0, 1, 1, 0]]
        self.products, self.squares = h * k, (h * h + k * k) / 2
        self.independent = self.probability = between(*first) * between(*second)
        self.angles = np.zeros(pair.max() + 1)

    def slopes(self, correlations: Array) -> tuple[Array, Array]:
        angles = np.arcsin(correlations)
        nodes = _nodes_needed(self.angles, angles)
        self.probability = self.probability + _integral(
            self.products, self.squares, self.pair, self.angles, angles, nodes
        )
        self.angles = angles
        self._redo_unlikely_cells()
        rho = self.rho = correlations[self.pair]
        rest = 1 - rho**2
        exponent = (rho * self.products - self.squares) / rest
        corners = _exp(exponent)
        scale = 1 / (2 * np.pi * np.sqrt(rest) * self.probability)
        first = _alternating(corners) * scale
        second = _alternating(corners * (rho + self.products + 2 * rho * exponent)) * scale / rest
        return first, second - first**2

    def sensitivities(self) -> Array:
        root = np.sqrt(1 - self.rho**2)
        edges = [
            sign * density(bound) * between(*(other - self.rho * bound) / root)
            for own, other in ((self.first, self.second), (self.second, self.first))
            for sign, bound in zip((-1, 1), own, strict=True)
        ]
        return np.array(edges) / self.probability

    def _redo_unlikely_cells(self) -> None:
        """Where ρ all but rules an answer out, the sum has lost its digits. Come from ρ = ±1 instead."""
        if len(cells := np.flatnonzero(self.probability < 1e-4 * self.independent)):
            pair, ends = self.pair[cells], np.copysign(np.pi / 2, self.angles)
            mirrored = np.sort(self.second[:, cells] * np.sign(ends[pair]), axis=0)
            lower, upper = np.maximum(self.first[0, cells], mirrored[0]), np.minimum(self.first[1, cells], mirrored[1])
            change = _integral(self.products[:, cells], self.squares[:, cells], pair, ends, self.angles, 48)
            self.probability[cells] = np.maximum(between(lower, np.maximum(lower, upper)) + change, 1e-100)


def _integral(products: Array, squares: Array, pair: Array, start: Array, end: Array, nodes: int) -> Array:
    """The change in P as ρ = sin(angle) goes from `start` to `end`, by Gauss-Legendre quadrature."""
    points, weights = _legendre(nodes)
    half = (end - start) / 2
    total = np.zeros(products.shape)
    for point, weight in zip(points, weights, strict=True):
        angles = start + half * (1 + point)
        total += weight * _exp((np.sin(angles)[pair] * products - squares) * (np.cos(angles) ** -2)[pair])
    return _alternating(total) * half[pair] / (2 * np.pi)


def _nodes_needed(start: Array, end: Array) -> int:
    """For about 10 digits. The rule converges at a rate set by the distance to the singularity at ρ = ±1."""
    distance = (np.pi - np.abs(start + end)) / np.maximum(np.abs(end - start), 1e-12)
    return int(np.ceil(12 / np.arccosh(distance.min())))


@cache
def _legendre(nodes: int) -> tuple[Array, Array]:
    return np.polynomial.legendre.leggauss(nodes)


def _exp(exponent: Array) -> Array:
    floored = np.maximum(exponent, -300)  # underflow is many times slower
    return np.exp(floored, out=floored)


def _alternating(corners: Array) -> Array:
    return corners[0] + corners[1] - corners[2] - corners[3]
