"""What a study manipulates: factors, their levels, and what a level can change."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, StringConstraints, model_validator

from common.documents import Schema, problem_at
from common.texts import Text
from recommender.engine.settings import Settings

# A level holds only what it changes, so only that is stored.
_CHANGES = PlainSerializer(lambda part: part.model_dump(mode="json", include=part.model_fields_set))
LevelName = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_]{0,29}$")]
VERSUS = "_vs_"


class Display(Schema):
    artists: bool = Field(True, description="Show artists' names in lists.")
    explanations: bool = Field(False, description="Say why each track was chosen.")
    popularity: bool = Field(False, description="Say how popular each track is.")


class Dial(Schema):
    """A numeric setting of the recommender that participants can move."""

    label: Text = Field(description="What participants know it by.")
    range: tuple[float, float] = Field(description="The setting's value at the first and at the last position.")
    ends: tuple[Text, Text] | None = Field(None, description="Words for those positions. By default Less and More.")
    positions: int = Field(5, ge=2, le=7, description="How many evenly spaced values there are to choose from.")

    @property
    def values(self) -> list[float]:
        first, last = self.range
        return [round(first + (last - first) * place / (self.positions - 1), 9) for place in range(self.positions)]


class Controls(Schema):
    remove: bool = Field(False, description="Remove a track. The next best one fills the list up.")
    reorder: bool = Field(False, description="Move a track up or down.")
    feedback: bool = Field(False, description="Ask for more or less music like a track.")
    seeds: bool = Field(False, description="Drop seed tracks, and search for others to add.")
    settings: dict[str, Dial] = Field({}, max_length=12, description="By setting, as in diversify or boost.novelty.")

    @property
    def offered(self) -> list[str]:
        return [name for name in type(self).model_fields if getattr(self, name)]


class Level(Schema):
    recommender: Annotated[Settings, _CHANGES] = Field(default_factory=Settings, description="What it changes.")
    display: Annotated[Display, _CHANGES] = Field(default_factory=Display, description="What it changes.")
    controls: Annotated[Controls, _CHANGES] = Field(default_factory=Controls, description="What it changes.")
    share: float = Field(1, gt=0, le=100, description="In a between factor, its share of people beside the others.")


class Factor(Schema):
    design: Literal["between", "within"] = Field(
        "between", description="Whether a person gets one level, or each level in turn."
    )
    levels: dict[LevelName, Annotated[Level, BeforeValidator(lambda level: level or {})]] = Field(
        {}, max_length=20, description="By name. The first is the reference level."
    )
    each: int | None = Field(None, ge=2, description="In a within factor, how many levels a person gets. Default: all.")
    side_by_side: Literal[2, 3] | None = Field(None, description="How many levels a 'compare' step shows together.")
    sets: str | None = Field(None, description="In place of levels: a numeric recommender setting to draw at random.")
    range: tuple[float, float] | None = Field(None, description="The lowest and highest value to draw.")
    parts: int = Field(4, ge=1, le=20, description="The range's equal parts, which are balanced as levels are.")

    @model_validator(mode="before")
    @classmethod
    def _one_kind(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("levels") and (data.get("range") or data.get("sets")):
            raise problem_at("levels", "A factor has either 'levels', or 'sets' with a 'range'. Remove one.")
        return data

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.range is None) != (self.sets is None):
            raise ValueError("A continuous factor needs both 'sets' and 'range', as in sets: diversify, range: [0, 1].")
        if self.range and self.range[0] >= self.range[1]:
            raise problem_at("range", "Give the lowest value first, then a higher one.")
        if not self.range and len(self.levels) < 2:
            raise problem_at("levels", "A factor needs at least two levels, or 'sets' with a 'range'.")
        if self.side_by_side and self.side_by_side > len(self.levels):
            raise problem_at("side_by_side", f"This needs a factor with at least {self.side_by_side} levels.")
        if self.each and (self.design != "within" or self.each > len(self.values)):
            raise problem_at("each", f"This needs a within factor with at least {self.each} levels.")
        for name, level in self.levels.items():
            if level.share != 1 and (self.design == "within" or self.side_by_side):
                raise problem_at("levels", f"'{name}' has a share, which only a plain between factor can give.")
            if self.side_by_side and "vs" in name.split("_"):
                raise problem_at("levels", f"Rename '{name}': 'vs' joins the names of levels that are compared.")
        return self

    @property
    def values(self) -> list[Any]:
        """What is assigned: levels, groups of levels shown side by side, or the middle of each part of the range."""
        if self.range:
            return [round(self.range[0] + (part + 0.5) * self.part_width, 9) for part in range(self.parts)]
        return [VERSUS.join(group) for group in combinations(self.levels, self.side_by_side or 1)]

    @property
    def part_width(self) -> float:
        return (self.range[1] - self.range[0]) / self.parts if self.range else 0


def crossed(values: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Every way to take one value for each name."""
    return [dict(zip(values, each, strict=True)) for each in product(*values.values())]
