"""Editing the YAML in a row's `source`, in a form or as text. Nobody overwrites a colleague unawares."""

import difflib
import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest
from pydantic import BaseModel

from common.documents import DocumentError, dump_yaml, load_yaml
from common.errors import InputError
from common.forms.form import Hints, SchemaForm, no_hints
from common.forms.merging import with_values

Check = Callable[[str], Mapping[str, Any]]
"""Raises `InputError` if a source cannot be saved, and otherwise returns other fields to store with it."""
Difference = list[tuple[str, str]]
"""Lines, each marked 'added', 'removed', 'same' or 'gap'."""


@dataclass
class Edit:
    """The context of the template `admin/forms/editor.html`."""

    base: str
    """A fingerprint of what was saved when the page was first opened."""
    form: SchemaForm | None = None
    text: str = ""
    saved: bool = False
    refused: bool = False
    errors: list[tuple[str, str]] = field(default_factory=list)
    conflict: Difference = field(default_factory=list)


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def difference(old: str, new: str) -> Difference:
    lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=2))[3:]
    marks = {"+": "added", "-": "removed", " ": "same"}
    return [(marks[line[0]], line) if line[0] in marks else ("gap", "…") for line in lines]


def edit_in_form(
    request: HttpRequest,
    row: Any,
    model: type[BaseModel],
    check: Check,
    keys: Sequence[str] | None = None,
    hints: Hints = no_hints,
    languages: Sequence[str] = (),
) -> Edit:
    """Only a change to the same `keys` is a conflict, so colleagues can work on different parts at once."""
    document, keys = load_yaml(row.source), keys or list(model.model_fields)
    current = fingerprint(json.dumps([document.get(key) for key in keys], default=str))
    form = SchemaForm(model, document, request.POST, keys, hints, languages)
    edit = Edit(request.POST.get("base", current), form)
    if form.is_finished:
        try:
            _save(edit, row, dump_yaml(with_values(document, form.value(), keys)), current, check)
        except DocumentError as error:
            form.show(error.problems)
            edit.refused, edit.errors = True, form.errors
        except InputError as error:
            edit.refused, edit.errors = True, [("v", str(error))]
    return edit


def edit_as_text(request: HttpRequest, row: Any, check: Check) -> Edit:
    current = fingerprint(row.source)
    edit = Edit(request.POST.get("base", current), text=request.POST.get("source", row.source).replace("\r\n", "\n"))
    if "source" in request.POST:
        try:
            _save(edit, row, edit.text, current, check)
        except InputError as error:
            edit.refused, edit.errors = True, [("v", line) for line in str(error).splitlines()]
    return edit


def _save(edit: Edit, row: Any, source: str, current: str, check: Check) -> None:
    fields = {"source": source, **check(source)}
    if edit.base != current and (conflict := difference(row.source, source)):
        edit.base, edit.conflict, edit.refused = current, conflict, True  # to save again is to decide
    elif type(row).objects.filter(pk=row.pk, source=row.source).update(**fields):
        edit.saved = True
        row.refresh_from_db()
    else:
        raise InputError("A colleague saved at the same moment. Save again.")
