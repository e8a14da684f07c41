"""A page to read."""

from typing import Literal, Self

from pydantic import Field, model_validator

from common.codebook import Column
from common.documents import Schema, problem_at
from common.texts import Name, Text
from studies.protocol.steps.base import Step


class Comprehension(Schema):
    text: Text = Field(description="The question.")
    options: tuple[Text, ...] = Field(min_length=2, max_length=10, description="The answers to choose from.")
    correct: int = Field(ge=1, description="The right option, counted from 1.")

    @model_validator(mode="after")
    def _correct_is_an_option(self) -> Self:
        if self.correct > len(self.options):
            raise problem_at("correct", f"There are only {len(self.options)} options. Count them from 1.")
        return self


class Instructions(Step):
    """A text, with questions below it that check whether it was understood."""

    type: Literal["text"] = "text"
    text: Text = Field(description="Markdown.")
    questions: tuple[Comprehension, ...] = Field((), max_length=20, description="All must be answered correctly.")
    attempts: int = Field(2, ge=1, le=10, description="Tries at the questions. The text stays in view.")
    screen_out: bool = Field(False, description="Whether failing ends the study. Otherwise it is only recorded.")
    name: Name = Field("comprehension", description="What its columns' names start with.")

    @property
    def screens(self) -> bool:
        return self.screen_out and bool(self.questions)

    def columns(self) -> list[Column]:
        return bool(self.questions) * [
            Column(f"{self.name}_passed", "1 if the questions on the text were all answered correctly.", "integer"),
            Column(f"{self.name}_attempts", "Tries at the questions on the text.", "integer"),
        ]
