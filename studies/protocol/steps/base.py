"""What every step type's settings provide."""

from typing import ClassVar

from pydantic import Field

from common.codebook import Column
from common.documents import Schema
from common.texts import Text
from questionnaires.rules import Rule


class Step(Schema):
    type: str
    title: Text | None = Field(None, description="The page's heading, in place of the usual one.")
    text: Text | None = Field(None, description="Shown below the heading. Markdown.")
    when: Rule | None = Field(None, description="Show the step only if earlier answers or the condition fit this.")

    shows_list: ClassVar[bool] = False
    """Whether it shows recommendations, which only a trial can do."""
    needs_catalog: ClassVar[bool] = False
    gives_seeds: ClassVar[bool] = False

    @property
    def screens(self) -> bool:
        """Whether it can turn people away. Conditions are assigned after the last such step."""
        return False

    @property
    def asks(self) -> tuple[str, ...]:
        """The instruments that it asks once."""
        return ()

    @property
    def asks_per_track(self) -> tuple[str, ...]:
        return ()

    def columns(self) -> list[Column]:
        """What it records besides answers."""
        return []
