"""YAML documents checked against a schema, with errors that give the line, the cause and the fix."""

import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, PlainValidator, ValidationError, ValidationInfo, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError
from ruamel.yaml import YAML, YAMLError, events
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import LiteralScalarString

from common.encoding import decode
from common.errors import InputError, suggest

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 50_000  # with aliases expanded
CHARACTERS_A_VALUE = 50  # a long text counts as several
MAX_PROBLEMS = 10

Location = tuple[str | int, ...]
S = TypeVar("S", bound=BaseModel)


@dataclass(frozen=True)
class Problem:
    location: Location
    message: str


class DocumentError(InputError):
    """Everything that is wrong with a document. Forms use `problems`; the message is for a terminal."""

    def __init__(self, problems: Iterable[Problem], document: Any = None) -> None:
        self.problems = list(problems)
        lines = [_describe(problem, document) for problem in self.problems[:MAX_PROBLEMS]]
        if len(self.problems) > MAX_PROBLEMS:
            lines.append(f"There are {len(self.problems) - MAX_PROBLEMS} more problems.")
        super().__init__("\n".join(lines))


class Schema(BaseModel):
    """The base of everything that a researcher writes: immutable, and strict about unknown keys."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        serialize_by_alias=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in data:
                if key not in known:
                    raise problem_at(key, f"'{key}' is not a setting here. {suggest(key, known)}")
        return data


def problem_at(key: str | int, message: str) -> PydanticCustomError:
    """For a validator to raise when the fault lies in one key of the value that it checks."""
    return PydanticCustomError("at_key", "{message}", {"message": message, "key": key})


def by_type(registry: Mapping[str, type[Schema]], what: str, shorthand: Any = None) -> PlainValidator:
    """Validate a mapping with the schema that its `type` names in `registry`.

    `shorthand` is a further type for the JSON schema, which the caller writes out before this runs.
    """

    def validate(data: Any, info: ValidationInfo) -> Schema:
        if isinstance(data, Schema):
            return data
        if not isinstance(data, dict) or "type" not in data:
            raise ValueError(f"Each {what} needs a 'type'. {suggest('', registry)}")
        if not isinstance(kind := data["type"], str) or kind not in registry:
            raise problem_at("type", f"There is no {what} type '{kind}'. {suggest(kind, registry)}")
        return registry[kind].model_validate(data, context=info.context)

    union: Any = None
    for schema in registry.values():
        union = schema if union is None else union | schema
    return PlainValidator(validate, json_schema_input_type=union | shorthand if shorthand else union)


class _PlainNumbers(VersionedResolver):
    """Only plain numbers are numbers. 007, 12E45678 and 2026-01-31 stay as written, for the schema to read."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        tag = super().resolve(kind, value, implicit)
        guessed = str(tag).rpartition(":")[2] in ("int", "float", "timestamp", "value")
        plain = guessed and re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,20})?", value)
        return self.DEFAULT_SCALAR_TAG if guessed and not plain else tag


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    _check_size(len(content))
    return decode(content, path.name)


def load_yaml(text: str) -> Any:
    """Parse YAML 1.2 into values that remember their lines and comments."""
    _check_size(len(text.encode(errors="replace")))
    if re.search(r"(?m)^\ufeff?%(?!YAML 1\.2\s)", text):
        raise InputError("Only YAML 1.2 is read. Remove the line that starts with '%', or indent it if it is text.")
    try:
        _check_shape(text)
        yaml = YAML()
        yaml.Resolver = _PlainNumbers
        return yaml.load(text)
    except (YAMLError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"Line {mark.line + 1}: " if mark else ""
        cause = re.sub(r" with value .*", "", getattr(error, "problem", None) or str(error), flags=re.S)
        raise InputError(
            f"{where}This is not valid YAML ({cause}). Indent with spaces, give each key once, "
            "and put text that contains ': ' in quotes."
        ) from error


def dump_yaml(document: Any) -> str:
    yaml, out = YAML(), io.StringIO()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = MAX_BYTES  # ruamel.yaml can add or lose a space where it folds a line
    if type(document) is dict:  # one that we made: a value that is used twice is written twice
        yaml.representer.ignore_aliases = lambda data: True
    yaml.dump(document, out)
    return out.getvalue()


def validate(schema: type[S], document: Any) -> S:
    try:
        return schema.model_validate(document)
    except ValidationError as error:
        raise DocumentError(map(_problem, error.errors()), document) from error


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_BYTES:,} bytes.")


@dataclass
class _Extent:
    """Of a value, with its aliases written out."""

    values: int = 1
    depth: int = 0


@dataclass
class _Open:
    """A list or a mapping that has begun."""

    anchor: str | None
    count_before: int
    is_mapping: bool
    depth: int = 0
    children: int = 0

    def takes_key(self) -> bool:
        """Counts the next child, and says whether it is a key."""
        self.children += 1
        return self.is_mapping and self.children % 2 == 1


def _check_shape(text: str) -> None:
    """Refuse deep nesting and alias bombs before anything is built."""
    count = 0
    opened: list[_Open] = []
    anchors: dict[str | None, _Extent] = {}
    for event in YAML().parse(text):
        where = f"Line {event.start_mark.line + 1}"
        if isinstance(event, events.CollectionEndEvent):
            closed = opened.pop()
            extent = anchors[closed.anchor] = _Extent(count - closed.count_before, closed.depth + 1)
        elif isinstance(event, events.NodeEvent):
            _check_node(event, where, is_key=bool(opened) and opened[-1].takes_key())
            if isinstance(event, events.AliasEvent):
                extent = anchors.get(event.anchor, _Extent())
            elif isinstance(event, events.ScalarEvent):
                extent = anchors[event.anchor] = _Extent(1 + len(event.value) // CHARACTERS_A_VALUE)
            else:
                extent = _Extent()
                anchors[event.anchor] = _Extent(MAX_VALUES)  # until it closes: an alias inside it would never end
                opened.append(_Open(event.anchor, count, isinstance(event, events.MappingStartEvent)))
            count += extent.values
        else:
            continue
        if opened:
            opened[-1].depth = max(opened[-1].depth, extent.depth)
        if len(opened) + extent.depth > MAX_DEPTH:
            raise InputError(f"{where}: The file is nested deeper than the limit of {MAX_DEPTH} levels.")
        if count > MAX_VALUES:
            raise InputError(f"{where}: The file passes the limit of {MAX_VALUES:,} values, counting its aliases.")


def _check_node(event: Any, where: str, is_key: bool) -> None:
    if getattr(event, "ctag", None):
        raise InputError(f"{where}: Text that starts with '!' must be in quotes.")
    if is_key and not isinstance(event, events.ScalarEvent):
        raise InputError(f"{where}: A key must be plain text. Put text that starts with a bracket or '*' in quotes.")
    if re.search("[\0\ud800-\udfff]", getattr(event, "value", "")):
        raise InputError(f"{where}: The text holds a character that cannot be stored.")


def _problem(error: ErrorDetails) -> Problem:
    location = tuple(part for part in error["loc"] if part != "[key]")
    context, given = error.get("ctx", {}), error["input"]
    match error["type"]:
        case "at_key":
            return Problem((*location, context["key"]), context["message"])
        case "missing":
            return Problem(location, f"'{location[-1]}' is missing. Add it.")
        case "value_error":
            return Problem(location, str(context["error"]))
        case "literal_error":
            allowed = re.findall(r"'([^']*)'", context["expected"])
            return Problem(location, f"'{given}' is not possible here. {suggest(given, allowed)}")
        case "string_pattern_mismatch":
            joint = "-" if "-]" in context["pattern"] else "_"
            fixed = re.sub(r"[^a-z0-9]+", joint, str(given).lower()).strip(joint)[:50]
            example = f", as in '{fixed}'" if re.match(context["pattern"], fixed) else ""
            return Problem(
                location,
                f"'{given}' cannot be a name. Use up to 50 lower-case letters, digits and '{joint}', "
                f"starting with a letter{example}.",
            )
        case "model_type" | "dict_type":
            return Problem(location, "This should be a set of 'key: value' lines.")
        case "list_type" | "tuple_type":
            return Problem(location, "This should be a list, such as [a, b].")
    shown = f", not '{given}'" if isinstance(given, str | int | float) else ""
    return Problem(location, f"{error['msg'].replace('Input should', 'This should')}{shown}.")


def _describe(problem: Problem, document: Any) -> str:
    line, node, parts = None, document, []
    for part in problem.location:
        counted = isinstance(part, int) and not (isinstance(node, dict) and part in node)  # from 0; people count from 1
        parts.append(str(int(part) + 1 if counted else part))
        positions = getattr(getattr(node, "lc", None), "data", None) or {}
        if part in positions:
            line, node = positions[part][0] + 1, node[part]
        elif line and isinstance(node, LiteralScalarString) and isinstance(part, int):
            line += part + 1  # a line of a block of text
    path = " > ".join(parts)
    where = f"Line {line} ({path})" if line else path
    return f"{where}: {problem.message}" if where else problem.message
