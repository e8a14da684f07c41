"""What every step type's settings provide."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from pydantic import Field

from common.codebook import Column
from common.documents import Problem, Schema
from common.texts import Text
from questionnaires.rules import Rule
from recommender.engine.index import Index

if TYPE_CHECKING:
    from studies.protocol.schema import Protocol


class Step(Schema):
    type: str
    title: Text | None = Field(None, description="The page's heading, in place of the usual one.")
    text: Text | None = Field(None, description="Shown below the heading. Markdown.")
    when: Rule | None = Field(None, description="Show the step only if earlier answers or the condition fit this.")

    shows_list: ClassVar[bool] = False
    """Whether it shows recommendations, which only a trial can do."""
    compares: ClassVar[bool] = False
    """Whether it shows several lists together, so that no one of them is the trial's list."""
    needs_catalog: ClassVar[bool] = False

    @property
    def seeds_given(self) -> int:
        """How many seed tracks it is sure to give."""
        return 0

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

    def most_tracks(self, protocol: "Protocol") -> int:
        """How many tracks its lists can hold, before any control is used."""
        return 0

    def problems(self, protocol: "Protocol") -> Iterator[Problem]:
        """Why it cannot run in this study. Locations start at the step."""
        yield from ()

    def catalog_problems(self, protocol: "Protocol", index: Index) -> Iterator[Problem]:
        """Why it cannot run on this catalog. Locations start at the step."""
        yield from ()
