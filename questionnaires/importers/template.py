"""The workbook that researchers fill in with their items."""

import io
from typing import get_args

from common.codebook import Component
from questionnaires.importers.spreadsheet import HELP_SHEET, MAX_ROWS
from questionnaires.items import ITEM_TYPES
from questionnaires.scales import built_in_scales

WIDTHS = {"name": 14, "text": 56, "answers": 48, "construct": 16, "reverse": 10, "type": 12, "required": 10}
WIDTHS |= {"component": 12}
EXAMPLES = [
    ("company_1", "Music keeps me company during the day.", "agreement5", "company", "no", "", "", "PC"),
    ("company_2", "I prefer to work in silence.", "", "company", "yes"),
    ("company_3", "I put music on as soon as I get home.", "", "company", "no"),
    ("concerts", "How often do you go to concerts?", "0 = Never | 1 = Sometimes | 2 = Often"),
    ("sources", "Where do you find new music?", "Radio | Friends | Streaming", "", "", "multiple"),
    ("remarks", "Is there anything that you would like to add?", "", "", "", "text", "no"),
]
CHOICES = {"reverse": ["yes", "no"], "required": ["yes", "no"], "type": list(ITEM_TYPES)}
CHOICES |= {"component": list(get_args(Component))}
HELP = {
    "text": "The question or statement. It is the only column that you need. Replace the examples with your items.",
    "name": "The item's column in the exported data. Without one, items are numbered.",
    "answers": "Labels with | between them, each with 'code =' before it if you like; or the ends alone, as in "
    "'1 = Never | 7 = Always'; or a built-in scale ({scales}). "
    "A Likert item without answers has those of the one above.",
    "construct": "Items with the same construct get one score. Without any, all Likert items form one score.",
    "reverse": "yes if agreeing means less of the construct.",
    "type": "likert, unless you choose another.",
    "required": "no if the item may be skipped.",
    "component": "The instrument's place in Knijnenburg's framework. Once is enough.",
    "more columns": "instrument (to have several in one file), intro, lead, hint, score (mean or sum), min, max, "
    "correct, other, not_applicable, prefer_not_to_say.",
}


def workbook() -> bytes:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        # Cells are formatted as text, or Excel would turn 1-7 into a date.
        cell = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        heading = book.add_format({"bold": True, "bg_color": "#e7f2f1", "valign": "top"})
        items, guide = book.add_worksheet("Items"), book.add_worksheet(HELP_SHEET)
        items.freeze_panes(1, 0)
        for column, (name, width) in enumerate(WIDTHS.items()):
            items.set_column(column, column, width, cell)
            items.write(0, column, name, heading)
            if name in CHOICES:
                items.data_validation(1, column, MAX_ROWS, column, {"validate": "list", "source": CHOICES[name]})
        for line, example in enumerate(EXAMPLES, start=1):
            items.write_row(line, 0, example)
        guide.set_column(0, 0, 16, heading)
        guide.set_column(1, 1, 100, cell)
        for line, (name, text) in enumerate(HELP.items()):
            guide.write_row(line, 0, (name, text.format(scales=", ".join(built_in_scales()))))
    return content.getvalue()
