"""Reading a JSON Schema as the shapes that a value can take, and telling which one a value has."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

Shape = Mapping[str, Any]
"""A schema without references or alternatives. Its `kind` says how a form shows it."""

LEAVES = ("value", "text", "yaml", "const")
YAML: Shape = {"kind": "yaml"}
_PLAIN, _TRANSLATED = {"type": "string"}, {"type": "object", "additionalProperties": {"type": "string"}}
_TYPES: dict[str, Any] = {"string": str, "integer": int, "number": int | float, "boolean": bool}
_NAMES = {
    "string": "A single value",
    "integer": "A whole number",
    "number": "A number",
    "boolean": "Yes or no",
    "text": "Just the text",
    "list": "A list",
    "tuple": "A pair",
    "map": "A list with names or codes",
    "object": "Settings",
    "yaml": "YAML",
}


class _WithoutMadeUpTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


@cache
def json_schema(model: type[BaseModel]) -> dict[str, Any]:
    schema = model.model_json_schema(schema_generator=_WithoutMadeUpTitles)
    return {"$schema": GenerateJsonSchema.schema_dialect, **schema}


def in_words(name: object) -> str:
    text = str(name).replace("_", " ")
    return text[:1].upper() + text[1:]


def shapes_of(schema: Any, definitions: Mapping[str, Any]) -> list[Shape]:
    return [{**each, "kind": _kind(each)} for each in _alternatives(schema, definitions)] or [YAML]


def _alternatives(schema: Any, definitions: Mapping[str, Any]) -> Iterator[Shape]:
    if not isinstance(schema, Mapping) or schema.get("type") == "null":
        return
    if "$ref" in schema:
        own = {key: value for key, value in schema.items() if key != "$ref"}
        yield from _alternatives({**definitions[schema["$ref"].rpartition("/")[2]], **own}, definitions)
    elif options := schema.get("anyOf") or schema.get("oneOf"):
        if _PLAIN in options and _TRANSLATED in options:
            options = [{"type": "text"} if each == _PLAIN else each for each in options if each != _TRANSLATED]
        for option in options:
            yield from _alternatives(option, definitions)
    elif isinstance(schema.get("type"), list):
        yield from ({**schema, "type": each} for each in schema["type"] if each != "null")
    else:
        yield schema


def _kind(shape: Shape) -> str:
    match shape.get("type"):
        case _ if "const" in shape:
            return "const"
        case "text":
            return "text"
        case "array":
            return "tuple" if "prefixItems" in shape else "list"
        case "object":
            return "map" if _entries(shape) or "properties" not in shape else "object"
    return "value" if shape.get("type") in _TYPES or "enum" in shape else "yaml"


def _entries(shape: Shape) -> Any:
    return next(iter(shape.get("patternProperties", {}).values()), None) or shape.get("additionalProperties")


def part_of(shape: Shape, key: str, place: int) -> Any:
    """The schema of one of the parts of a value."""
    match shape["kind"]:
        case "tuple":
            return shape["prefixItems"][place]
        case "list":
            return shape.get("items")
        case "text":
            return _PLAIN
    return shape.get("properties", {}).get(key) or _entries(shape)


def tag_of(shape: Shape) -> tuple[str, str] | None:
    """The key and value that tell this shape from its alternatives, such as a step's type."""
    return next(((key, part["const"]) for key, part in shape.get("properties", {}).items() if "const" in part), None)


def name_of(shape: Shape) -> str:
    if tag := tag_of(shape):
        return in_words(tag[1])
    if shape["kind"] in ("value", "const"):
        return _NAMES[shape["type"]] if "type" in shape and "enum" not in shape else "One from a list"
    return _NAMES[shape["kind"]]


def best_fit(value: Any, shapes: list[Shape]) -> int | None:
    """Which shape shows the whole value. A number may stand for text, if nothing fits better."""
    readings = [value, str(value)] if _is_a(value, "number") else [value]
    return next((place for each in readings for place, shape in enumerate(shapes) if _fits(each, shape)), None)


def _is_a(value: Any, json_type: str) -> bool:
    return isinstance(value, _TYPES[json_type]) and isinstance(value, bool) == (json_type == "boolean")


def _fits(value: Any, shape: Shape) -> bool:
    match shape["kind"]:
        case "const":
            return bool(value == shape["const"])
        case "value":
            return _is_a(value, shape["type"]) if "type" in shape else value in shape["enum"]
        case "text" if isinstance(value, dict):
            return all(re.fullmatch(r"[a-zA-Z]{2,3}(-\w+)?", str(k)) and isinstance(v, str) for k, v in value.items())
        case "text":
            return isinstance(value, str)
        case "list" | "tuple":
            return isinstance(value, list) and len(value) == len(shape.get("prefixItems", value))
        case "map":
            return isinstance(value, dict)
        case "object" if isinstance(value, dict) and value.keys() <= shape["properties"].keys():
            return not (tag := tag_of(shape)) or value.get(tag[0], tag[1]) == tag[1]
    return False
