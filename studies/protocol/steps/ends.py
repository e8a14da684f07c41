"""The first and the last page."""

from typing import Literal

from pydantic import Field

from common.texts import Text
from studies.protocol.steps.base import Step


class Consent(Step):
    """Says what the study is and asks for agreement. Nothing is stored before that."""

    type: Literal["consent"] = "consent"
    text: Text = Field(description="What people agree to. Markdown.")

    @property
    def screens(self) -> bool:
        return True


class Finish(Step):
    """The last page."""

    type: Literal["finish"] = "finish"
