"""The registry of item types. Pages, export, bots and the study file's schema read it."""

from questionnaires.items.base import Item
from questionnaires.items.choice import Choice, Multiple
from questionnaires.items.grid import Grid
from questionnaires.items.likert import Attention, Differential, Likert
from questionnaires.items.number import Number, Slider
from questionnaires.items.ranking import Ranking
from questionnaires.items.searchable import Searchable
from questionnaires.items.text import FreeText

ITEM_TYPES: dict[str, type[Item]] = {
    "likert": Likert,
    "differential": Differential,
    "choice": Choice,
    "multiple": Multiple,
    "list": Searchable,
    "number": Number,
    "slider": Slider,
    "text": FreeText,
    "ranking": Ranking,
    "grid": Grid,
    "attention": Attention,
}
