from typing import Literal

from pydantic import Field

from common.texts import Name
from questionnaires.rules import Rule
from studies.protocol.steps.base import Step


class Questionnaire(Step):
    """One page of items."""

    type: Literal["questionnaire"] = "questionnaire"
    ask: tuple[Name, ...] = Field(min_length=1, description="Instruments, built in or the study's own.")
    require: Rule | None = Field(None, description="Those whose answers do not fit this are screened out.")

    @property
    def screens(self) -> bool:
        return self.require is not None

    @property
    def asks(self) -> tuple[str, ...]:
        return self.ask
