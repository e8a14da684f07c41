"""A form for any schema. Adding, removing and moving are buttons that send the form, so it needs no script."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from django.utils.safestring import SafeString
from pydantic import BaseModel

from common.documents import DocumentError, Location, Problem, validate
from common.forms import shapes, tree, widgets
from common.forms.shapes import LEAVES
from common.forms.tree import Node

S = TypeVar("S", bound=BaseModel)
SMALL, MEDIUM = 6, 14

Hints = Callable[[Location], Mapping[str, Any]]
"""What a page knows about a place in the document and the schema does not. Any of:

`title`, `description`; `choices` (a label for each value); `suggestions` for a value, or for the names of its
entries; `shown` (the settings in sight from the start); `entry`, `key_title`, `more` (words for adding); `inherits`
(the schema's default does not apply); `lines`; `add_at` (where a new entry goes).
"""


def no_hints(location: Location) -> Mapping[str, Any]:
    return {}


class SchemaForm:
    """Shows `document`, or what was sent if there is `data`. With `keys`, only these settings of the model."""

    def __init__(
        self,
        model: type[BaseModel],
        document: Mapping[str, Any],
        data: Mapping[str, Any] | None = None,
        keys: Sequence[str] | None = None,
        hints: Hints = no_hints,
        languages: Sequence[str] = (),
    ) -> None:
        whole = shapes.json_schema(model)
        self.definitions, self.hints, self.languages = whole.get("$defs", {}), hints, languages
        properties = {key: whole["properties"][key] for key in keys or whole["properties"]}
        self.schema = {"type": "object", "properties": properties, "required": whole.get("required", [])}
        self.unplaced: list[Problem] = []
        self.focus: Node | None = None
        if data:
            self.root = tree.from_request(data, "v")
        else:
            own = {key: value for key, value in document.items() if key in properties}
            self.root = tree.from_value(own, self.schema, self.definitions)
        self.root.shape_number = 0
        self._lay_out(self.root, self.schema, "v", ())
        self.is_finished = bool(data) and "change" not in (data or {})
        """Whether it was sent to be saved, rather than to change its layout."""
        if data and not self.is_finished:
            self._change(*str(data["change"]).split(" ", 2))
            self._lay_out(self.root, self.schema, "v", ())

    def value(self) -> dict[str, Any]:
        problems: list[Problem] = []
        value = tree.to_value(self.root, problems)
        if problems:
            raise DocumentError(problems)
        return dict(value)

    def validated(self, model: type[S]) -> S | None:
        """None if it was not sent for good or has errors, which it then shows."""
        try:
            return validate(model, self.value()) if self.is_finished else None
        except DocumentError as error:
            self.show(error.problems)
            return None

    def show(self, problems: Iterable[Problem]) -> None:
        """Put each problem at its field, or else at the nearest part that holds it."""
        nodes = {node.location: node for node in self.root.walk()}
        for problem in dict.fromkeys(problems):
            place = tuple(map(str, problem.location))
            path = [nodes[place[:end]] for end in range(1, len(place) + 1) if place[:end] in nodes]
            if not path:
                self.unplaced.append(problem)
                continue
            is_missing = path[-1].location == place and path[-1].kind in LEAVES and "is missing" in problem.message
            path[-1].errors.append(tree.NEEDED if is_missing else problem.message)
            for node in path:
                node.open = True

    @property
    def errors(self) -> list[tuple[str, str]]:
        """For each, the id to link to and the message."""
        placed = [(node.name, f"{widgets.label(node)}: {each}") for node in self.root.walk() for each in node.errors]
        return [*placed, *(("v", problem.message) for problem in self.unplaced)]

    def html(self) -> SafeString:
        return widgets.render(self.root, self.definitions, self.focus)

    def _lay_out(self, node: Node, schema: Any, name: str, location: Location) -> None:
        node.name, node.location, node.shapes = name, location, shapes.shapes_of(schema, self.definitions)
        node.about = {**(schema if isinstance(schema, Mapping) else {}), **self.hints(location)}
        shape = node.shape
        properties, always = shape.get("properties", {}), []
        if node.kind == "object":
            always = self._always_shown(node)
            parts = {part.key: part for part in node.parts if part.key in properties}
            parts |= {key: Node(key) for key in always if key not in parts}
            node.parts = list(parts.values()) if location else [parts[key] for key in properties if key in parts]
        elif node.kind == "tuple":
            node.parts = [*node.parts, *(Node() for _ in shape["prefixItems"])][: len(shape["prefixItems"])]
        elif node.kind == "text":
            node.parts = self._in_each_language(node.parts or [Node()])
        elif node.kind in LEAVES:
            node.parts = []
        for place, part in enumerate(node.parts):
            part.always_shown = part.key in always
            part.is_entry = node.kind in ("list", "map") and part.key not in properties
            key = str(place) if node.kind in ("list", "tuple") else part.key or f"#{place}"
            self._lay_out(part, shapes.part_of(shape, part.key, place), f"{name}.{place}", (*location, key))

    def _always_shown(self, node: Node) -> list[str]:
        """A large schema starts with what is needed, and offers the rest in a menu."""
        properties, required = node.shape["properties"], node.shape.get("required", [])
        if "shown" in node.about:
            return [key for key in properties if key in required or key in node.about["shown"]]

        def is_shown(key: str) -> bool:
            kind = shapes.shapes_of(properties[key], self.definitions)[0]["kind"]
            if key in required or kind not in ("value", "text"):
                return key in required and kind != "const"
            has_default = len(properties) <= MEDIUM and bool(properties[key].get("default"))
            return not node.location or len(properties) <= SMALL or has_default

        return list(filter(is_shown, properties))

    def _in_each_language(self, texts: list[Node]) -> list[Node]:
        """A text without a language is the first language's, once there are several."""
        if len(self.languages) > 1 and not texts[0].key:
            texts[0].key = self.languages[0]
        given = {text.key for text in texts}
        return texts if "" in given else [*texts, *(Node(each) for each in self.languages if each not in given)]

    def _change(self, action: str, name: str = "", argument: str = "") -> None:
        nodes = {node.name: node for node in self.root.walk()}
        if (node := nodes.get(name)) is None:
            return
        siblings = nodes.get(name.rpartition(".")[0], Node(parts=[node])).parts
        place, number = [each.name for each in siblings].index(name), int(argument) if argument.isdecimal() else 0
        self.focus = node
        match action:
            case "remove":
                del siblings[place]
                self.focus = nodes.get(name.rpartition(".")[0])
            case "up" | "down":
                siblings.insert(max(place - 1, 0) if action == "up" else place + 1, siblings.pop(place))
            case "set":
                self.focus = Node(argument, open=True)
                node.parts.append(self.focus)
            case "add":
                self.focus = Node(shapes=shapes.shapes_of(shapes.part_of(node.shape, "", 0), self.definitions))
                _reshape(self.focus, number)
                node.parts.insert(node.about.get("add_at", len(node.parts)), self.focus)
            case "as" if node is not self.root:
                _reshape(node, number)


def _reshape(node: Node, number: int) -> None:
    """What the old and the new shape have in common is kept."""
    old, parts = node.kind, node.parts
    node.shape_number, node.text, node.open = number, "", True
    if (old, node.kind) == ("text", "object"):
        parts = [Node("text", parts=parts)]
    elif (old, node.kind) == ("list", "map"):
        for code, part in enumerate(parts, start=1):
            part.key = str(code)
    elif old != node.kind and (old, node.kind) != ("map", "list"):
        parts = []
    tag = shapes.tag_of(node.shape)
    node.parts = [Node(*tag), *(part for part in parts if part.key != tag[0])] if tag else parts
