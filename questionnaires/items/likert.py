from random import Random
from statistics import NormalDist
from typing import Any, Literal

from pydantic import Field

from common.codebook import Column
from questionnaires.items.base import Invalid, Item
from questionnaires.scales import Scale


class Likert(Item):
    """One point on a labeled scale."""

    type: Literal["likert"] = "likert"
    scale: Scale = Field(description="A built-in scale's name, a list of labels, or a label for each number.")
    reverse: bool = Field(False, description="Whether agreeing means less of the construct.")

    template = "questionnaires/likert.html"

    @property
    def options(self) -> list[tuple[str, str]]:
        return [(str(point), label) for point, label in self.scale.items()]

    def read(self, given: list[str]) -> int:
        if len(given) != 1 or given[0] not in map(str, self.scale):
            raise Invalid("Choose one of the answers.")
        return int(given[0])

    def columns(self, name: str) -> list[Column]:
        keying: Any = "reverse" if self.reverse else "forward"
        return [Column(name, self.text, "integer", "item", values=dict(self.options), keying=keying)]

    def keyed(self, value: Any) -> float:
        return float(min(self.scale) + max(self.scale) - value if self.reverse else value)

    def affirms(self, value: Any) -> bool:
        return self.keyed(value) > (min(self.scale) + max(self.scale)) / 2

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        points = sorted(self.scale, reverse=self.reverse)
        share = NormalDist(0, 1.4).cdf(propensity)  # wider than the propensity, so the ends are rarer
        return [str(points[min(int(share * len(points)), len(points) - 1)])]
