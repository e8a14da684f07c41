from typing import Literal

from pydantic import Field

from common.texts import Name
from questionnaires.ordering import Order
from questionnaires.rules import Rule
from studies.protocol.steps.base import Step


class Questionnaire(Step):
    """One page of items."""

    type: Literal["questionnaire"] = "questionnaire"
    ask: tuple[Name, ...] = Field(min_length=1, description="Instruments, built in or the study's own.")
    order: Order = Field(
        "fixed", description="'random' shuffles each instrument's items. 'interleaved' mixes all the constructs."
    )
    occasion: Name | None = Field(
        None, description="A word such as 'after' that ends every column's name, so an instrument can be asked again."
    )
    require: Rule | None = Field(None, description="Those whose answers do not fit this are screened out.")

    @property
    def screens(self) -> bool:
        return self.require is not None

    @property
    def asks(self) -> tuple[str, ...]:
        return tuple(f"{name}_{self.occasion}" for name in self.ask) if self.occasion else self.ask
