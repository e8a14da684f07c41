"""The protocol: a study file once it is valid."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field, PlainSerializer, StringConstraints

from common.documents import Location, Schema
from common.texts import Name
from questionnaires.instruments import Instrument
from recommender.engine.settings import Settings
from studies.protocol.fieldwork import Fieldwork
from studies.protocol.steps import Step, StepOrTrial, Trial

FORMAT = 1
S = TypeVar("S", bound=Schema)
Levels = Mapping[str, Any]
"""A level for each of some factors."""

# A level holds only what it changes, so only that is stored.
_CHANGES = PlainSerializer(lambda settings: settings.model_dump(mode="json", exclude_unset=True))
LevelName = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_]{0,29}$")]


class Display(Schema):
    artists: bool = Field(True, description="Show artists' names in lists.")


class Level(Schema):
    recommender: Annotated[Settings, _CHANGES] = Field(default_factory=Settings, description="What it changes.")
    display: Annotated[Display, _CHANGES] = Field(default_factory=Display, description="What it changes.")


class Factor(Schema):
    design: Literal["between", "within"] = Field(
        "between", description="Whether a person gets one level, or each level in turn."
    )
    levels: dict[LevelName, Annotated[Level, BeforeValidator(lambda level: level or {})]] = Field(
        min_length=2, max_length=20, description="By name. The first is the reference level."
    )


class Protocol(Fieldwork):
    catalog: str | None = Field(None, description="The music.")
    measure_on: tuple[str, ...] | None = Field(
        None,
        min_length=1,
        description="The aspects in which all lists are measured. "
        "By default, whichever of features, tags and listeners the catalog has.",
    )
    recommender: Settings = Field(default_factory=Settings, description="Defaults, which levels override.")
    display: Display = Field(default_factory=Display, description="Defaults, which levels override.")
    factors: dict[Name, Factor] = Field({}, max_length=8, description="What is manipulated.")
    instruments: dict[Name, Instrument] = Field({}, description="The study's own questionnaires.")
    steps: tuple[StepOrTrial, ...] = Field(min_length=2, max_length=100, description="The pages, in order.")
    model: str | None = Field(None, description="The hypotheses, in lavaan's syntax.")

    def all_steps(self) -> Iterator[tuple[Location, Step, bool]]:
        """Each step once, with its place in the file and whether it is in a trial."""
        for number, step in enumerate(self.steps):
            if isinstance(step, Trial):
                yield from ((("steps", number, "steps", i), inner, True) for i, inner in enumerate(step.steps))
            else:
                yield ("steps", number), step, False

    def settings_for(self, levels: Levels) -> Settings:
        return _changed(self.recommender, [level.recommender for level in self._levels(levels)])

    def display_for(self, levels: Levels) -> Display:
        return _changed(self.display, [level.display for level in self._levels(levels)])

    def _levels(self, levels: Levels) -> list[Level]:
        return [factor.levels[levels[name]] for name, factor in self.factors.items() if name in levels]


def _changed(base: S, changes: list[S]) -> S:
    return base.model_copy(update={key: getattr(each, key) for each in changes for key in each.model_fields_set})
