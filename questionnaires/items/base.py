"""What every item type provides."""

from random import Random
from typing import Any, ClassVar

from pydantic import Field

from common.codebook import Column
from common.documents import Schema
from common.texts import Text


class Invalid(Exception):
    """An answer that cannot be accepted. The message is translated, then filled in with `values`."""

    def __init__(self, message: str, **values: Any) -> None:
        self.message, self.values = message, values


class Item(Schema):
    type: str
    text: Text = Field(description="The question or statement.")
    hint: Text | None = Field(None, description="Smaller text below it.")
    required: bool = Field(True, description="Whether it must be answered.")

    template: ClassVar[str]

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
