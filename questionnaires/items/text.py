from random import Random
from typing import Literal

from pydantic import Field

from common.codebook import Column
from questionnaires.items.base import Invalid, Item


class FreeText(Item):
    """An answer in the participant's own words."""

    type: Literal["text"] = "text"
    lines: int = Field(3, ge=1, le=20, description="The height of the box. 1 asks for a short answer.")
    max_length: int = Field(5000, ge=1, le=20_000, description="The most characters accepted.")

    template = "questionnaires/text.html"

    @property
    def how_to_answer(self) -> str:
        return f"Free text of up to {self.max_length:,} characters"

    def read(self, given: list[str]) -> str:
        text = given[0].replace("\r\n", "\n").replace("\r", "\n")
        if len(text) > self.max_length:
            raise Invalid("Use at most {most} characters. You have {count}.", most=self.max_length, count=len(text))
        return text

    def columns(self, name: str) -> list[Column]:
        return [Column(name, self.wording, "string", "item", free_text=True)]

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        return ["A simulated answer."[: self.max_length]]
