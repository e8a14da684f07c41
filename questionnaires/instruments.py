"""Instruments: items, and the constructs that they measure."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import Field, SerializeAsAny, model_validator

from common.codebook import Column, Component
from common.documents import Schema, by_type, problem_at, validate
from common.errors import suggest
from common.texts import Name, Text
from questionnaires import shorthand
from questionnaires.items import ITEM_TYPES
from questionnaires.items.base import Item
from questionnaires.items.factual import Factual
from questionnaires.items.likert import Likert
from questionnaires.scales import Scale
from questionnaires.scoring import Construct, score

MAX_ITEMS = 300
MAX_COLUMN_NAME = 64  # SPSS's limit
NOT_VALIDATED = "The wording is model-written and not validated."
AnyItem = Annotated[Item, by_type(ITEM_TYPES, "item", shorthand=Text), SerializeAsAny()]


class Instrument(Schema):
    component: Component = Field(description="Its place in Knijnenburg's framework.")
    definition: str = Field("", description="What it measures. Participants do not see this.")
    literature: tuple[str, ...] = Field((), description="Where the construct is defined.")
    validated: bool | None = Field(None, description="False marks model-written wordings that no study has validated.")
    intro: Text | None = Field(None, description="Shown above the items. Markdown.")
    scale: Scale | None = Field(None, description="The scale of the Likert items that name none.")
    required: bool | None = Field(None, description="The default for its items.")
    not_applicable: bool | None = Field(None, description="The default for its items.")
    prefer_not_to_say: bool | None = Field(None, description="The default for its items.")
    items: dict[Name, AnyItem] = Field(
        min_length=1, max_length=MAX_ITEMS, description="Items by name. A plain sentence is a Likert item."
    )
    constructs: dict[Name, Construct] | None = Field(
        None, description="By default, two or more Likert items form one construct, named as the instrument."
    )

    @model_validator(mode="before")
    @classmethod
    def _expand_items(cls, data: Any) -> Any:
        if not (isinstance(data, dict) and isinstance(data.get("items"), dict)):
            return data
        return {**data, "items": shorthand.expand(data)}

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        for name, construct in self.constructs_as("the instrument").items():
            for item in construct.items:
                if item not in self.items:
                    raise problem_at("constructs", f"'{name}' has no item '{item}'. {suggest(item, self.items)}")
                if type(self.items[item]).keyed is Item.keyed:
                    raise problem_at("constructs", f"'{name}' cannot be scored: '{item}' gives no number.")
                if construct.items.count(item) > 1:
                    raise problem_at("constructs", f"'{name}' lists '{item}' twice. Remove one.")
        if self.constructs is None:
            likert = [item for item in self.items.values() if isinstance(item, Likert)]
            if len({frozenset(item.scale) for item in likert}) > 1:
                raise problem_at(
                    "items",
                    "These Likert items have different points, so their mean would mislead. "
                    "Say under 'constructs' which belong together, or write 'constructs: {}'.",
                )
        return self

    @model_validator(mode="after")
    def _columns_can_be_named(self) -> Self:
        names = Counter(column.name for key, item in self.items.items() for column in item.columns(key))
        for name, count in (names + Counter(list(self.constructs or ()))).items():
            if count > 1:
                raise problem_at("items", f"Two things would fill the column '{name}'. Rename one.")
            if len(name) > MAX_COLUMN_NAME:
                raise problem_at(
                    "items", f"The column '{name}' is longer than {MAX_COLUMN_NAME} characters. Shorten it."
                )
        return self

    @property
    def most_fields(self) -> int:
        """How many form fields its answers can take."""
        return sum(item.most_fields + bool(item.when) for item in self.items.values())

    @property
    def named_items(self) -> list[tuple[str, Item]]:
        """For templates, where an item that is called 'items' would hide the method of that name."""
        return list(self.items.items())

    def constructs_as(self, name: str) -> dict[str, Construct]:
        """Its constructs, when the instrument is called `name`."""
        if self.constructs is not None:
            return self.constructs
        items = tuple(key for key, item in self.items.items() if isinstance(item, Likert))
        return {name: _construct(items, self.definition)} if len(items) > 1 else {}

    def columns(self, name: str) -> list[Column]:
        """The item columns, then the scores."""
        constructs = self.constructs_as(name)
        construct_of = {item: key for key, construct in constructs.items() for item in construct.items}
        note = NOT_VALIDATED if self.validated is False else ""
        items = [
            replace(column, component=self.component, construct=construct_of.get(column.name, ""), note=note)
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

    def cells(self, name: str, answers: Mapping[str, Any], levels: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The values of its columns, from the stored values of the items that were answered.

        `levels` is the condition, on which the right answer to a factual item may depend.
        """
        cells: dict[str, Any] = {}
        for key, item in self.items.items():
            if key in answers:
                cells.update(item.cells(key, answers[key]))
                if isinstance(item, Factual) and (right := item.is_correct(answers[key], levels or {})) is not None:
                    cells[f"{key}_correct"] = int(right)
        for key, construct in self.constructs_as(name).items():
            cells[key] = score(construct, self.items, answers)
        return cells

    def on_occasion(self, name: str, occasion: str) -> "Instrument":
        """A copy whose items and constructs end in the occasion, so that it can be asked a second time."""
        constructs = self.constructs_as(name)
        names = {key: f"{key}_{occasion}" for key in (*self.items, *constructs)}
        for key, item in self.items.items():
            names |= {old.name: new.name for old, new in zip(item.columns(key), item.columns(names[key]), strict=True)}
        items = {
            names[key]: item.changed(when=item.when.renamed(names)) if item.when else item
            for key, item in self.items.items()
        }
        constructs = {
            names[key]: construct.model_copy(update={"items": tuple(names[item] for item in construct.items)})
            for key, construct in constructs.items()
        }
        return validate(Instrument, {**dict(self), "items": items, "constructs": constructs})


@lru_cache(maxsize=1024)  # an export asks for each participant
def _construct(items: tuple[str, ...], definition: str) -> Construct:
    return Construct(items=items, definition=definition)
