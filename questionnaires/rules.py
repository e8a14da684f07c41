"""Declarative rules about answers and conditions, for screening and for showing things to some people.

    {age: {at_least: 18}, device: [headphones, earbuds], any: [{group: a}, {group: b}]}

Every line must hold. No test but `answered: false` holds for a missing value.
"""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, RootModel, model_validator

from common.documents import Schema, problem_at


def _listed(value: Any) -> Any:
    return value if value is None or isinstance(value, list | tuple) else [value]


def code_of(value: Any) -> str:
    """A value as it is written in a rule. 3.0 is '3'."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


Codes = Annotated[tuple[str, ...] | None, BeforeValidator(_listed)]


class Test(Schema):
    one_of: Codes = Field(None, description="The value is one of these. A plain value or list says the same.")
    none_of: Codes = Field(None, description="The value is none of these.")
    at_least: float | None = None
    at_most: float | None = None
    answered: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, data: Any) -> Any:
        return data if isinstance(data, dict | Test) else {"one_of": data}

    def holds(self, value: Any) -> bool:
        if value is None or self.answered is False:
            return value is None and self.answered is False
        codes = set(map(code_of, _listed(value)))
        number = value if isinstance(value, int | float) else float("nan")
        return (
            (self.one_of is None or not codes.isdisjoint(self.one_of))
            and (self.none_of is None or codes.isdisjoint(self.none_of))
            and (self.at_least is None or number >= self.at_least)
            and (self.at_most is None or number <= self.at_most)
        )


class Rule(RootModel[dict[str, Any]]):
    """A `Test` for each name, and under `any` a list of rules of which one must hold."""

    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _parse(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        if not isinstance(data.get("any", []), list) or data.get("any") == []:
            raise problem_at("any", "'any' takes a list of rules.")
        return {
            name: [Rule.model_validate(each) for each in test] if name == "any" else Test.model_validate(test)
            for name, test in data.items()
        }

    def holds(self, values: Mapping[str, Any]) -> bool:
        return all(
            any(rule.holds(values) for rule in test) if name == "any" else test.holds(values.get(name))
            for name, test in self.root.items()
        )

    def tests(self) -> Iterator[tuple[str, Test]]:
        for name, test in self.root.items():
            if name == "any":
                yield from (pair for rule in test for pair in rule.tests())
            else:
                yield name, test

    def renamed(self, names: Mapping[str, str]) -> "Rule":
        return Rule(
            {
                names.get(name, name): [rule.renamed(names) for rule in test] if name == "any" else test
                for name, test in self.root.items()
            }
        )
