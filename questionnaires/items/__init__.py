"""The registry of item types. Pages, export, bots and the study file's schema read it."""

from questionnaires.items.base import Item
from questionnaires.items.choice import Choice
from questionnaires.items.likert import Likert
from questionnaires.items.number import Number
from questionnaires.items.text import FreeText

ITEM_TYPES: dict[str, type[Item]] = {
    "likert": Likert,
    "choice": Choice,
    "number": Number,
    "text": FreeText,
}
