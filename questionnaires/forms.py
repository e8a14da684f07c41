"""Items as a page asks them, and reading what the page sends."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _

from questionnaires.instruments import Instrument
from questionnaires.items.base import Invalid, Item


@dataclass
class Question:
    """An item on a page. After `read`, it holds what was sent and what is wrong with it."""

    name: str
    item: Item
    key: str
    """Its name in the form. It is a number, since the item's name could give the hypothesis away."""
    intro: str | None = None
    given: list[str] = field(default_factory=list)
    value: Any = None
    status: str = "skipped"
    error: str = ""


def questions(instruments: Iterable[Instrument], prefix: str = "") -> list[Question]:
    asked: list[Question] = []
    for instrument in instruments:
        for place, (name, item) in enumerate(instrument.items.items()):
            asked.append(Question(name, item, f"{prefix}q{len(asked) + 1}", None if place else instrument.intro))
    return asked


def read(asked: Iterable[Question], form: MultiValueDict[str, Any], optional: bool = False) -> None:
    for question in asked:
        cleaned = (str(value).replace("\0", "").strip() for value in form.getlist(question.key))
        question.given = list(filter(None, cleaned))
        try:
            if question.given:
                question.value, question.status = question.item.read(question.given), "answered"
            elif question.item.required and not optional:
                raise Invalid("Answer this question.")
        except Invalid as invalid:
            question.error = _(invalid.message).format(**invalid.values)
