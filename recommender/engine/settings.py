"""The settings under `recommender:` in a study file."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import Field, create_model, field_validator

from common.documents import Problem, Schema
from common.errors import InputError, suggest
from recommender.engine.algorithms import ALGORITHMS
from recommender.engine.aspects import Mix
from recommender.engine.index import Index


class PipelineOptions(Schema):
    algorithm: str = Field("content", description="What scores the tracks.", json_schema_extra={"enum": [*ALGORITHMS]})
    length: int = Field(10, ge=1, le=200, description="Tracks in the list.")
    diversify: float = Field(0, ge=0, le=1, description="Weight of variety against relevance, from 0 to 1.")
    diversify_on: tuple[str, ...] | None = Field(
        None, min_length=1, description="Aspects to vary. By default, those that the study measures."
    )
    pool: int | None = Field(
        None,
        ge=1,
        le=50_000,
        description="How many of the most relevant tracks re-ranking chooses from. "
        "By default a tenth of the catalog, from 200 to 5,000.",
    )

    @field_validator("algorithm")
    @classmethod
    def _registered(cls, name: str) -> str:
        if name not in ALGORITHMS:
            raise ValueError(f"There is no algorithm '{name}'. {suggest(name, ALGORITHMS)}")
        return name


if TYPE_CHECKING:
    Settings = PipelineOptions
else:
    _own_options = dict.fromkeys(each.Options for each in ALGORITHMS.values() if each.Options is not Schema)
    Settings = create_model("Settings", __base__=(PipelineOptions, *_own_options), __module__=__name__)


def problems(settings: Settings, index: Index, mix: Mix) -> Iterator[Problem]:
    """Why these settings cannot make a list from this catalog."""
    if lack := ALGORITHMS[settings.algorithm].lacks(index, settings, mix):
        yield Problem(("algorithm",), f"'{settings.algorithm}' cannot run on this catalog. {lack}")
    if settings.pool is not None and settings.pool < settings.length:
        yield Problem(("pool",), f"A pool of {settings.pool} is too small for a list of {settings.length}. Raise it.")
    try:
        index.mix_names(settings.diversify_on)
    except InputError as error:
        yield Problem(("diversify_on",), str(error))
    if settings.diversify and not (settings.diversify_on or mix.aspects):
        yield Problem(("diversify",), "The catalog has no audio, features, tags or listens. Set diversify_on.")
