"""Instruments from a table with a row for each item. Only the column `text` is needed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from common.codebook import Component
from common.errors import InputError, suggest
from common.tables import MissingColumns, Table, open_table
from questionnaires.importers import answers
from questionnaires.importers.item_row import SWITCHES, Row, item_from
from questionnaires.importers.result import Imported, Written, as_name, fault_in, unused
from questionnaires.instruments import MAX_ITEMS

MAX_ROWS = 2000
DEFAULT_SCALE = "agreement5"
HELP_SHEET = "How to fill it in"
COLUMNS: dict[str, tuple[str, ...]] = {
    "text": ("wording", "item_text", "question_text", "item_wording", "statement", "question", "item", "items"),
    "name": ("item_name", "item_id", "id", "variable", "code", "item_number", "number", "no", "nr", "item", "question"),
    "instrument": ("questionnaire",),
    "construct": ("subscale", "factor", "dimension", "trait"),
    "answers": ("options", "choices", "response_options", "responses", "response_scale", "labels", "scale"),
    "reverse": ("reversed", "reverse_coded", "reverse_scored", "reverse_keyed", "is_reversed", "r"),
    "keying": ("key", "keyed", "direction"),
    "type": ("item_type", "question_type"),
    "intro": ("instructions", "instruction"),
    "lead": ("stem",),
    "score": ("scoring",),
    "min": ("minimum",),
    "max": ("maximum",),
    **dict.fromkeys(("component", "hint", "correct", *SWITCHES), ()),
}
SCORED = ("likert", "differential", "slider", "number")


@dataclass
class _Draft:
    """An instrument as its rows come in."""

    name: str
    settings: Written = field(default_factory=dict)
    items: dict[str, Written] = field(default_factory=dict)
    constructs: dict[str, Written] = field(default_factory=dict)
    scale: answers.Answers = ""
    """That of the Likert item above."""


def read(path: Path) -> Imported:
    try:
        table = open_table(path, COLUMNS, ["text"])
    except MissingColumns as error:
        raise InputError(f"{error} Above the items' wording, write the heading 'text'.") from error
    imported = Imported()
    drafts: dict[str, _Draft] = {}
    lines: dict[str, int] = {}
    title = path.stem
    for line, row in _rows(table, imported):
        title = row.get("instrument", title)
        if (key := title.casefold()) not in drafts:
            drafts[key] = _Draft(unused(as_name(title, "instrument"), {each.name for each in drafts.values()}))
        try:
            name = _add(drafts[key], row, lines, imported)
        except InputError as error:
            raise InputError(f"{table.name}, line {line}: {str(error).rstrip('.')}.".replace("?.", "?")) from error
        lines[name] = line
    if not drafts:
        raise InputError(f"{table.name} has no items below its header.")
    imported.instruments = {draft.name: _finish(draft, imported) for draft in drafts.values()}
    for sheet in _further_sheets(path):
        imported.leave_out(f"sheet {sheet}", "Only the first sheet is read.")
    return imported


def _rows(table: Table, imported: Imported) -> Iterator[tuple[int, Row]]:
    known = set(table.fields.values())
    for number, (line, cells) in enumerate(table.rows()):
        if number >= MAX_ROWS:
            raise InputError(f"{table.name} passes the limit of {MAX_ROWS:,} rows.")
        if any(cells[len(table.header) :]):
            raise InputError(f"{table.name}, line {line} has more cells than the header. Put its text in quotes.")
        for place, heading in enumerate(table.header):
            if cells[place] and place not in known:
                imported.leave_out(f"column {heading or place + 1}", f"It is not read. {suggest(heading, COLUMNS)}")
        row = {name: cells[place].replace("\r\n", "\n") for name, place in table.fields.items() if cells[place]}
        if "text" in row:
            yield line, row
        elif "instrument" in row:
            raise InputError(f"{table.name}, line {line} names an instrument but has no text. Name it beside an item.")
        else:
            imported.leave_out(f"line {line}", f"It has no text: {', '.join(filter(None, cells))[:200]}")


def _add(draft: _Draft, row: Row, lines: dict[str, int], imported: Imported) -> str:
    """Add the row to its instrument, and return the item's name."""
    if len(draft.items) == MAX_ITEMS:
        raise InputError(f"An instrument has at most {MAX_ITEMS} items. Split it with a column 'instrument'.")
    item = item_from(row, draft.scale or DEFAULT_SCALE)
    if "scale" in item:
        if not (draft.scale or row.keys() & {"answers", "min"}):
            imported.notes.append(f"No answers are given for {draft.name}, so it has the scale {DEFAULT_SCALE}.")
        draft.scale = item["scale"]
    _agree(draft.settings, "intro", row.get("intro"))
    if (component := row.get("component", "").upper()) and component not in get_args(Component):
        raise InputError(f"There is no component '{row['component']}'. {suggest('', get_args(Component))}")
    _agree(draft.settings, "component", component)
    name = as_name(row["name"], draft.name) if "name" in row else f"{draft.name}_{len(draft.items) + 1}"
    if name in lines:
        raise InputError(f"The name '{name}' is taken by line {lines[name]}. Give each item its own.")
    if fault := fault_in({name: item}):
        raise InputError(fault)
    draft.items[name] = item
    if "construct" in row or "score" in row:
        _join_construct(draft, row, name)
    return name


def _join_construct(draft: _Draft, row: Row, name: str) -> None:
    if (kind := draft.items[name].get("type", "likert")) not in SCORED:
        raise InputError(f"An item of type '{kind}' gives no number for a score. Clear its construct.")
    title = row.get("construct", draft.name)
    construct = draft.constructs.setdefault(" ".join(title.casefold().split()), {"definition": title, "items": []})
    construct["items"].append(name)
    if (score := row.get("score", "").casefold()) not in ("", "mean", "sum"):
        raise InputError(f"A score is a 'mean' or a 'sum', not '{row['score']}'.")
    _agree(construct, "score", score)


def _agree(settings: Written, key: str, value: str | None) -> None:
    """A setting of several rows may stand in any of them."""
    if value and settings.setdefault(key, value) != value:
        raise InputError(f"A row above gives another {key} ('{settings[key][:60]}'). Keep one, or split the items.")


def _finish(draft: _Draft, imported: Imported) -> Written:
    written = dict(sorted(draft.settings.items()))
    scales = [item["scale"] for item in draft.items.values() if "scale" in item]
    if scales:
        commonest = Counter(map(repr, scales)).most_common(1)[0][0]
        written["scale"] = next(scale for scale in scales if repr(scale) == commonest)
    likert = [name for name, item in draft.items.items() if item.get("type", "likert") in ("likert", "differential")]
    written["items"] = {name: _shortened(item, written.get("scale")) for name, item in draft.items.items()}
    if draft.constructs:
        written["constructs"] = _constructs(draft, likert, imported)
    elif len({repr(draft.items[name].get("scale", draft.items[name].get("points"))) for name in likert}) > 1:
        written["constructs"] = {}
        imported.notes.append(f"{draft.name} has several scales, so it gets no score. Add a column 'construct'.")
    return written


def _shortened(item: Written, scale: object) -> Written | str:
    own = {key: value for key, value in item.items() if (key, repr(value)) != ("scale", repr(scale))}
    return own["text"] if own.keys() == {"text"} else own


def _constructs(draft: _Draft, likert: list[str], imported: Imported) -> Written:
    members = [name for construct in draft.constructs.values() for name in construct["items"]]
    if loose := [name for name in likert if name not in members]:
        if len(members) == len(draft.constructs):
            raise InputError(
                f"In {draft.name}, each construct is named beside one item only, and {loose[0]} has none. "
                "Fill in the construct (and any score) on every row that belongs to it."
            )
        imported.notes.append(f"In no construct, and so in no score: {', '.join(loose)}.")
    named: Written = {}
    for construct in draft.constructs.values():
        named[unused(as_name(construct["definition"], "construct"), {*named, *draft.items})] = construct
    return named


def _further_sheets(path: Path) -> list[str]:
    if path.suffix.lower() != ".xlsx":
        return []
    from openpyxl import load_workbook

    with path.open("rb") as file:
        sheets = load_workbook(file, read_only=True).worksheets[1:]
        return [each.title for each in sheets if each.title != HELP_SHEET and any(map(any, each.values))]
