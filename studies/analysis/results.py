"""What several sections of the report need, each computed once."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from questionnaires.psychometrics.syntax import parse
from studies.analysis import effects, links
from studies.analysis.bundle import Bundle
from studies.analysis.dataset import Dataset
from studies.analysis.paths import arrows, downstream


@dataclass
class Results:
    bundle: Bundle

    @property
    def data(self) -> Dataset:
        return self.bundle.data

    @cached_property
    def declared(self) -> list[tuple[str, str]]:
        return arrows(parse(self.bundle.declared_model))

    def is_declared(self, cause: str, outcome: str) -> bool:
        """Whether the model had a way from the one to the other before launch."""
        return outcome in downstream(self.declared, cause)

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        return links.pairs(self.data, arrows(parse(self.bundle.protocol["model"] or "")))

    @cached_property
    def measured_pairs(self) -> list[tuple[str, str]]:
        """Those that somebody has both values of."""
        return [pair for pair in self.pairs if len(self.data.rows_for(*pair))]

    @cached_property
    def linked_metrics(self) -> list[str]:
        return list(dict.fromkeys(measured for measured, _ in self.measured_pairs))

    @cached_property
    def links(self) -> pd.DataFrame:
        found = links.links(self.data, self.pairs)
        return found.assign(
            declared=[pair in self.declared for pair in zip(found["measured"], found["perceived"], strict=True)]
        )

    def effects(self, outcomes: list[str], data: Dataset | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
        tests, contrasts = effects.effects(data or self.data, outcomes)
        declared = [
            self.is_declared(term, outcome) for term, outcome in zip(tests["term"], tests["outcome"], strict=True)
        ]
        return tests.assign(declared=declared), contrasts

    @cached_property
    def rating_effects(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self.effects(self.data.outcomes)

    @property
    def model_is_declared(self) -> bool:
        """Whether the model that is fitted says the same as the one before launch."""
        first, last = (parse(model or "") for model in (self.bundle.declared_model, self.bundle.protocol["model"]))
        return bool(last) and set(map(str, first)) == set(map(str, last))
