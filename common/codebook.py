"""The description of an exported column. Whatever produces a value also describes it."""

from dataclasses import dataclass, field
from typing import Literal

Component = Literal["OSA", "SSA", "EXP", "INT", "PC", "SC"]
COMPONENTS: dict[Component, str] = {
    "OSA": "Objective system aspects",
    "SSA": "Subjective system aspects",
    "EXP": "Experience",
    "INT": "Interaction",
    "PC": "Personal characteristics",
    "SC": "Situational characteristics",
}
"""The parts of Knijnenburg's framework."""

Role = Literal["id", "design", "factor", "metric", "item", "score", "behavior", "choice", "flag", "exclusion", "record"]


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    """An item's wording, or what the column holds."""
    type: Literal["string", "integer", "number", "datetime"] = "string"
    role: Role = "record"
    component: Component = "INT"
    values: dict[str, str] = field(default_factory=dict)
    """The label of each code, in order."""
    construct: str = ""
    keying: Literal["", "forward", "reverse"] = ""
    free_text: bool = False
    note: str = ""
    baseline: bool = False
    """Whether it is settled before a condition can show, so that no condition can have changed it."""
    midpoint: float | None = None
    """For a rating that compares two lists: the value that means no difference."""

    @property
    def is_rating(self) -> bool:
        """A score, or a numeric item that is part of none."""
        return self.type in ("integer", "number") and (
            self.role == "score" or (self.role == "item" and not self.construct)
        )
