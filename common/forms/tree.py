"""What a form holds, as a tree. It comes from a document or from a request, and keeps what was typed."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from common.documents import MAX_DEPTH, Location, Problem, dump_yaml, load_yaml
from common.errors import InputError
from common.forms import shapes
from common.forms.shapes import LEAVES, Shape

AS_YAML = -1
"""In place of a shape's number, for a value that has none of the shapes."""
NEEDED = "Fill this in."


@dataclass
class Node:
    key: str = ""
    text: str = ""
    shape_number: int = 0
    parts: list["Node"] = field(default_factory=list)
    open: bool = False

    # Filled in when the tree is laid out against a schema.
    name: str = ""
    location: Location = ()
    about: Mapping[str, Any] = field(default_factory=dict)
    shapes: list[Shape] = field(default_factory=list)
    is_entry: bool = False
    """Whether it is one of any number, rather than a setting with a name of ours."""
    always_shown: bool = False
    errors: list[str] = field(default_factory=list)

    @property
    def shape(self) -> Shape:
        return self.shapes[self.shape_number] if 0 <= self.shape_number < len(self.shapes) else shapes.YAML

    @property
    def kind(self) -> str:
        return str(self.shape["kind"])

    @property
    def is_blank(self) -> bool:
        """An entry with a name says something, as a level that changes nothing does."""
        return not self.text.strip() and all(part.is_blank and not (part.is_entry and part.key) for part in self.parts)

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def from_value(value: Any, schema: Any, definitions: Mapping[str, Any], key: str = "") -> Node:
    options = shapes.shapes_of(schema, definitions)
    if (number := shapes.best_fit(value, options)) is None:
        return Node(key, "null" if value is None else dump_yaml(value).removesuffix("...\n").strip(), AS_YAML)
    node, shape = Node(key, shape_number=number), options[number]
    if shape["kind"] == "text":
        translations = value if isinstance(value, dict) else {"": value}
        node.parts = [Node(str(language), str(text)) for language, text in translations.items()]
    elif shape["kind"] in LEAVES:
        node.text = str(value).lower() if isinstance(value, bool) else str(value)
    else:
        pairs = value.items() if isinstance(value, dict) else (("", each) for each in value)
        for place, (name, part) in enumerate(pairs):
            inner = shapes.part_of(shape, str(name), place)
            is_bare_name = part is None and shape["kind"] == "map"
            if is_bare_name and shapes.shapes_of(inner, definitions)[0]["kind"] == "object":
                part = {}
            node.parts.append(from_value(part, inner, definitions, str(name)))
    return node


def from_request(data: Mapping[str, Any], name: str) -> Node:
    def typed(suffix: str) -> str:
        return str(data.get(name + suffix, "")).replace("\r\n", "\n")

    node = Node(typed(":key").strip(), typed(""), open=bool(typed(":open")))
    with suppress(ValueError):
        node.shape_number = int(typed(":shape"))
    while name.count(".") < MAX_DEPTH and f"{name}.{len(node.parts)}:key" in data:
        node.parts.append(from_request(data, f"{name}.{len(node.parts)}"))
    return node


def to_value(node: Node, problems: list[Problem]) -> Any:
    """What is blank is left out. What a document could not hold is added to `problems`."""
    if node.kind in LEAVES:
        try:
            return _leaf_value(node)
        except InputError as error:
            problems.append(Problem(node.location, str(error)))
            return None
    kept = []
    for part in node.parts:
        is_listed = part.is_entry or node.kind == "tuple"
        is_unset = part.is_blank and (part.kind in LEAVES or part.always_shown)
        if is_listed and is_unset:
            problems.append(Problem(part.location, "Fill this in, or remove it." if part.is_entry else NEEDED))
        elif not is_unset:
            kept.append((part, to_value(part, problems)))
    if node.kind in ("list", "tuple"):
        return [value for _, value in kept]
    keys = [part.key for part in node.parts]
    for part in node.parts:
        if not part.key or keys.count(part.key) > 1:
            message = f"Two of these are called '{part.key}'. Rename one." if part.key else "Give this a name."
            problems.append(Problem(part.location, message))
    return {part.key: value for part, value in kept}


def _leaf_value(node: Node) -> Any:
    if node.kind == "yaml":
        return load_yaml(node.text)
    if node.kind == "text":
        texts = {part.key: part.text for part in node.parts if not part.is_blank}
        return texts.get("", texts)
    text = node.text.strip()
    match node.shape.get("type"):
        case "boolean":
            return text == "true"
        case "number" | "integer":
            for number in (int, float):
                with suppress(ValueError):
                    return number(text)
            raise InputError(f"'{text}' is not a number. Use digits, and a point for decimals, as in 0.5.")
        case "string":
            return node.text if "\n" in node.text else text
    allowed = node.shape.get("enum", [node.shape.get("const")])
    return next((each for each in allowed if str(each).lower() == text.lower()), text)
