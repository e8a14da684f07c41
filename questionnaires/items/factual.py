from collections.abc import Mapping
from typing import Any

from pydantic import Field, field_validator

from common.codebook import Column
from questionnaires.items.base import Item
from questionnaires.rules import Rule, code_of


class Factual(Item):
    """An item that can have a right answer, which may differ between conditions."""

    correct: dict[str, Rule] | None = Field(
        None, min_length=1, description="The right answer, or for each answer the condition in which it is right."
    )
    setting: str | None = Field(
        None, description="The setting whose value is the right answer, such as 'display.explanations'."
    )

    @field_validator("correct", mode="before", json_schema_input_type=str | float | list[str] | dict[str, Rule] | None)
    @classmethod
    def _always(cls, correct: Any) -> Any:
        if correct is None or isinstance(correct, dict):
            return correct
        return {code_of(code): {} for code in (correct if isinstance(correct, list) else [correct])}

    def verdict_columns(self, name: str) -> list[Column]:
        label = f"1 if the answer to {name} is right in the participant's condition."
        return [Column(f"{name}_correct", label, "integer", "behavior")] if self.correct else []

    def is_correct(self, value: Any, levels: Mapping[str, Any]) -> bool | None:
        """None if no answer is right in this condition."""
        right = [code for code, rule in (self.correct or {}).items() if rule.holds(levels)]
        return code_of(value) in right if right else None
