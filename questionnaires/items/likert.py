"""Items that are answered with one point of a scale."""

from random import Random
from statistics import NormalDist
from typing import Any, Literal, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from common.codebook import Column
from common.documents import problem_at
from common.errors import suggest
from common.texts import Text
from questionnaires.items.base import Invalid, Item
from questionnaires.scales import Scale


def share_of(propensity: float) -> float:
    """Where between 0 and 1 a bot answers. The curve is wider than the propensity, so the ends are rarer."""
    return NormalDist(0, 1.4).cdf(propensity)


def point_for(points: list[int], propensity: float) -> int:
    return points[min(int(share_of(propensity) * len(points)), len(points) - 1)]


def _may_be_inherited(schema: dict[str, Any]) -> None:
    """An item may leave its scale to its instrument."""
    schema["required"] = [key for key in schema["required"] if key != "scale"]


class Scaled(Item, json_schema_extra=_may_be_inherited):
    scale: Scale = Field(description="A built-in scale's name, a list of labels, or a label for each number.")

    template = "questionnaires/likert.html"
    radios = True

    @property
    def choices(self) -> list[tuple[str, str]]:
        return [(str(point), label) for point, label in self.scale.items()]

    @property
    def printed_answers(self) -> list[tuple[str, str]]:
        return self.choices

    def read(self, given: list[str]) -> int:
        if len(given) != 1 or given[0] not in map(str, self.scale):
            raise Invalid("Choose one of the answers.")
        return int(given[0])


class Likert(Scaled):
    """One point on a labeled scale."""

    type: Literal["likert"] = "likert"
    reverse: bool = Field(False, description="Whether agreeing means less of the construct.")

    def columns(self, name: str) -> list[Column]:
        keying: Any = "reverse" if self.reverse else "forward"
        return [Column(name, self.wording, "integer", "item", values=dict(self.choices), keying=keying)]

    def keyed(self, value: Any) -> float:
        points = sorted(self.scale)
        return float(points[-1 - points.index(value)] if self.reverse else value)

    def affirms(self, value: Any) -> bool:
        return self.keyed(value) > (min(self.scale) + max(self.scale)) / 2

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        return [str(point_for(sorted(self.scale, reverse=self.reverse), propensity))]


class Differential(Likert):
    """One point between two opposites."""

    type: Literal["differential"] = "differential"  # type: ignore[assignment]
    low: Text = Field(description="The word at point 1.")
    high: Text = Field(description="Its opposite, at the last point.")
    points: int = Field(7, ge=2, le=11, description="How many points there are.")
    scale: SkipJsonSchema[Scale] = Field({}, description="Made from 'low', 'high' and 'points'.")

    @model_validator(mode="after")
    def _between_the_poles(self) -> Self:
        between = {point: Text(point) for point in range(2, self.points)}
        scale = {1: self.low, **between, self.points: self.high}
        if self.scale and self.scale != scale:
            raise problem_at("scale", "A differential takes 'low', 'high' and 'points' in place of a scale.")
        object.__setattr__(self, "scale", scale)
        return self


class Attention(Scaled):
    """Looks like a Likert item, and says which point to choose. It is never part of a score."""

    type: Literal["attention"] = "attention"
    correct: int = Field(description="The number of the point that the text asks for.")

    @model_validator(mode="after")
    def _can_be_passed(self) -> Self:
        if self.correct not in self.scale:
            raise problem_at("correct", f"The scale has no point {self.correct}. {suggest('', self.scale)}")
        return self

    @property
    def how_to_answer(self) -> str:
        return f"An attention check, passed with answer {self.correct}"

    def passed(self, value: Any) -> bool:
        return bool(value == self.correct)

    def columns(self, name: str) -> list[Column]:
        return [
            Column(name, self.wording, "integer", "record", values=dict(self.choices)),
            Column(f"{name}_correct", f"1 if the attention check {name} was passed.", "integer", "record"),
        ]

    def cells(self, name: str, value: Any) -> dict[str, Any]:
        return {name: value, f"{name}_correct": int(self.passed(value))}

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        return [str(self.correct)]
