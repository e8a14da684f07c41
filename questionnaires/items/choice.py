"""Items that are answered by picking from options."""

import re
from functools import cached_property
from random import Random
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from common.codebook import Column
from common.documents import problem_at
from common.errors import suggest
from common.texts import Text
from questionnaires.items.base import Invalid, Item, Triggers
from questionnaires.items.factual import Factual
from questionnaires.rules import Test

READ_AS_MISSING = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "None", "null", "NULL", "nan", "NaN"}


class WithOptions(Item):
    options: dict[str, Text] = Field(
        min_length=1, max_length=500, description="A label for each code, or a list of labels, coded from 1."
    )

    @field_validator("options", mode="before", json_schema_input_type=list[Text] | dict[str, Text])
    @classmethod
    def _coded(cls, options: Any) -> Any:
        if isinstance(options, list):
            return {str(code): label for code, label in enumerate(options, start=1)}
        for code in options if isinstance(options, dict) else ():
            if str(code).strip() in READ_AS_MISSING:
                raise ValueError(f"R or pandas would read the code '{code}' as missing. Choose another.")
        return options

    @cached_property
    def codes(self) -> dict[str, str]:
        """By form value. The page numbers the options, since a code such as 'wrong' would give something away."""
        return {f"o{place}": code for place, code in enumerate(self.options, start=1)}

    @property
    def choices(self) -> list[tuple[str, str]]:
        return [(sent, self.options[code]) for sent, code in self.codes.items()]

    @property
    def printed_answers(self) -> list[tuple[str, str]]:
        return list(self.options.items())

    def code_for(self, sent: str) -> str:
        """A program may also send the code itself."""
        if (code := self.codes.get(sent, sent)) not in self.options:
            raise Invalid("Choose one of the answers.")
        return code


class ColumnPerOption(WithOptions):
    @model_validator(mode="after")
    def _codes_fit_in_names(self) -> Self:
        for code in self.options:
            if not re.fullmatch(r"[a-z0-9_]{0,19}[a-z0-9]", code):
                message = (
                    f"The code '{code}' will end a column's name. Use up to 20 lower-case letters, digits and '_'."
                )
                raise problem_at("options", message)
        return self

    @property
    def most_fields(self) -> int:
        return len(self.options)


class OffersOther(WithOptions):
    other: bool = Field(False, description="Add the option 'Other', and ask what it is in the item NAME_text.")


class Choice(OffersOther, Factual):
    """One of several options."""

    type: Literal["choice"] = "choice"

    template = "questionnaires/choice.html"
    radios = True

    @model_validator(mode="after")
    def _can_be_right(self) -> Self:
        for code in self.correct or ():
            if code not in self.options:
                raise problem_at("correct", f"'{code}' is not one of the options. {suggest(code, self.options)}")
        return self

    def read(self, given: list[str]) -> str:
        if len(given) != 1:
            raise Invalid("Choose one of the answers.")
        return self.code_for(given[0])

    def columns(self, name: str) -> list[Column]:
        return [Column(name, self.wording, "string", "item", values=dict(self.options)), *self.verdict_columns(name)]

    def affirms(self, value: Any) -> bool:
        labels = (self.options[value].translations or {"": self.options[value]}).values()
        return "yes" in (str(value).casefold(), *map(str.casefold, labels))

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        return [rng.choice(list(self.codes))]


class Multiple(OffersOther, ColumnPerOption):
    """Any number of options. Each gets a column of 0 and 1."""

    type: Literal["multiple"] = "multiple"
    min: int = Field(1, ge=1, description="The fewest options that an answer has.")
    max: int | None = Field(None, ge=1, description="The most options that an answer has.")
    exclusive: tuple[str, ...] = Field((), description="The codes of options, like 'None of these', that stand alone.")

    template = "questionnaires/multiple.html"

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        for code in self.exclusive:
            if code not in self.options:
                raise problem_at("exclusive", f"'{code}' is not one of the options. {suggest(code, self.options)}")
        if self.min > 1 and self.min > min(len(self.options) - len(self.exclusive), self.max or self.min):
            raise problem_at("min", f"Nobody could choose {self.min} options here. Lower 'min'.")
        return self

    def read(self, given: list[str]) -> list[str]:
        chosen = set(map(self.code_for, given))
        if alone := [code for code in self.exclusive if code in chosen]:
            if len(chosen) > 1:
                raise Invalid("Choose “{option}” or other answers, not both.", option=self.options[alone[0]])
        elif len(chosen) < self.min:
            raise Invalid("Choose at least {count} answers.", count=self.min)
        elif self.max and len(chosen) > self.max:
            raise Invalid("Choose no more than {count}.", count=self.max)
        return [code for code in self.options if code in chosen]

    def columns(self, name: str) -> list[Column]:
        values = {"0": "Not chosen", "1": "Chosen"}
        return [
            Column(f"{name}_{code}", f"{self.wording} – {label}", "integer", "item", values=values)
            for code, label in self.options.items()
        ]

    def cells(self, name: str, value: Any) -> dict[str, Any]:
        return {f"{name}_{code}": int(code in value) for code in self.options}

    def triggers(self, name: str, column: str, test: Test) -> Triggers:
        own = [sent for sent, code in self.codes.items() if column == f"{name}_{code}"]
        if test.holds(None):
            return Triggers(none_of=list(self.codes))
        return Triggers(list(self.codes) if test.holds(0) else own, None if test.holds(1) else own)

    @property
    def how_to_answer(self) -> str:
        return f"{self.min} to {self.max or len(self.options)} answers"

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        free = [sent for sent, code in self.codes.items() if code not in self.exclusive] or ["o1"]
        return rng.sample(free, rng.randint(self.min, min(len(free), self.max or len(free))))
