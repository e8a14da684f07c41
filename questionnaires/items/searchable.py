"""A long list that is answered by typing. The browser suggests entries, and the server matches what was typed."""

import re
import unicodedata
from collections import Counter
from difflib import get_close_matches
from functools import cached_property
from random import Random
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from common.codebook import Column
from common.documents import problem_at
from common.errors import suggest
from common.texts import Text
from questionnaires import world
from questionnaires.items.base import Invalid
from questionnaires.items.choice import OffersOther

MAX_PRINTED = 50  # entries
MAX_TYPED = 200  # characters that are compared


def fold(text: str) -> str:
    """Without case, spacing, periods and Latin accents."""
    return re.sub(r"[\u0300-\u036f\s.,'’()-]", "", unicodedata.normalize("NFKD", text.casefold().replace("&", "and")))


class Searchable(OffersOther):
    """One entry of a long list. `options` may be 'countries' or 'languages'."""

    type: Literal["list"] = "list"
    named_in: tuple[str, ...] = Field(("en", "de"), min_length=1, description="The languages of a built-in list.")
    aliases: dict[str, str] = Field({}, description="Other names that are accepted, each with its code.")

    template = "questionnaires/list.html"

    @field_validator(
        "options",
        mode="before",
        json_schema_input_type=Literal["countries", "languages"] | list[Text] | dict[str, Text],
    )
    @classmethod
    def _may_be_built_in(cls, options: Any) -> Any:
        """Only tells the JSON schema. `_built_in` has filled them in by now."""
        return options

    @model_validator(mode="before")
    @classmethod
    def _built_in(cls, data: Any) -> Any:
        return {**data, **built_in_list(data)} if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _unambiguous(self) -> Self:
        for label, count in Counter(self.options.values()).items():
            if count > 1 or not label.strip():
                raise problem_at("options", f"'{label}' does not name exactly one option. Reword it.")
        for code in self.aliases.values():
            if code not in self.options:
                raise problem_at("aliases", f"'{code}' is not one of the options. {suggest(code, self.options)}")
        return self

    @cached_property
    def labels(self) -> list[str]:
        return sorted(self.options.values(), key=fold)

    @cached_property
    def _codes_by_name(self) -> dict[str, set[str]]:
        names = list(self.aliases.items())
        for code, label in self.options.items():
            names += [(name, code) for name in (label.translations or {"": label}).values()]
        codes: dict[str, set[str]] = {}
        for name, code in names:
            codes.setdefault(fold(name), set()).add(code)
        return codes

    @property
    def how_to_answer(self) -> str:
        return f"One of {len(self.options)} entries, found by typing"

    @property
    def printed_answers(self) -> list[tuple[str, str]]:
        return (
            super().printed_answers if len(self.options) <= MAX_PRINTED else [("such as", ", ".join(self.labels[:5]))]
        )

    def read(self, given: list[str]) -> str:
        exact = {code for code, label in self.options.items() if label.strip() == given[0]}
        typed = fold(given[0][:MAX_TYPED])
        if len(codes := exact or self._codes_by_name.get(typed, set())) == 1:
            return next(iter(codes))
        if close := get_close_matches(typed, self._codes_by_name, n=1, cutoff=0.7):
            meant = self.options[min(self._codes_by_name[close[0]])]
            raise Invalid("This is not in the list. Did you mean “{option}”?", option=meant)
        raise Invalid("This is not in the list. Type the first letters, then choose an entry.")

    def columns(self, name: str) -> list[Column]:
        return [Column(name, self.wording, "string", "item", values=dict(self.options))]

    def simulate(self, rng: Random, propensity: float) -> list[str]:
        return [rng.choice(self.labels)]


def built_in_list(item: dict[str, Any]) -> dict[str, Any]:
    """The options and aliases of the list that an item names, if it names one."""
    if not isinstance(name := item.get("options"), str):
        return {}
    if name not in world.LISTS:
        raise problem_at("options", f"There is no list '{name}'. {suggest(name, world.LISTS)}")
    languages = item.get("named_in", ("en", "de"))
    if not (isinstance(languages, list | tuple) and languages):
        raise problem_at("named_in", "This should be a list, such as [en, fr].")
    return {"options": world.options(name, languages), "aliases": item.get("aliases", world.ALIASES[name])}
