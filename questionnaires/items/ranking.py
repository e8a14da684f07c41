from random import Random
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from common.codebook import Column
from common.documents import problem_at
from questionnaires.items.base import Invalid
from questionnaires.items.choice import ColumnPerOption

MAX_OPTIONS = 20


class Ranking(ColumnPerOption):
    """Options put in order. Each gets a column with its rank, where 1 is first."""

    type: Literal["ranking"] = "ranking"
    top: int | None = Field(None, ge=1, description="Rank only this many. By default all.")

    template = "questionnaires/ranking.html"
    assets = ("items.css",)

    @model_validator(mode="after")
    def _can_be_ranked(self) -> Self:
        if not 2 <= len(self.options) <= MAX_OPTIONS:
            raise problem_at("options", f"A ranking has 2 to {MAX_OPTIONS} options.")
        if self.top and self.top > len(self.options):
            raise problem_at("top", f"There are only {len(self.options)} options. Lower 'top'.")
        return self

    @property
    def ranks(self) -> range:
        return range(1, (self.top or len(self.options)) + 1)

    @property
    def rows(self) -> list[tuple[str, list[tuple[str, int]]]]:
        """For each option, its label and the form value of each rank."""
        return [(label, [(f"{sent}:{rank}", rank) for rank in self.ranks]) for sent, label in self.choices]

    @property
    def how_to_answer(self) -> str:
        return f"Ranks 1 to {len(self.ranks)}"

    def read(self, given: list[str]) -> list[str]:
        pairs = [sent.rpartition(":") for sent in given]
        codes = {rank: self.code_for(option) for option, _, rank in pairs}
        if set(codes) != set(map(str, self.ranks)) or len(set(codes.values())) != len(given):
            raise Invalid("Use each number from 1 to {count} exactly once.", count=len(self.ranks))
        return [codes[str(rank)] for rank in self.ranks]

    def columns(self, name: str) -> list[Column]:
        return [
            Column(f"{name}_{code}", f"{self.wording} – rank of {label}", "integer", "item")
            for code, label in self.options.items()
        ]

    def cells(self, name: str, value: Any) -> dict[str, Any]:
        return {f"{name}_{code}": rank for rank, code in enumerate(value, start=1)}

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        order = rng.sample(list(self.codes), len(self.ranks))
        return [f"{sent}:{rank}" for rank, sent in enumerate(order, start=1)]
