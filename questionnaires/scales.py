"""Answer scales: a label for each number."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from common.documents import load_yaml
from common.errors import suggest
from common.texts import Text


@cache
def built_in_scales() -> dict[str, list[Any]]:
    return dict(load_yaml(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")))


def _points(scale: Any) -> Any:
    if isinstance(scale, str):
        if scale not in built_in_scales():
            raise ValueError(f"There is no scale '{scale}'. {suggest(scale, built_in_scales())}")
        scale = built_in_scales()[scale]
    return dict(enumerate(scale, start=1)) if isinstance(scale, list) else scale


_BuiltIn = Annotated[str, Field(json_schema_extra=lambda schema: schema.update(enum=list(built_in_scales())))]
Scale = Annotated[
    dict[int, Text],
    Field(min_length=2, max_length=21),
    BeforeValidator(_points, json_schema_input_type=_BuiltIn | list[Text] | dict[int, Text]),
]
