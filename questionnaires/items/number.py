import math
import re
from random import Random
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from common.codebook import Column
from questionnaires.items.base import Invalid, Item


class Number(Item):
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
        return self

    def read(self, given: list[str]) -> float:
        text = given[0].replace("−", "-")
        if not re.fullmatch(r"[-+]?(\d{1,15}|\d{0,15}[.,]\d{1,15})", text):
            raise Invalid("Enter a number in digits, such as 25.")
        if re.fullmatch(r"[-+]?[1-9]\d{0,2}" + (r",\d{3}" if self.decimals else r"[.,]\d{3}"), text):
            raise Invalid("Enter the number without a separator for thousands.")
        number = float(text.replace(",", "."))
        if not (self.decimals or number.is_integer()):
            raise Invalid("Enter a whole number.")
        if self.min is not None and number < self.min:
            raise Invalid("Enter {min} or more.", min=f"{self.min:.15g}")
        if self.max is not None and number > self.max:
            raise Invalid("Enter {max} or less.", max=f"{self.max:.15g}")
        return int(number) if number.is_integer() else number

    def columns(self, name: str) -> list[Column]:
        return [Column(name, self.text, "number" if self.decimals else "integer", "item")]

    def keyed(self, value: Any) -> float:
        return float(value)

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        low = self.min if self.min is not None else min(0, (self.max or 0) - 10)
        high = self.max if self.max is not None else low + 10
        number = low + (high - low) * min(max(0.3 + propensity / 10, 0), 1)
        return [f"{number:.6f}" if self.decimals else str(min(math.ceil(number), math.floor(high)))]
