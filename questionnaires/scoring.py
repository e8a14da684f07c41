"""Constructs, and the one place where answers become scores."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from common.documents import Schema
from common.texts import Name
from questionnaires.items.base import Item


class Construct(Schema):
    items: tuple[Name, ...] = Field(min_length=1, description="The items that measure it.")
    definition: str = Field("", description="What it means.")
    score: Literal["mean", "sum"] = Field("mean", description="A sum is prorated when items are missing.")
    min_answered: float = Field(0.5, gt=0, le=1, description="The share of items that a score needs.")


def score(construct: Construct, items: Mapping[str, Item], answers: Mapping[str, Any]) -> float | None:
    """`answers` holds only what was answered, so every kind of missing answer counts the same."""
    keyed = [items[name].keyed(answers[name]) for name in construct.items if name in answers]
    values = [value for value in keyed if value is not None]
    if len(values) / len(construct.items) < construct.min_answered:
        return None
    return sum(values) * (len(construct.items) if construct.score == "sum" else 1) / len(values)
