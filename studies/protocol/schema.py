"""The protocol: a study file once it is valid."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from pydantic import Field

from common.codebook import Column
from common.documents import Location, Schema
from common.texts import Name
from questionnaires.instruments import Instrument
from questionnaires.rules import Rule
from recommender.engine.settings import Settings, changed
from studies.protocol.factors import Controls, Display, Factor, Level, crossed
from studies.protocol.fieldwork import Fieldwork
from studies.protocol.steps import Step, StepOrTrial, Trial

FORMAT = 1
S = TypeVar("S", bound=Schema)
Levels = Mapping[str, Any]
"""A level for each of some factors."""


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
    controls: Controls = Field(default_factory=Controls, description="Defaults, which levels override.")
    factors: dict[Name, Factor] = Field({}, max_length=8, description="What is manipulated.")
    stratify_by: tuple[Rule, ...] = Field(
        (),
        max_length=20,
        description="Conditions are balanced among those who fit each rule, and among the rest. The first fit counts.",
    )
    repeat_tracks: bool = Field(True, description="Whether a track may come back in a list on a later page.")
    learn: bool = Field(False, description="Whether what someone does in one trial shapes the lists of later trials.")
    instruments: dict[Name, Instrument] = Field({}, description="The study's own questionnaires.")
    steps: tuple[StepOrTrial, ...] = Field(min_length=2, max_length=100, description="The pages, in order.")
    model: str | None = Field(None, description="The hypotheses, in lavaan's syntax.")

    def all_steps(self) -> Iterator[tuple[Location, Step, bool]]:
        """Each step once, with its place in the file and whether it is in a trial."""
        for number, step in enumerate(self.steps):
            if isinstance(step, Trial):
                yield from ((("steps", number, "steps", i), inner, True) for i, inner in enumerate(step.steps))
                yield from ((("steps", number, "between", i), inner, False) for i, inner in enumerate(step.between))
            else:
                yield ("steps", number), step, False

    @property
    def trial(self) -> Trial | None:
        return next((step for step in self.steps if isinstance(step, Trial)), None)

    @property
    def list_conditions(self) -> list[dict[str, Any]]:
        """The levels of every kind of list that can be made, with continuous factors at the ends of their ranges."""
        return crossed({name: factor.range or list(factor.levels) for name, factor in self.factors.items()})

    @property
    def list_lengths(self) -> set[int]:
        return {self.settings_for(levels).length for levels in self.list_conditions}

    def answer_columns(self, step: Step) -> dict[str, Column]:
        return {column.name: column for name in step.asks for column in self.instruments[name].columns(name)}

    def settings_for(self, levels: Levels) -> Settings:
        settings = _overridden(self.recommender, [level.recommender for level in self.levels_of(levels)])
        drawn = {factor.sets: levels[name] for name, factor in self.factors.items() if factor.sets and name in levels}
        return changed(settings, drawn) if drawn else settings

    def display_for(self, levels: Levels) -> Display:
        return _overridden(self.display, [level.display for level in self.levels_of(levels)])

    def controls_for(self, levels: Levels) -> Controls:
        return _overridden(self.controls, [level.controls for level in self.levels_of(levels)])

    def levels_of(self, levels: Levels) -> list[Level]:
        """A drawn value, or a group of levels shown side by side, is no level."""
        return [
            factor.levels[levels[name]] for name, factor in self.factors.items() if levels.get(name) in factor.levels
        ]


def _overridden(base: S, changes: list[S]) -> S:
    return base.model_copy(update={key: getattr(each, key) for each in changes for key in each.model_fields_set})
