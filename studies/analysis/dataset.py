"""The data that every analysis works on, whether it comes from a bundle or from a simulation."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from common.codebook import Column


class NotEstimable(Exception):
    """The data cannot answer the question. The message says why, and continues 'Not estimated: '."""


@dataclass(frozen=True)
class Dataset:
    rows: pd.DataFrame
    """A row per trial, with its participant's columns. Someone without a trial has one row."""
    columns: dict[str, Column]
    personal: frozenset[str]
    """The columns that have one value per person."""

    def where(self, keep: pd.Series) -> "Dataset":
        return replace(self, rows=self.rows[keep])

    def rows_for(self, *names: str) -> pd.DataFrame:
        """The rows in which these columns have values. What was asked once of a person counts once."""
        rows = self.rows.dropna(subset=list(names))
        return rows.drop_duplicates("participant") if self.personal.issuperset(names) else rows

    @cached_property
    def numbers(self) -> dict[str, Column]:
        """The numeric columns in which somebody has a value."""
        filled = self.rows.count()
        return {name: c for name, c in self.columns.items() if c.type in ("integer", "number") and filled.get(name)}

    def with_role(self, role: str) -> list[str]:
        return [name for name, column in self.columns.items() if column.role == role]

    @property
    def factors(self) -> list[str]:
        return self.with_role("factor")

    def factors_for(self, outcome: str) -> list[str]:
        return [name for name in self.factors if name in self.personal or outcome not in self.personal]

    def levels(self, factor: str) -> list[str]:
        """Empty for a continuous factor."""
        return list(self.columns[factor].values)

    @property
    def repeated(self) -> bool:
        return bool(self.rows["participant"].duplicated().any())

    @property
    def metrics(self) -> list[str]:
        """Without their variants, which name their metric as their construct."""
        return [name for name, c in self.numbers.items() if c.role == "metric" and not c.construct]

    def variants(self, metric: str) -> list[str]:
        return [name for name, c in self.numbers.items() if c.role == "metric" and c.construct == metric]

    @property
    def constructs(self) -> list[str]:
        return [name for name, column in self.numbers.items() if column.role == "score"]

    @property
    def ratings(self) -> list[str]:
        return [name for name, column in self.numbers.items() if column.is_rating]

    @property
    def outcomes(self) -> list[str]:
        """The ratings that a condition can have changed."""
        return [name for name in self.ratings if not self.columns[name].baseline]

    @property
    def behaviors(self) -> list[str]:
        return [name for name, c in self.numbers.items() if c.role == "behavior" and not c.baseline]

    @property
    def traits(self) -> list[str]:
        """Personal and situational characteristics that vary. A state counts only if no condition preceded it."""
        return [
            name
            for name in self.ratings
            if name in self.personal
            and (self.columns[name].baseline or self.columns[name].component == "PC")
            and self.rows[name].nunique() > 1
        ]

    def items_of(self, construct: str) -> list[str]:
        return [name for name, c in self.numbers.items() if c.role == "item" and c.construct == construct]

    def keyed(self, rows: pd.DataFrame, items: Iterable[str]) -> pd.DataFrame:
        """With reversed items negated, which is all that correlations need."""
        return pd.DataFrame(
            {item: rows[item] * (-1 if self.columns[item].keying == "reverse" else 1) for item in items}
        )

    def cells(self, rows: pd.DataFrame, factors: Iterable[str]) -> pd.Series:
        """Each row's condition as an ordered label. A continuous factor is cut into thirds, for display."""
        parts = pd.DataFrame({name: self._labels(name).loc[rows.index] for name in factors}, index=rows.index).dropna()
        parts = parts.sort_values(list(parts.columns))
        labels = pd.Series([" / ".join(row) or "all" for row in parts.to_numpy()], parts.index, object)
        return pd.Series(pd.Categorical(labels.reindex(rows.index), labels.unique()), rows.index)

    def _labels(self, factor: str) -> pd.Series:
        values = self.rows[factor]
        if levels := self.levels(factor):
            return values.astype(pd.CategoricalDtype(levels))
        if values.nunique() < 2:
            return values.map("{:.3g}".format, na_action="ignore")
        return pd.cut(values, 3).cat.rename_categories(lambda part: f"{part.left:z.3g} to {part.right:z.3g}")
