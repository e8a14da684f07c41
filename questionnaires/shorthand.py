"""What a researcher may leave out of an instrument's items, written out."""

from typing import Any

from common.documents import problem_at
from questionnaires.items.base import Item
from questionnaires.items.searchable import built_in_list

OTHER = {"en": "Other", "de": "Anderes"}
WHICH_OTHER = {"en": "You chose “Other”. Please say what.", "de": "Sie haben „Anderes“ gewählt. Was genau?"}


def expand(instrument: dict[str, Any]) -> dict[str, Any]:
    """The items with their types, the instrument's defaults, and an item of its own for the text after 'Other'."""
    items: dict[str, Any] = {}
    for name, written in instrument["items"].items():
        if isinstance(written, Item):
            items[name] = written
            continue
        item = written if isinstance(written, dict) and not _is_translations(written) else {"text": written}
        if name in items:  # the text after 'Other', in the researcher's own words
            items[name] = {**items[name], **item}
            continue
        item = {"type": "choice" if "options" in item else "likert", **item}
        if item["type"] in ("likert", "attention") and instrument.get("scale"):
            item.setdefault("scale", instrument["scale"])
        for key in ("required", "not_applicable", "prefer_not_to_say"):
            if instrument.get(key) is not None:
                item.setdefault(key, instrument[key])
        items[name] = item
        if item.get("other") is True and item["type"] in ("choice", "multiple", "list"):
            if f"{name}_text" in items:
                raise problem_at("items", f"'{name}_text' is needed for the 'other' of '{name}'. Rename it.")
            items[name] = {**_with_other(item), "other": False}
            items[f"{name}_text"] = follow_up(name, item["type"], "other", WHICH_OTHER)
    return items


def follow_up(name: str, kind: str, code: str, text: Any) -> dict[str, Any]:
    """A line of text that is asked of those who chose one option of an item."""
    when = {f"{name}_{code}": 1} if kind == "multiple" else {name: code}
    return {"type": "text", "text": text, "lines": 1, "max_length": 500, "required": False, "when": when}


def _is_translations(written: dict[Any, Any]) -> bool:
    return bool(written) and all(len(str(key).split("-")[0]) == 2 for key in written)


def _with_other(item: dict[str, Any]) -> dict[str, Any]:
    item = {**item, **built_in_list(item)} if item["type"] == "list" else item
    options = item.get("options")
    options = dict(enumerate(options, start=1)) if isinstance(options, list) else options
    return {**item, "options": {**options, "other": options.get("other", OTHER)}} if isinstance(options, dict) else item
