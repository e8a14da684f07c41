"""What every item type provides."""

from functools import cached_property
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import Field, field_validator

from common.codebook import Column
from common.documents import Schema, validate
from common.texts import Text
from questionnaires.rules import Rule, Test


class Invalid(Exception):
    """An answer that cannot be accepted. The message is translated, then filled in with `values`."""

    def __init__(self, message: str, **values: Any) -> None:
        self.message, self.values = message, values


class Triggers(NamedTuple):
    """Form values, of which one must be picked, and of which none may be."""

    one_of: list[str] | None = None
    none_of: list[str] | None = None


class Item(Schema):
    type: str
    text: Text = Field(description="The question or statement.")
    hint: Text | None = Field(None, description="Smaller text below it.")
    lead: Text | None = Field(None, description="A question that several items share, shown once above them.")
    required: bool = Field(True, description="Whether it must be answered.")
    not_applicable: bool = Field(False, description="Offer 'Not applicable'.")
    prefer_not_to_say: bool = Field(False, description="Offer 'Prefer not to say'.")
    when: Rule | None = Field(None, description="Ask it only if earlier answers or the condition fit this.")

    template: ClassVar[str]
    radios: ClassVar[bool] = False
    """Whether it is one group of radio buttons, which 'Not applicable' can join."""
    assets: ClassVar[tuple[str, ...]] = ()
    """The static files that it needs beyond those of every page."""

    @field_validator("text")
    @classmethod
    def _says_something(cls, text: Text) -> Text:
        if not text.strip():
            raise ValueError("An item needs a text. Write the question or statement.")
        return text

    def read(self, given: list[str]) -> Any:
        """The value to store for what the form sent, which is not empty. Raises `Invalid`."""
        raise NotImplementedError

    def columns(self, name: str) -> list[Column]:
        raise NotImplementedError

    def cells(self, name: str, value: Any) -> dict[str, Any]:
        """A stored value, spread over the item's columns."""
        return {name: value}

    def keyed(self, value: Any) -> float | None:
        """What a stored value adds to a score, or None if this type of item has no such number."""
        return None

    def affirms(self, value: Any) -> bool:
        """Whether a stored value says yes: to liking a track, say, or to knowing it."""
        return False

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        """What a bot sends. `propensity` is standard normal, and higher means more of the construct."""
        raise NotImplementedError

    @property
    def choices(self) -> list[tuple[str, str]]:
        """The form value and the label of each answer that can be picked."""
        return []

    @property
    def most_fields(self) -> int:
        """How many form fields an answer can take."""
        return 1

    def triggers(self, name: str, column: str, test: Test) -> Triggers | None:
        """What must be picked for a test of one of its columns to hold. None if picking does not settle it."""
        if not self.radios:
            return None
        holds = {sent: test.holds(self.cells(name, self.read([sent])).get(column)) for sent, _ in self.choices}
        if test.holds(None):
            return Triggers(none_of=[sent for sent in holds if not holds[sent]])
        return Triggers(one_of=[sent for sent in holds if holds[sent]])

    @property
    def how_to_answer(self) -> str:
        """For readers of the printed questionnaire."""
        return "One answer"

    @property
    def printed_answers(self) -> list[tuple[str, str]]:
        """Codes with their labels."""
        return []

    @property
    def wording(self) -> str:
        return f"{self.lead} – {self.text}" if self.lead else self.text

    @cached_property
    def rendered(self) -> dict[Any, str]:
        """Room for its blank HTML, which is the same for everyone."""
        return {}

    def changed(self, **changes: Any) -> Self:
        """A copy. Unlike `model_copy`, it takes nothing along that was cached."""
        return validate(type(self), {**{key: getattr(self, key) for key in type(self).model_fields}, **changes})
