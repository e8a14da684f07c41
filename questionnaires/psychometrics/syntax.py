"""lavaan's model syntax."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from common.errors import InputError, suggest
from questionnaires.psychometrics.expressions import NAME, NUMBER, Expression, parse_expression

MAX_CHARACTERS = 50_000
MAX_RELATIONS = 5000

_UNSUPPORTED = {
    r"~\*~": "Scaling factors (~*~)",
    r"<~": "Formative factors (<~)",
    r"==": "Constraints with == (give the parameters one label instead)",
    r"[<>]": "Inequality constraints (< and >)",
    r"\|": "Thresholds and random effects (|)",
    r"^(group|level|block|class)\s*:[^~=]*$": "Blocks for groups and levels",
    r"\bc\(": "Values for several groups, c(),",
    r"\?": "Starting values (?)",
    r"(?<!~)~\s*[01]\s*(\+|$)": "Intercepts (~ 1)",
}
_OPERATOR = r"(:=|=~|~~|~)"
_TERM = re.compile(
    rf"(?:(?:(?P<value>-?{NUMBER})|\(\s*(?P<bracketed>-?{NUMBER})\s*\)|(?P<label>{NAME}))\s*\*\s*)?"
    rf"(?P<name>{NAME}(?::{NAME})*)"
)


class ModelError(InputError):
    """A model that cannot be read. `line` counts from 1."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"Line {line} of the model: {message}")
        self.line, self.message = line, message


@dataclass(frozen=True)
class Relation:
    lhs: str
    op: str
    rhs: str
    line: int
    label: str = ""
    value: float | None = None
    freed: bool = False  # by NA*, where the default is to fix it

    @property
    def key(self) -> tuple[str, str, str]:
        """The same for two ways of writing one parameter."""
        if self.op == "=~":
            return self.rhs, "~", self.lhs
        if self.op == "~~":
            return min(self.lhs, self.rhs), "~~", max(self.lhs, self.rhs)
        return self.lhs, "~", self.rhs

    def __str__(self) -> str:
        modifiers = (
            ["NA"] * self.freed + [repr(self.value)] * (self.value is not None) + [self.label] * bool(self.label)
        )
        return f"{self.lhs} {self.op} {' + '.join(f'{modifier}*{self.rhs}' for modifier in modifiers) or self.rhs}"


@dataclass(frozen=True)
class Definition:
    name: str
    text: str
    expression: Expression
    line: int

    def __str__(self) -> str:
        return f"{self.name} := {self.text}"


def parse(model: str) -> list[Relation]:
    """One relation for each pair of a left and a right term. The `:=` lines are checked, but not returned."""
    return read(model)[0]


def definitions(model: str) -> list[Definition]:
    return read(model)[1]


def read(model: str) -> tuple[list[Relation], list[Definition]]:
    if len(model) > MAX_CHARACTERS:
        raise ModelError(1, f"A model can have at most {MAX_CHARACTERS:,} characters.")
    relations: dict[tuple[str, str, str], Relation] = {}
    defined = []
    for line, statement in _statements(model):
        try:
            left, op, right = _split(statement)
            if op == ":=":
                defined.append(Definition(_name(left), "".join(right.split()), parse_expression(right), line))
                continue
            for relation in _relations(left, op, right, line):
                earlier = relations.get(relation.key)
                relations[relation.key] = _merge(earlier, relation) if earlier else relation
                if len(relations) > MAX_RELATIONS:
                    raise InputError(f"A model can have at most {MAX_RELATIONS:,} relations.")
        except InputError as error:
            raise ModelError(line, str(error)) from None
    _check_labels(list(relations.values()), defined)
    return list(relations.values()), defined


def _statements(model: str) -> list[tuple[int, str]]:
    """A statement goes on in the next line if the break is next to an operator."""
    statements: list[tuple[int, str]] = []
    for line, text in enumerate(model.splitlines(), start=1):
        for part in filter(None, map(str.strip, re.split("[#!]", text)[0].split(";"))):
            part = " ".join(part.split())
            joins = statements and (statements[-1][1][-1] in "+-*/~=(" or part[0] in "+-*/)")
            if joins and not re.search(_OPERATOR, part):
                statements[-1] = (statements[-1][0], f"{statements[-1][1]} {part}")
            else:
                statements.append((line, part))
    return statements


def _split(statement: str) -> list[str]:
    for pattern, feature in _UNSUPPORTED.items():
        if re.search(pattern, statement):
            raise InputError(f"{feature} are not supported.")
    parts = re.split(_OPERATOR, statement)
    if len(parts) != 3:
        raise InputError(f"'{statement}' needs one of the operators ~, ~~, =~ and :=.")
    if parts[1] != ":=" and (call := re.search(rf"(?<![\w.])({NAME})\(", statement)):
        raise InputError(f"The modifier {call[1]}() is not supported.")
    return parts


def _name(text: str) -> str:
    if not re.fullmatch(NAME, text.strip()):
        raise InputError(f"'{text.strip()}' is not the name of a variable.")
    return text.strip()


def _relations(left: str, op: str, right: str, line: int) -> Iterator[Relation]:
    terms = re.split(r"\+", re.sub(r"(?<![\w.])([0-9.]+[eE])\+(?=[0-9])", r"\1", right))  # 1e+3 is one number
    for lhs in map(_name, left.split("+")):
        for text in map(str.strip, terms):
            if text == "1":
                raise InputError("Intercepts (~ 1) are not supported.")
            if not (term := _TERM.fullmatch(text)):
                raise InputError(f"'{text}' is not the name of a variable.")
            if op != "~~" and lhs == term["name"]:
                raise InputError(f"'{lhs}' cannot {'measure' if op == '=~' else 'predict'} itself.")
            value = float(number) if (number := term["value"] or term["bracketed"]) else None
            if value is not None and math.isinf(value):
                raise InputError(f"The number in '{text}' is too large.")
            freed = term["label"] == "NA"
            yield Relation(lhs, op, term["name"], line, "" if freed else term["label"] or "", value, freed)


def _merge(first: Relation, second: Relation) -> Relation:
    """A term may be repeated to give it a second modifier, as in `NA*x + a*x`."""
    sets_value = [relation.freed or relation.value is not None for relation in (first, second)]
    labels = {first.label, second.label} - {""}
    disagree = all(sets_value) and first.value != second.value
    if first.op != second.op or len(labels) > 1 or disagree:
        raise InputError(f"'{second}' conflicts with '{first}' in line {first.line}.")
    valued = first if sets_value[0] else second
    return replace(first, label=first.label or second.label, value=valued.value, freed=valued.freed)


def _check_labels(relations: list[Relation], defined: list[Definition]) -> None:
    known = {relation.label for relation in relations} - {""}
    for definition in defined:
        for label in definition.expression.labels:
            if label not in known:
                message = f"'{label}' is neither a label nor defined earlier. {suggest(label, sorted(known))}"
                raise ModelError(definition.line, message)
        if definition.name in known:
            raise ModelError(definition.line, f"The name '{definition.name}' is taken.")
        known.add(definition.name)
