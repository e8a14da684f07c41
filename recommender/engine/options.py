"""The settings that work with every algorithm, in the order of the pipeline's stages."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from common.documents import Schema
from common.errors import suggest
from recommender.engine.algorithms import ALGORITHMS
from recommender.engine.rules import Rules

Share = Annotated[float, Field(ge=0, le=1)]


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str) else given


class Range(Schema):
    min: float | None = Field(None, description="The lowest value allowed.")
    max: float | None = Field(None, description="The highest value allowed.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"'min' ({self.min:g}) is above 'max' ({self.max:g}). Swap them.")
        return self


class PipelineOptions(Schema):
    algorithm: str = Field("content", description="What scores the tracks.", json_schema_extra={"enum": [*ALGORITHMS]})
    length: int = Field(10, ge=1, le=200, description="Tracks in the list.")
    seeds: tuple[str, ...] = Field((), description="Track ids to start from, in place of the person's own seeds.")
    adapt: Rules = Field((), description="Presets or rules by which the person and the situation change settings.")

    targets: dict[str, float] = Field({}, description="Values to aim for, by attribute, such as {tempo: 140}.")
    target_percentiles: dict[str, Annotated[float, Field(ge=0, le=100)]] = Field(
        {}, description="The same as percentiles of the catalog, such as {energy: 90}."
    )
    target_weight: float = Field(1, ge=0, le=100, description="The weight of each target. Relevance has 1.")

    limits: dict[str, Range] = Field({}, description="Allowed values by attribute, such as {year: {min: 1990}}.")
    genres: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = Field(
        (), description="Allow only tracks with one of these genres."
    )
    skip: tuple[Literal["same_artist", "same_album", "same_song", "known"], ...] = Field(
        (), description="Leave out tracks by a seed's artist or from a seed's album, copies of a song, or known tracks."
    )

    pool: int | None = Field(
        None,
        ge=1,
        le=50_000,
        description="How many of the most relevant tracks re-ranking chooses from. "
        "By default a tenth of the catalog, from 200 to 5,000.",
    )
    diversify: Share = Field(0, description="Weight of variety against relevance, from 0 to 1.")
    target_diversity: Share | None = Field(None, description="The diversity at which every list should land.")
    diversify_on: tuple[str, ...] | None = Field(
        None,
        min_length=1,
        description="Aspects for variety, paths and smooth order. By default, those that the study measures.",
    )
    calibrate: Share = Field(0, description="Weight of matching the genre shares of the seeds, from 0 to 1.")
    relevance_tolerance: Share | None = Field(
        None, description="How much measured_relevance re-ranking may give up, from 0 to 1."
    )
    familiar: Share | None = Field(None, description="The share of the list that the person knows already.")
    artist_gap: int = Field(1, ge=1, le=200, description="No artist twice within this many tracks.")
    max_minutes: float | None = Field(None, gt=0, le=10_000, description="The most that the whole tracks may last.")

    shape: Literal["open", "path", "circle", "continuation"] = Field(
        "open",
        description="A path leads from the first seed to the last. A circle's end leads back to its start. "
        "A continuation follows on from the last seed.",
    )
    order: Literal["rank", "shuffled", "smooth"] = Field("rank", description="The order in which tracks play.")

    @field_validator("algorithm")
    @classmethod
    def _registered(cls, name: str) -> str:
        if name not in ALGORITHMS:
            raise ValueError(f"There is no algorithm '{name}'. {suggest(name, ALGORITHMS)}")
        return name
