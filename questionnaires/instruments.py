"""Instruments: items, and the constructs that they measure."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializeAsAny, model_validator

from common.codebook import Column, Component
from common.documents import Schema, by_type, problem_at
from common.errors import suggest
from common.texts import Name, Text
from questionnaires.items import ITEM_TYPES
from questionnaires.items.base import Item
from questionnaires.items.likert import Likert
from questionnaires.scales import Scale

AnyItem = Annotated[Item, by_type(ITEM_TYPES, "item"), SerializeAsAny()]


class Construct(Schema):
    items: tuple[Name, ...] = Field(min_length=1, description="The items that measure it.")
    definition: str = Field("", description="What it means.")
    score: Literal["mean", "sum"] = Field("mean", description="A sum is prorated when items are missing.")
    min_answered: float = Field(0.5, gt=0, le=1, description="The share of items that a score needs.")


class Instrument(Schema):
    component: Component = Field(description="Its place in Knijnenburg's framework.")
    definition: str = Field("", description="What it measures. Participants do not see this.")
    literature: tuple[str, ...] = Field((), description="Where the construct is defined.")
    validated: bool | None = Field(None, description="False marks wordings that no study has validated.")
    intro: Text | None = Field(None, description="Shown above the items. Markdown.")
    scale: Scale | None = Field(None, description="The scale of the Likert items that name none.")
    items: dict[Name, AnyItem] = Field(
        min_length=1, max_length=300, description="Items by name. A plain sentence is a Likert item."
    )
    constructs: dict[Name, Construct] | None = Field(
        None, description="By default, two or more Likert items form one construct, named as the instrument."
    )

    @model_validator(mode="before")
    @classmethod
    def _expand_items(cls, data: Any) -> Any:
        if not (isinstance(data, dict) and isinstance(data.get("items"), dict)):
            return data
        items = {}
        for name, item in data["items"].items():
            item = item if isinstance(item, dict | Item) else {"text": item}
            if isinstance(item, dict):
                item = {"type": "choice" if "options" in item else "likert", **item}
                if item["type"] == "likert" and data.get("scale"):
                    item.setdefault("scale", data["scale"])
            items[name] = item
        return {**data, "items": items}

    @model_validator(mode="after")
    def _constructs_have_items(self) -> Self:
        for name, construct in (self.constructs or {}).items():
            for item in construct.items:
                if item not in self.items:
                    raise problem_at("constructs", f"'{name}' has no item '{item}'. {suggest(item, self.items)}")
                if type(self.items[item]).keyed is Item.keyed:
                    raise problem_at("constructs", f"'{name}' cannot be scored: '{item}' gives no number.")
        return self

    def constructs_as(self, name: str) -> dict[str, Construct]:
        """Its constructs, when the instrument is called `name`."""
        if self.constructs is not None:
            return self.constructs
        items = tuple(key for key, item in self.items.items() if isinstance(item, Likert))
        return {name: Construct(items=items, definition=self.definition)} if len(items) > 1 else {}

    def columns(self, name: str) -> list[Column]:
        """The item columns, then the scores."""
        constructs = self.constructs_as(name)
        construct_of = {item: key for key, construct in constructs.items() for item in construct.items}
        note = "The wording is model-written and not validated." if self.validated is False else ""
        items = [
            replace(column, component=self.component, construct=construct_of.get(key, ""), note=note)
            for key, item in self.items.items()
            for column in item.columns(key)
        ]
        return items + [
            Column(
                key,
                construct.definition or key.replace("_", " ").capitalize(),
                "number",
                "score",
                self.component,
                construct=key,
                note=f"The {construct.score} of {', '.join(construct.items)} after keying; "
                f"empty unless {construct.min_answered:.0%} are answered.",
            )
            for key, construct in constructs.items()
        ]

    def cells(self, name: str, answers: Mapping[str, Any]) -> dict[str, Any]:
        """The values of its columns, from the stored values of the items that were answered."""
        cells: dict[str, Any] = {}
        for key, item in self.items.items():
            if key in answers:
                cells.update(item.cells(key, answers[key]))
        for key, construct in self.constructs_as(name).items():
            cells[key] = score(construct, self.items, answers)
        return cells


def score(construct: Construct, items: Mapping[str, Item], answers: Mapping[str, Any]) -> float | None:
    keyed = [items[name].keyed(answers[name]) for name in construct.items if name in answers]
    values = [value for value in keyed if value is not None]
    if len(values) / len(construct.items) < construct.min_answered:
        return None
    return sum(values) * (len(construct.items) if construct.score == "sum" else 1) / len(values)
