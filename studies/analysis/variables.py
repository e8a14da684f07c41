"""How the bundle's columns enter a factor or structural model. `analysis.R` is written from the same description."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from questionnaires.psychometrics import Solution, sem
from questionnaires.psychometrics.errors import FitError
from studies.analysis.dataset import Dataset, NotEstimable
from studies.analysis.regression import count_people

FEWEST_INDICATORS = 3  # a shorter scale enters as its score, since its factor is rarely identified
MOST_ORDINAL_POINTS = 7


@dataclass(frozen=True)
class Variable:
    name: str
    source: str
    kind: Literal["ordinal", "standardized", "dummy", "product"]
    level: str = ""
    """For a dummy, the value that is 1."""
    reverse: bool = False
    parts: tuple["Variable", ...] = ()
    """For a product, what is multiplied."""

    def values(self, rows: pd.DataFrame) -> pd.Series:
        if self.kind == "product":
            return pd.concat([part.values(rows) for part in self.parts], axis=1).prod(axis=1, skipna=False)
        given = rows[self.source]
        if self.kind == "dummy":
            return (given == self.level).astype(float).where(given.notna())
        keyed = -given if self.reverse else given
        return keyed if self.kind == "ordinal" else (keyed - keyed.mean()) / (keyed.std() or 1)


def variables(data: Dataset, name: str, response: bool) -> list[Variable]:
    """One for a number, and for a factor or a choice a dummy for each level but the first."""
    if name in data.numbers:
        column = data.columns[name]
        ordinal = response and (1 < len(column.values) <= MOST_ORDINAL_POINTS or data.rows[name].nunique() == 2)
        return [Variable(name, name, "ordinal" if ordinal else "standardized", reverse=column.keying == "reverse")]
    if name not in data.columns or not data.rows[name].count():
        raise NotEstimable(f"nobody has a value of {name}")
    given = set(data.rows[name].dropna())
    levels = [level for level in data.levels(name) if level in given]
    if len(levels) < 2:
        raise NotEstimable(f"{name} is neither a number nor a choice on which people differ")
    if response:
        raise NotEstimable(f"{name} is not a number, so the model cannot predict it")
    return [
        Variable(f"{name}.{level if re.fullmatch('[a-z0-9_]+', level) else place}", name, "dummy", level)
        for place, level in enumerate(levels[1:], start=2)
    ]


def is_latent(data: Dataset, name: str) -> bool:
    return name in data.constructs and len(data.items_of(name)) >= FEWEST_INDICATORS


@dataclass(frozen=True)
class Specification:
    """A model in lavaan's syntax, with everything that it takes to fit it."""

    syntax: str
    variables: tuple[Variable, ...]
    per_person: bool
    """Whether it holds only what was asked once of each person."""
    clustered: bool

    @property
    def ordered(self) -> list[str]:
        return [variable.name for variable in self.variables if variable.kind == "ordinal"]

    @property
    def options(self) -> dict[str, str]:
        options = {"estimator": "WLSMV", "missing": "pairwise"} if self.ordered else {"estimator": "MLR"}
        return options | ({"cluster": "participant"} if self.clustered else {})

    def fit(self, data: Dataset) -> Solution:
        rows = data.rows.drop_duplicates("participant") if self.per_person else data.rows
        count_people(rows["participant"])
        frame = pd.DataFrame({each.name: each.values(rows) for each in self.variables})
        frame["participant"] = rows["participant"]
        try:
            return sem(self.syntax, frame, ordered=self.ordered, std_lv=True, **self.options)
        except FitError as error:
            raise NotEstimable(f"the fit failed. {str(error).removesuffix('.')}") from error


def specify(data: Dataset, lines: Iterable[str], used: Iterable[Variable]) -> Specification:
    distinct = tuple({variable.name: variable for variable in used}.values())
    per_person = data.personal.issuperset(name for each in distinct for name in each.source.split(":"))
    return Specification("\n".join(lines), distinct, per_person, data.repeated and not per_person)


def measurement(data: Dataset, constructs: Iterable[str]) -> tuple[list[str], list[Variable]]:
    """The lines that define these constructs by their items, and the items."""
    items = {name: data.items_of(name) for name in constructs}
    lines = [f"{name} =~ {' + '.join(own)}" for name, own in items.items()]
    return lines, [each for own in items.values() for item in own for each in variables(data, item, response=True)]
