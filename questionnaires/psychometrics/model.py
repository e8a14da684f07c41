"""From relations to a full table of parameters, with the defaults of lavaan's sem()."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from common.errors import InputError
from questionnaires.psychometrics.algebra import Array
from questionnaires.psychometrics.syntax import ModelError, Relation

MAX_VARIABLES = 150


@dataclass(frozen=True)
class Cells:
    """Places in the matrix of paths (row = outcome, column = cause) or in that of residual covariances."""

    is_path: Array
    row: Array
    column: Array

    def __getitem__(self, which: Array) -> "Cells":
        return Cells(self.is_path[which], self.row[which], self.column[which])


@dataclass(frozen=True)
class Model:
    """Variables are numbered in the order: ordinal, continuous, predictors, factors."""

    ordinal: list[str]
    continuous: list[str]
    predictors: list[str]  # observed and never explained; the model is conditional on them
    factors: list[str]
    table: list[Relation]

    @cached_property
    def responses(self) -> list[str]:
        return self.ordinal + self.continuous

    @cached_property
    def observed(self) -> list[str]:
        return self.responses + self.predictors

    @cached_property
    def number(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.observed + self.factors)}

    @cached_property
    def is_predictor(self) -> Array:
        return np.array([name in self.predictors for name in self.number])

    @cached_property
    def is_factor(self) -> Array:
        return np.arange(len(self.number)) >= len(self.observed)

    @cached_property
    def cells(self) -> Cells:
        return self.cells_of(self.table)

    @cached_property
    def is_remainder(self) -> Array:
        """The residual variances of ordinal variables: what is left of a total variance of 1."""
        cells = self.cells
        return ~cells.is_path & (cells.row == cells.column) & (cells.row < len(self.ordinal))

    @cached_property
    def fixed(self) -> Array:
        return np.array([row.value or 0.0 for row in self.table])

    @cached_property
    def assignment(self) -> Array:
        """Rows of the table by free parameters: 1 where the row takes that parameter. Rows can share one by label."""
        free = [at for at, row in enumerate(self.table) if row.value is None and not self.is_remainder[at]]
        numbers: dict[str | int, int] = {}
        columns = [numbers.setdefault(self.table[at].label or at, len(numbers)) for at in free]
        matrix = np.zeros((len(self.table), len(numbers)))
        matrix[free, columns] = 1
        return matrix

    @cached_property
    def is_free(self) -> Array:
        return self.assignment.sum(axis=1) > 0

    @cached_property
    def moments(self) -> tuple[Array, Array]:
        """What is fitted, as (response, observed variable): residual covariances, and slopes on the predictors."""
        first, second = np.triu_indices(len(self.responses), m=len(self.observed))
        fitted = (first != second) | (first >= len(self.ordinal))
        return first[fitted], second[fitted]

    def cells_of(self, rows: Sequence[Relation]) -> Cells:
        keys = [row.key for row in rows]
        return Cells(
            np.array([op == "~" for _, op, _ in keys], bool),
            np.array([self.number[name] for name, _, _ in keys], int),
            np.array([self.number[name] for _, _, name in keys], int),
        )

    def loadings(self, factor: str) -> list[int]:
        return [at for at, row in enumerate(self.table) if row.op == "=~" and row.lhs == factor]

    def parameter_names(self, parameters: Iterable[int]) -> list[str]:
        rows = [self.table[self.assignment[:, parameter].argmax()] for parameter in parameters]
        return [f"{row.lhs} {row.op} {row.rhs}" for row in rows]


def build(relations: Sequence[Relation], ordered: Collection[str] | bool, std_lv: bool) -> Model:
    if not relations:
        raise InputError("The model is empty. It needs a line such as 'satisfaction =~ s1 + s2 + s3'.")

    def names(op: str, *sides: str) -> list[str]:
        return list(dict.fromkeys(getattr(row, side) for row in relations if row.op == op for side in sides))

    factors, indicators = names("=~", "lhs"), names("=~", "rhs")
    outcomes, causes = names("~", "lhs"), names("~", "rhs")
    responses = _without(indicators + outcomes + names("~~", "lhs", "rhs"), factors)
    predictors = _without(causes, responses + factors)
    if (count := len(responses + predictors + factors)) > MAX_VARIABLES:
        raise InputError(f"The model has {count} variables and factors. At most {MAX_VARIABLES} are supported.")
    wanted = (indicators if ordered else []) if isinstance(ordered, bool) else ordered
    ordinal = [name for name in responses if name in wanted]
    _check(relations, ordinal, factors, responses)

    table = _with_markers(relations) if not std_lv else list(relations)
    items = Counter(row.lhs for row in relations if row.op == "=~")
    loaded = Counter(row.rhs for row in relations if row.op == "=~")
    alone = [row.rhs for row in relations if row.op == "=~" and items[row.lhs] == loaded[row.rhs] == 1]
    variances = dict.fromkeys(_without(alone, ordinal + factors), 0.0) | dict.fromkeys(factors if std_lv else [], 1.0)
    defaults = [Relation(name, "~~", name, 0, value=variances.get(name)) for name in responses + factors]
    unexplained = _without(factors, indicators + outcomes)
    final = _without([name for name in factors + responses if name in outcomes], indicators + causes)
    defaults += [Relation(a, "~~", b, 0) for group in (unexplained, final) for a, b in combinations(group, 2)]
    written = {row.key for row in table}
    table += [row for row in defaults if row.key not in written]
    return Model(ordinal, _without(responses, ordinal), predictors, factors, _share_fixed_values(table))


def _without(names: Iterable[str], others: Collection[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name not in others]


def _check(relations: Sequence[Relation], ordinal: list[str], factors: list[str], responses: list[str]) -> None:
    for row in relations:
        if row.op == "~~" and row.lhs == row.rhs and row.lhs in ordinal:
            message = f"'{row.lhs}' is ordinal, so its residual variance follows from the rest and cannot be set."
            raise ModelError(row.line, message)
        if ":" in row.rhs and (row.op != "~" or {*row.rhs.split(":")} & {*factors, *ordinal}):
            message = f"'{row.rhs}': an interaction must be a predictor, and not of a factor or an ordinal outcome."
            raise ModelError(row.line, message)
    if not responses:
        raise ModelError(relations[0].line, "The factors only measure each other. They need observed items.")


def _with_markers(relations: Sequence[Relation]) -> list[Relation]:
    """The first item of each factor gives it its unit."""
    first = {row.lhs: row for row in reversed(relations) if row.op == "=~"}
    return [
        replace(row, value=1.0) if first.get(row.lhs) is row and row.value is None and not row.freed else row
        for row in relations
    ]


def _share_fixed_values(table: list[Relation]) -> list[Relation]:
    values: dict[str, float] = {}
    for row in table:
        if row.label and row.value is not None and values.setdefault(row.label, row.value) != row.value:
            raise ModelError(row.line, f"The label '{row.label}' is on parameters that are fixed to different values.")
    return [replace(row, value=values[row.label]) if row.label in values else row for row in table]
