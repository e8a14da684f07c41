"""What ML and WLSMV have in common: sample moments, and a measure of the distance to a model's."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from questionnaires.psychometrics.algebra import Array
from questionnaires.psychometrics.implied import Implied
from questionnaires.psychometrics.model import Model
from questionnaires.psychometrics.sample import Sample


@dataclass(frozen=True)
class ChiSquare:
    """The robust statistic, if there is one, is stat / scaling, plus the shift if it has one."""

    stat: float
    df: int
    scaling: float | None = None
    shift: float | None = None


class Estimator(ABC):
    """Minimizes a discrepancy F, where F/2 has the gradient -J'We and the expected curvature J'WJ.

    J is the Jacobian of the implied moments, e their residuals and W a weight matrix.
    """

    name: str
    model: Model
    sample: Sample
    multiplier: int  # N or N - 1; times F, it is the chi-square
    matrix: Array  # responses by observed variables: residual covariances beside slopes
    predictor_covariance: Array
    origin: Array  # the predictors' values at which `locations` are taken
    locations: Array  # thresholds of the ordinal responses, then the expected values of the continuous ones
    owners: Array  # the response that each location belongs to
    reports_locations: bool

    @abstractmethod
    def discrepancy(self, implied: Implied) -> float:
        """Infinite where the parameters are not allowed."""

    @abstractmethod
    def residuals(self, implied: Implied) -> Array: ...

    @abstractmethod
    def weigh(self, implied: Implied, columns: Array) -> Array:
        """W times `columns`."""

    @abstractmethod
    def inference(self, implied: Implied) -> tuple[Array, ChiSquare, ChiSquare]:
        """The covariance of the parameters followed by the locations; the test of the model; that of the baseline."""

    @abstractmethod
    def measures(self, implied: Implied) -> dict[str, float]:
        """The SRMR, and any other measure of fit that does not follow from the two tests."""

    def score(self, implied: Implied) -> tuple[Array, Array]:
        """J'We and J'WJ."""
        weighted = self.weigh(implied, implied.jacobian)
        return self.residuals(implied) @ weighted, implied.jacobian.T @ weighted

    def degrees_of_freedom(self) -> int:
        return len(self.model.moments[0]) - self.model.assignment.shape[1]

    def parameter_count(self) -> int:
        return self.model.assignment.shape[1] + len(self.locations) * self.reports_locations
