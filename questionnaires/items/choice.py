from random import Random
from typing import Any, Literal

from pydantic import Field, field_validator

from common.codebook import Column
from common.texts import Text
from questionnaires.items.base import Invalid, Item

READ_AS_MISSING = {"", "NA", "N/A", "n/a", "None", "null", "NULL", "nan", "NaN"}


class Choice(Item):
    """One of several options."""

    type: Literal["choice"] = "choice"
    options: dict[str, Text] = Field(
        min_length=1, max_length=300, description="A label for each code, or a list of labels, coded from 1."
    )

    template = "questionnaires/choice.html"

    @field_validator("options", mode="before")
    @classmethod
    def _coded(cls, options: Any) -> Any:
        if isinstance(options, list):
            return {str(code): label for code, label in enumerate(options, start=1)}
        for code in options if isinstance(options, dict) else ():
            if str(code).strip() in READ_AS_MISSING:
                raise ValueError(f"R or pandas would read the code '{code}' as missing. Choose another.")
        return options

    @property
    def choices(self) -> list[tuple[str, str]]:
        return list(self.options.items())

    def read(self, given: list[str]) -> str:
        if len(given) != 1 or given[0] not in self.options:
            raise Invalid("Choose one of the answers.")
        return given[0]

    def columns(self, name: str) -> list[Column]:
        return [Column(name, self.text, "string", "item", values=dict(self.options))]

    def affirms(self, value: Any) -> bool:
        return str(value).casefold() == "yes" or str(self.options[value]).casefold() == "yes"

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        return [rng.choice(list(self.options))]
