"""Declarative rules about answers and conditions, for screening and for showing things to some people.

    {age: {at_least: 18}, device: [headphones, earbuds], any: [{group: a}, {group: b}], not: [{student: yes}]}

Every line must hold. No test but `answered: false` holds for a missing value.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, RootModel, model_validator

from common.documents import Schema, problem_at

GROUPS = {"any": "", "not": "not "}
"""The keys that hold further rules, each with the word that goes before them in a sentence."""


def _listed(value: Any) -> Any:
    return value if value is None or isinstance(value, list | tuple) else [value]


def code_of(value: Any) -> str:
    """A value as it is written in a rule. 3.0 is '3'."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _codes(value: Any) -> Any:
    return value if value is None else [code_of(each) if isinstance(each, float) else each for each in _listed(value)]


Codes = Annotated[
    tuple[str, ...] | None, BeforeValidator(_codes, json_schema_input_type=list[str | float] | str | float | None)
]


class Test(Schema):
    one_of: Codes = Field(None, description="The value is one of these. A plain value or list says the same.")
    none_of: Codes = Field(None, description="The value is none of these.")
    at_least: float | None = Field(None, description="The value is this number or more.")
    at_most: float | None = Field(None, description="The value is this number or less.")
    answered: bool | None = Field(None, description="Whether there is a value at all.")

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, data: Any) -> Any:
        return data if isinstance(data, dict | Test) else {"one_of": data}

    @model_validator(mode="after")
    def _can_hold_and_fail(self) -> Self:
        given = [value for _, value in self if value is not None]
        if not given or () in given:
            raise ValueError("A line of the rule tests nothing. Give a value, or write '{answered: true}'.")
        if self.answered is False and len(given) > 1:
            raise ValueError("'answered: false' stands alone. To allow either, list both under 'any'.")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise ValueError("'at_least' is above 'at_most'. To allow either, list both under 'any'.")
        return self

    @property
    def in_words(self) -> str:
        parts = [
            self.one_of and " or ".join(self.one_of),
            self.none_of and f"not {' or '.join(self.none_of)}",
            self.at_least is not None and f"at least {code_of(self.at_least)}",
            self.at_most is not None and f"at most {code_of(self.at_most)}",
        ]
        return " and ".join(part for part in parts if part) or ("answered" if self.answered else "not answered")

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


class _WrittenRule(BaseModel, extra="allow", title="Rule", defer_build=True):
    """Every line must hold."""  # This class only describes a rule in the JSON schema.

    __pydantic_extra__: dict[str, Test | str | float | list[str | float]]
    any: list["_WrittenRule"] = Field([], description="One of these rules must hold.")
    not_: list["_WrittenRule"] = Field([], alias="not", description="None of these rules may hold.")


def _parse(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    for group in GROUPS:
        if group in data and not (isinstance(data[group], list) and data[group]):
            raise problem_at(group, f"'{group}' takes a list of rules.")
    return {
        name: [Rule.model_validate(each) for each in test] if name in GROUPS else Test.model_validate(test)
        for name, test in data.items()
    }


class Rule(RootModel[Annotated[dict[str, Any], BeforeValidator(_parse, json_schema_input_type=_WrittenRule)]]):
    """A test for each name. Of the rules under `any`, one must hold, and of those under `not`, none."""

    model_config = ConfigDict(frozen=True)

    def holds(self, values: Mapping[str, Any]) -> bool:
        return bool(self.verdict(lambda name, test: test.holds(values.get(name))))

    def verdict(self, judge: Callable[[str, Test], bool | None]) -> bool | None:
        """None if it depends on tests for which the judge says None."""

        def of_line(name: str, test: Any) -> bool | None:
            if name not in GROUPS:
                return judge(name, test)
            inner = {rule.verdict(judge) for rule in test}
            return None if None in inner and True not in inner else (True in inner) == (name == "any")

        lines = {of_line(name, test) for name, test in self.root.items()}
        return False if False in lines else None if None in lines else True

    @property
    def in_words(self) -> str:
        return " and ".join(
            f"{GROUPS[name]}({' or '.join(rule.in_words for rule in test)})"
            if name in GROUPS
            else f"{name} is {test.in_words}"
            for name, test in self.root.items()
        )

    def tests(self) -> Iterator[tuple[str, Test]]:
        for name, test in self.root.items():
            if name in GROUPS:
                yield from (pair for rule in test for pair in rule.tests())
            else:
                yield name, test

    def renamed(self, names: Mapping[str, str]) -> "Rule":
        return Rule(
            {
                names.get(name, name): [rule.renamed(names) for rule in test] if name in GROUPS else test
                for name, test in self.root.items()
            }
        )
