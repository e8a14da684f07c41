"""Lists side by side, as in Ekstrand et al. (2014).

On the page, A, B and C are places. In the data they are the compared levels in the order of the study file.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from common.codebook import Column
from common.documents import Problem
from common.texts import Name, Text
from questionnaires.instruments import Instrument
from questionnaires.items.base import Item
from questionnaires.items.likert import Likert
from recommender.evaluation.measured import METRICS
from studies.protocol.steps.music import Recommending

if TYPE_CHECKING:
    from studies.protocol.schema import Protocol

LETTERS = "ABC"
TIE = "no_difference"


class Compare(Recommending):
    """Two or three lists together, one for each level of the factor with `side_by_side`."""

    type: Literal["compare"] = "compare"
    lists: Literal[2, 3] = Field(2, description="As many as the factor shows side by side.")
    ask: tuple[Name, ...] = Field((), description="Instruments whose scales run from A to B. They need two lists.")
    choose: dict[Name, Text] = Field({}, max_length=30, description="Questions by name, each answered with one list.")

    compares = True

    @property
    def asks(self) -> tuple[str, ...]:
        return self.ask

    def columns(self) -> list[Column]:
        return [
            Column("sides", "The compared levels in the order shown, joined by '|'.", role="design", component="OSA"),
            *(
                Column(name, text, role="choice", component="EXP", note=f"The level chosen, or '{TIE}'.")
                for name, text in self.choose.items()
            ),
            *(
                Column(_difference(name, other), f"{name} of {LETTERS[other]} minus A.", "number", "metric", "OSA")
                for other in range(1, self.lists)
                for name in METRICS
            ),
        ]

    def most_tracks(self, protocol: "Protocol") -> int:
        return self.lists * super().most_tracks(protocol)

    def problems(self, protocol: "Protocol") -> Iterator[Problem]:
        together = next((factor.side_by_side for factor in protocol.factors.values() if factor.side_by_side), None)
        if together is None:
            yield Problem((), "Nothing says what to compare. Add 'side_by_side: 2' to a factor.")
        elif together != self.lists:
            yield Problem(("lists",), f"The factor shows {together} levels side by side. Add 'lists: {together}'.")
        if not (self.ask or self.choose):
            yield Problem((), "Nothing is asked about the lists. Add 'ask' or 'choose'.")
        for number, name in enumerate(self.ask):
            for key, item in protocol.instruments[name].items.items():
                if is_comparative(item) and self.lists > 2:
                    yield Problem(("ask", number), f"'{key}' runs from A to B, which leaves out C. Use 'choose'.")
                    break
                if not is_comparative(item) and item.type not in ("text", "attention"):
                    yield Problem(
                        ("ask", number),
                        f"The answers to '{key}' could not be turned from sides into levels. Give it a scale from A "
                        "to B, such as comparison5, or use 'choose', or ask it on a later page.",
                    )
                    break


def is_comparative(item: Item) -> bool:
    """Whether its scale runs from list A to list B, in any of its languages."""
    if not isinstance(item, Likert):
        return False
    first, last = (item.scale[end(item.scale)] for end in (min, max))
    return _mentions(first, "A") and _mentions(last, "B")


def midpoints(instrument: Instrument, name: str) -> dict[str, float]:
    """The value that means no difference, for each comparative item and for each score of such items."""
    items: Mapping[str, Any] = instrument.items
    found = {key: (min(item.scale) + max(item.scale)) / 2 for key, item in items.items() if is_comparative(item)}
    for key, construct in instrument.constructs_as(name).items():
        if found.keys() >= {*construct.items}:
            total = sum(found[item] for item in construct.items)
            found[key] = total / (len(construct.items) if construct.score == "mean" else 1)
    return found


def mirrored(item: Likert, point: int) -> int:
    points = sorted(item.scale)
    return points[-1 - points.index(point)]


def differences(metrics: Sequence[Mapping[str, float | None]]) -> dict[str, float | None]:
    """The cells of the difference columns, from the metrics of A, B and perhaps C."""
    cells = {}
    for other in range(1, len(metrics)):
        for name in METRICS:
            first, second = metrics[0].get(name), metrics[other].get(name)
            cells[_difference(name, other)] = None if first is None or second is None else second - first
    return cells


def _difference(metric: str, other: int) -> str:
    return f"difference_{metric.removeprefix('measured_')}{'_c' if other == 2 else ''}"


def _mentions(label: str, letter: str) -> bool:
    wordings = (getattr(label, "translations", None) or {"": label}).values()
    return any(re.search(rf"(?<![A-Za-z]){letter}(?![A-Za-z])", wording) for wording in wordings)
