import math
import re
import unicodedata
from dataclasses import replace
from random import Random
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from common.codebook import Column
from common.texts import Text
from questionnaires.items.base import Invalid
from questionnaires.items.factual import Factual
from questionnaires.items.likert import share_of
from questionnaires.rules import code_of

MAX_TYPED = 40  # characters; anything longer is no number that we accept


def _in_ascii(text: str) -> str:
    """With the digits and signs of any script as those of ours."""
    return "".join(str(unicodedata.decimal(each, each)) for each in text).translate(
        str.maketrans("−－＋．，٫", "--+.,.")
    )


class Number(Factual):
    """A typed number."""

    type: Literal["number"] = "number"
    min: float | None = Field(None, description="The lowest answer accepted.")
    max: float | None = Field(None, description="The highest answer accepted.")
    decimals: bool = Field(False, description="Whether fractions are accepted.")

    template = "questionnaires/number.html"

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("'min' is above 'max'. Swap them.")
        if self.min is not None and self.max is not None and not self.decimals and math.ceil(self.min) > self.max:
            raise ValueError("No whole number lies between 'min' and 'max'. Add 'decimals: true'.")
        return self

    @property
    def how_to_answer(self) -> str:
        ends = (f"{word} {code_of(end)}" for word, end in (("from", self.min), ("up to", self.max)) if end is not None)
        return " ".join(["A number" if self.decimals else "A whole number", *ends])

    def read(self, given: list[str]) -> float:
        text = _in_ascii(given[0][:MAX_TYPED])
        if not re.fullmatch(r"[-+]?(\d{1,15}|\d{0,15}[.,]\d{1,15})", text):
            raise Invalid("Enter a number in digits, such as 25.")
        if re.fullmatch(r"[-+]?[1-9]\d{0,2}" + (r",\d{3}" if self.decimals else r"[.,]\d{3}"), text):
            raise Invalid("Enter the number without a separator for thousands.")
        number = float(text.replace(",", "."))
        if not (self.decimals or number.is_integer()):
            raise Invalid("Enter a whole number.")
        if self.min is not None and number < self.min:
            raise Invalid("Enter {min} or more.", min=code_of(self.min))
        if self.max is not None and number > self.max:
            raise Invalid("Enter {max} or less.", max=code_of(self.max))
        return int(number) if number.is_integer() else number

    def columns(self, name: str) -> list[Column]:
        return [
            Column(name, self.wording, "number" if self.decimals else "integer", "item"),
            *self.verdict_columns(name),
        ]

    def keyed(self, value: Any) -> float:
        return float(value)

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        low = self.min if self.min is not None else min(0, (self.max or 0) - 10)
        high = self.max if self.max is not None else low + 10
        number = low + (high - low) * min(max(0.3 + propensity / 10, 0), 1)
        return [f"{number:.6f}" if self.decimals else str(min(math.ceil(number), math.floor(high)))]


class Slider(Number):
    """A whole number on a line with no starting value. It can also be typed, which needs no script."""

    type: Literal["slider"] = "slider"  # type: ignore[assignment]
    min: int = Field(0, description="The number at the start of the line.")
    max: int = Field(100, description="The number at its end.")
    decimals: Literal[False] = False
    low: Text | None = Field(None, description="What the start means.")
    high: Text | None = Field(None, description="What the end means.")
    reverse: bool = Field(False, description="Whether a higher number means less of the construct.")

    template = "questionnaires/slider.html"
    assets = ("items.css", "items.js")

    @property
    def how_to_answer(self) -> str:
        return f"{super().how_to_answer}, on a slider"

    @property
    def printed_answers(self) -> list[tuple[str, str]]:
        return [(str(end), label) for end, label in ((self.min, self.low), (self.max, self.high)) if label]

    def columns(self, name: str) -> list[Column]:
        answer, *verdict = super().columns(name)
        low, high = (
            f"{end} ({label})" if label else end for end, label in ((self.min, self.low), (self.max, self.high))
        )
        label = f"{answer.label} – from {low} to {high}"
        return [replace(answer, label=label, keying="reverse" if self.reverse else "forward"), *verdict]

    def keyed(self, value: Any) -> float:
        return float(self.min + self.max - value if self.reverse else value)

    def affirms(self, value: Any) -> bool:
        return self.keyed(value) > (self.min + self.max) / 2

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        return [str(round(self.min + (self.max - self.min) * share_of(-propensity if self.reverse else propensity)))]
