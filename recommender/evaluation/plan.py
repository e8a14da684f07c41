"""What an offline evaluation is asked to do."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from common.documents import Schema
from common.errors import suggest
from recommender.evaluation.splits import SPLITS

SET_BY_THE_PLAN = ("algorithm", "diversify", "length")


class Plan(Schema):
    algorithms: tuple[str, ...] = Field((), description="By default, all that can run on the catalog as they are.")
    split: str = Field("random", description="Which listens are held out.", json_schema_extra={"enum": [*SPLITS]})
    held_out: float = Field(0.2, gt=0, lt=1, description="The share that is held out.")
    diversify: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field(
        (0,), min_length=1, max_length=11, description="The levels of diversify at which each algorithm runs."
    )
    length: int = Field(10, ge=1, le=200, description="Tracks in a list: the K of precision and recall at K.")
    half_life: float = Field(5, gt=1, description="The rank that has half the weight of the first.")
    liked_above: float | None = Field(
        None, description="The rating above which a track is liked. By default, midway between the lowest and highest."
    )
    listeners: int = Field(1000, ge=1, description="The most listeners to test, drawn at random.")
    seed: int = Field(0, ge=0, description="The same seed gives the same split and the same figures.")
    measure_on: tuple[str, ...] | None = Field(None, description="The aspects of the distance, as in a study.")
    settings: dict[str, Any] = Field({}, description="Further settings, as under 'recommender:' in a study file.")

    @field_validator("split")
    @classmethod
    def _known_split(cls, name: str) -> str:
        if name not in SPLITS:
            raise ValueError(f"There is no split '{name}'. {suggest(name, SPLITS)}")
        return name

    @field_validator("settings")
    @classmethod
    def _not_twice(cls, settings: dict[str, Any]) -> dict[str, Any]:
        for name in settings.keys() & SET_BY_THE_PLAN:
            raise ValueError(f"'{name}' is an option of the evaluation itself. Give it as --{name}.")
        return settings
