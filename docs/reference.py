"""Writes reference.md from the schemas and registries: python -m docs.reference"""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from common.codebook import COMPONENTS
from questionnaires import library
from questionnaires.instruments import Instrument
from questionnaires.items import ITEM_TYPES
from questionnaires.items.base import Item
from questionnaires.scoring import Construct
from recommender.engine.algorithms import ALGORITHMS
from recommender.engine.options import PipelineOptions
from recommender.engine.reasons import TERMS
from recommender.engine.rules import PRESETS
from recommender.evaluation.measured import METRICS
from studies.protocol.factors import Controls, Dial, Display, Factor, Level
from studies.protocol.fieldwork import Quality
from studies.protocol.recruitment import Recruitment
from studies.protocol.schema import Protocol
from studies.protocol.steps import STEP_TYPES, Step, Trial
from studies.protocol.steps.music import Listening

PARTS: dict[str, type[BaseModel]] = {
    "A factor": Factor,
    "A level": Level,
    "`display`": Display,
    "`controls`": Controls,
    "A setting under `controls`": Dial,
    "`recruitment`": Recruitment,
    "`quality`": Quality,
}


def table(header: str, rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(str(cell).replace('|', '&#124;') for cell in row)} |" for row in rows]
    return "\n".join([f"| {header} |", "|---" * (header.count("|") + 1) + "|", *lines]) if lines else ""


def keys(model: type[BaseModel], besides: type[BaseModel] = BaseModel) -> str:
    skipped = {"type", *(besides.model_fields if besides is not BaseModel else ())}
    own = ((field.alias or name, field) for name, field in model.model_fields.items() if name not in skipped)
    own = ((name, field) for name, field in own if field.description)
    return table("Key | Default | Meaning", ((f"`{name}`", _default(field), _meaning(field)) for name, field in own))


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    return "" if field.default_factory or field.default in (None, "", (), {}) else f"`{json.dumps(field.default)}`"


def _meaning(field: FieldInfo) -> str:
    choices = ", ".join(f"`{each}`" for each in dict.fromkeys(_choices(field.annotation)))
    return f"{field.description or ''}{f' ({choices})' if choices else ''}".strip()


def _choices(annotation: Any) -> Iterator[Any]:
    for part in get_args(annotation):
        yield from [part] if get_origin(annotation) is Literal else _choices(part)


def _summary(thing: Any) -> str:
    return " ".join((thing.__doc__ or "").split())


def sections() -> Iterator[str]:
    yield "# Reference"
    yield "This page is generated from the code. A running site serves the same as JSON Schema at `/study.schema.json`."
    yield from ("## Study file", keys(Protocol))
    for title, model in PARTS.items():
        yield from (f"### {title}", keys(model))
    yield from ("## Steps", "Every step but `trial` has these keys.", keys(Step))
    for name, step in {**STEP_TYPES, "trial": Trial}.items():
        yield from (f"### `{name}`", _summary(step), keys(step, Step))
    yield from ("### `listen`, in a step", keys(Listening))
    yield from ("## Recommender settings", keys(PipelineOptions), "## Algorithms")
    for name, algorithm in ALGORITHMS.items():
        yield from (f"### `{name}`", _summary(algorithm), keys(algorithm.Options))
    rules = ((name, *rule) for name, own in PRESETS.items() for rule in own)
    rows = ((f"`{name}`", f"`{value}`", f"`{sets}`", points or "the answer") for name, value, sets, points in rules)
    yield from ("## Presets", table("Preset | Reads | Sets | To", rows))
    yield from ("## Explanations", table("Term | Meaning", ((f"`{name}`", text) for name, text in TERMS.items())))
    metrics = ((f"`{name}`", metric.definition, metric.needs) for name, metric in METRICS.items())
    yield from ("## Metrics of a list", table("Column | Definition | Needs", metrics))
    yield from ("## Instruments", keys(Instrument), "### A construct", keys(Construct))
    yield from ("## Item types", "Every item has these keys.", keys(Item))
    for name, item in ITEM_TYPES.items():
        yield from (f"### `{name}` item", _summary(item), keys(item, Item))
    yield from ("## Library", "The wordings, in English and German, are model-written and not validated.")
    for code, title in COMPONENTS.items():
        own = ((name, each) for name in library.names() if (each := library.instrument(name)).component == code)
        listed = ((f"`{name}`", len(each.items), each.definition) for name, each in own)
        yield from (f"### {title} ({code})", table("Instrument | Items | Measures", listed))


def page() -> str:
    return "\n\n".join(filter(None, sections())) + "\n"


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")
