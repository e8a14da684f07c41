"""A form's tree as HTML. A study has hundreds of fields, for which templates that include each other are slow."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from common.forms import shapes
from common.forms.shapes import LEAVES, in_words
from common.forms.tree import Node

NOTHING = SafeString()
LONG_TEXT = 80
_TOOLS = {"up": ("↑", "Move up"), "down": ("↓", "Move down"), "remove": ("✕", "Remove")}
Offer = tuple[str, str, str]
"""What a button sends, its label, and a line of help."""


def render(root: Node, definitions: Mapping[str, Any], focus: Node | None) -> SafeString:
    def draw(node: Node, parent: Node) -> SafeString:
        state = _hidden(f"{node.name}:shape", node.shape_number) if node.shape_number else NOTHING
        if not (node.is_entry and parent.kind == "map"):
            state += _hidden(f"{node.name}:key", node.key)
        if node.kind == "const":
            return state + _hidden(node.name, node.text)
        body = _leaf(node, parent) if node.kind in LEAVES else _group(node, parent, inside(node))
        return format_html(
            '<div class="part {}{}{}" id="{}" data-at="{}"{}>{}{}{}</div>',
            "leaf" if node.kind in LEAVES else node.kind,
            " entry" if node.is_entry else "",
            " invalid" if node.errors else "",
            node.name,
            "/".join(map(str, node.location)),
            " data-changed" if node is focus else "",
            state,
            body,
            _tools(node, parent),
        )

    def inside(node: Node) -> SafeString:
        parts = _joined(draw(part, node) for part in node.parts)
        return format_html('<div class="parts">{}</div>{}', parts, _additions(node, definitions))

    return format_html('<div class="schema-form" id="v">{}</div>', inside(root))


def label(node: Node) -> str:
    if not node.is_entry:
        return str(node.about.get("title") or in_words(node.key))
    return node.key or (shapes.name_of(node.shape) if shapes.tag_of(node.shape) else _entry_label(node))


def _entry_label(node: Node) -> str:
    return f"{in_words(node.about.get('title', 'entry'))} {int(node.name.rpartition('.')[2]) + 1}"


def _joined(pieces: Iterable[SafeString]) -> SafeString:
    return format_html_join("", "{}", ((piece,) for piece in pieces))


def _hidden(name: str, value: object) -> SafeString:
    return format_html('<input type="hidden" name="{}" value="{}">', name, value)


def _notes(node: Node) -> SafeString:
    text = node.about.get("description") or (node.shape.get("description") if shapes.tag_of(node.shape) else "")
    notes = format_html('<p class="help">{}</p>', text) if text else NOTHING
    notes += format_html_join("", '<p class="error">{}</p>', ((error,) for error in node.errors))
    return format_html('<div id="{}:notes">{}</div>', node.name, notes)


def _line(name: str, text: str, attributes: SafeString, suggestions: Iterable[str]) -> SafeString:
    if options := format_html_join("", '<option value="{}">', ((each,) for each in suggestions)):
        attributes += format_html(' list="{}:list"', name)
        options = format_html('<datalist id="{}:list">{}</datalist>', name, options)
    return format_html('<input type="text" name="{}" value="{}"{}>{}', name, text, attributes, options)


def _name_input(node: Node, parent: Node) -> SafeString:
    if not (node.is_entry and parent.kind == "map"):
        return NOTHING
    names = parent.about.get("suggestions") or parent.shape.get("propertyNames", {}).get("enum", ())
    line = _line(f"{node.name}:key", node.key, SafeString(' spellcheck="false"'), names)
    return format_html('<label class="name">{} {}</label>', parent.about.get("key_title", "Name"), line)


def _leaf(node: Node, parent: Node) -> SafeString:
    is_listed = node.is_entry or parent.kind == "tuple"
    title = _entry_label(node) if is_listed else label(node)
    heading = format_html(
        '<span class="{}" id="{}:label">{}</span>', "unseen" if is_listed else "label", node.name, title
    )
    control = _joined(_translation(part, node) for part in node.parts) if node.kind == "text" else _control(node, node)
    return format_html('{}<div class="field">{}{}{}</div>', _name_input(node, parent), heading, _notes(node), control)


def _translation(part: Node, text: Node) -> SafeString:
    language = format_html('<span class="language" id="{}:label">{}</span>', part.name, part.key)
    key = _hidden(f"{part.name}:key", part.key)
    return format_html('<div class="translation">{}{}{}</div>', key, language, _control(part, text))


def _control(node: Node, field: Node) -> SafeString:
    """`field` is the node itself, or the text of which it is a translation."""
    shape, about = node.shape, field.about
    labels = " ".join(dict.fromkeys((f"{field.name}:label", f"{node.name}:label")))
    attributes = format_html(' aria-labelledby="{}" aria-describedby="{}:notes"', labels, field.name)
    if field.errors:
        attributes += SafeString(' aria-invalid="true"')
    default = None if about.get("inherits") else about.get("default")
    if node.kind == "value" and (choices := _choices(node)):
        unset = "Choose…" if node.is_entry or "default" not in about else "Not set"
        if default is not None:
            unset = f"Default: {choices.get(str(default), choices.get(str(default).lower(), default))}"
        options = {"": unset, **choices}
        options.setdefault(node.text, node.text)
        rows = ((value, " selected" if value == node.text else "", text) for value, text in options.items())
        listed = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        return format_html('<select name="{}"{}>{}</select>', node.name, attributes, listed)
    if default not in (None, "", [], {}):
        attributes += format_html(' placeholder="Default: {}"', default)
    is_prose = "Markdown" in about.get("description", "") or len(node.text) > LONG_TEXT
    if is_prose or "lines" in about or "\n" in node.text or node.kind == "yaml":
        lines = max(about.get("lines", 2), node.text.count("\n") + 1)
        kind = "" if is_prose and "lines" not in about else "code"
        template = '<textarea name="{}" rows="{}" class="{}"{}>\n{}</textarea>'
        return format_html(template, node.name, lines, kind, attributes, node.text)
    if shape.get("type") in ("number", "integer"):
        attributes += SafeString(' class="number"')
    return _line(node.name, node.text, attributes, about.get("suggestions", ()))


def _choices(node: Node) -> Mapping[str, str]:
    if node.shape.get("type") == "boolean":
        return {"true": "Yes", "false": "No"}
    values = node.about.get("enum") or node.shape.get("enum", ())
    return node.about.get("choices") or {str(each): str(each) for each in values}


def _group(node: Node, parent: Node, inside: SafeString) -> SafeString:
    content = _name_input(node, parent) + _notes(node) + inside
    if not shapes.tag_of(node.shape):
        title = _entry_label(node) if node.is_entry else label(node)
        return format_html("<fieldset><legend>{}</legend>{}</fieldset>", title, content)
    is_open = node.open or any(shapes.tag_of(each.shape) for each in node.walk() if each is not node)
    texts = (each.text for each in node.walk() if each.kind == "value" and not each.is_blank)
    return format_html(
        '<details class="card"{}><summary><b>{}</b> <span class="quiet">{}</span></summary>{}{}</details>',
        " open" if is_open else "",
        label(node),
        "" if is_open else " · ".join(texts)[:200],
        _hidden(f"{node.name}:open", "1" if node.open else ""),
        content,
    )


def _tools(node: Node, parent: Node) -> SafeString:
    actions = [] if node.always_shown or parent.kind == "tuple" else ["remove"]
    if node.is_entry and len(parent.parts) > 1:
        actions = ["up", "down", *actions]
    stuck = {"up": node is parent.parts[0], "down": node is parent.parts[-1]}
    button = '<button class="tool" name="change" value="{0} {1}" title="{3}" aria-label="{3}: {4}"{5}>{2}</button>'
    rows = ((each, node.name, *_TOOLS[each], label(node), " disabled" if stuck.get(each) else "") for each in actions)
    others = [
        (f"as {node.name} {number}", shapes.name_of(shape), _first_line(shape))
        for number, shape in enumerate(node.shapes)
        if number != node.shape_number and shape["kind"] != "yaml"
    ]
    menu = _menu("Change to", others, "end") if others else NOTHING
    return format_html('<div class="tools">{}{}</div>', menu, format_html_join("", button, rows))


def _additions(node: Node, definitions: Mapping[str, Any]) -> SafeString:
    present = {part.key for part in node.parts}
    settings = [
        (f"set {node.name} {key}", schema.get("title") or in_words(key), schema.get("description", ""))
        for key, schema in node.shape.get("properties", {}).items()
        if key not in present and "const" not in schema
    ]
    additions = _menu("+ " + node.about.get("more", "Add a setting"), settings) if settings else NOTHING
    if node.kind in ("list", "map"):
        title = f"+ Add {node.about.get('entry', 'an entry')}"
        options = shapes.shapes_of(shapes.part_of(node.shape, "", 0), definitions)
        offers = [(f"add {node.name} {n}", shapes.name_of(each), _first_line(each)) for n, each in enumerate(options)]
        if any(map(shapes.tag_of, options)):
            additions = _menu(title, offers) + additions
        else:
            additions = (
                format_html('<button class="add" name="change" value="{}">{}</button>', offers[0][0], title) + additions
            )
    return format_html('<div class="additions">{}</div>', additions) if additions else NOTHING


def _first_line(shape: shapes.Shape) -> str:
    return str(shape.get("description", "")).partition("\n")[0]


def _menu(title: str, offers: list[Offer], side: str = "start") -> SafeString:
    buttons = format_html_join("", '<button name="change" value="{}"><b>{}</b> <span>{}</span></button>', offers)
    return format_html('<details class="menu {}"><summary>{}</summary><div>{}</div></details>', side, title, buttons)
