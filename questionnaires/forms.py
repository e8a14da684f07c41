"""Items as a page asks them, and reading what the page sends."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from questionnaires.instruments import Instrument
from questionnaires.items.base import Invalid, Item
from questionnaires.ordering import Order, arrange
from questionnaires.rules import Rule

WAYS_OUT = {"not_applicable": gettext_lazy("Not applicable"), "prefer_not_to_say": gettext_lazy("Prefer not to say")}


@dataclass
class Question:
    """An item on a page. After `read`, it holds what was sent and what is wrong with it."""

    name: str
    item: Item
    key: str = ""
    """Its name in the form. It is a number, since the item's name could give the hypothesis away.
    A question that is ruled out before the page is shown has none."""
    intros: list[str] = field(default_factory=list)
    known: Mapping[str, Any] = field(default_factory=dict)
    """Earlier answers and the condition, for its rule."""
    needs: dict[str, "Question"] = field(default_factory=dict)
    """The questions on this page that its rule looks at, by column."""
    given: list[str] = field(default_factory=list)
    way_out: str = ""
    value: Any = None
    status: str = "skipped"
    error: str = ""

    @property
    def ways_out(self) -> list[tuple[str, Any]]:
        return [(status, label) for status, label in WAYS_OUT.items() if getattr(self.item, status)]

    @property
    def way_out_key(self) -> str:
        return self.key if self.item.radios else f"{self.key}-or"

    def applies(self) -> bool:
        """Whether its rule holds, given the answers that have been read so far."""
        values = dict(self.known)
        for column, other in self.needs.items():
            values[column] = (
                other.item.cells(other.name, other.value).get(column) if other.status == "answered" else None
            )
        return self.item.when is None or self.item.when.holds(values)


def questions(
    instruments: Iterable[Instrument],
    prefix: str = "",
    known: Mapping[str, Any] | None = None,
    order: Order = "fixed",
    seed: int = 0,
) -> list[Question]:
    """In the order shown, followed by those that `known` rules out."""
    instruments = list(instruments)
    asked = {name: Question(name, item, known=known or {}) for each in instruments for name, item in each.items.items()}
    ruled_out = _apply_rules(list(asked.values()))
    needs = {name: {other.name for other in question.needs.values()} for name, question in asked.items()}
    shown = [asked[name] for name in arrange(instruments, order, seed, needs) if name not in ruled_out]
    for number, question in enumerate(shown, start=1):
        question.key = f"{prefix}q{number}"
    for instrument in instruments:
        own = [question for question in shown if question.name in instrument.items] if instrument.intro else []
        if own:
            (shown if order == "interleaved" else own)[0].intros.append(str(instrument.intro))
    return shown + [asked[name] for name in ruled_out]


def has_rules(instruments: Iterable[Instrument]) -> bool:
    return any(item.when for instrument in instruments for item in instrument.items.values())


def _apply_rules(asked: list[Question]) -> list[str]:
    """Link each question to those that it needs, and return the names of those that cannot apply."""
    ruled_out: list[str] = []
    above: dict[str, Question] = {}
    for question in asked if any(question.item.when for question in asked) else ():
        if rule := question.item.when:
            question.needs = {name: above[name] for name, _test in rule.tests() if name in above}
            if not _may_hold(rule, question):
                ruled_out.append(question.name)
            if question.name in ruled_out or not question.applies():
                question.status = "not_shown"
        if question.name not in ruled_out:
            above |= {column.name: question for column in question.item.columns(question.name)}
    return ruled_out


def _may_hold(rule: Rule, question: Question) -> bool:
    verdict = rule.verdict(lambda name, test: None if name in question.needs else test.holds(question.known.get(name)))
    return verdict is not False


def read(asked: Iterable[Question], form: MultiValueDict[str, Any], optional: bool = False) -> None:
    sent: dict[str, list[str]] = {}
    for name, values in form.lists():  # 'q3.2' is a part of 'q3'
        cleaned = (str(value).replace("\0", "").strip() for value in values)
        sent.setdefault(name.partition(".")[0], []).extend(filter(None, cleaned))
    for question in asked:
        if not question.key:
            continue
        offered = dict(question.ways_out)
        ways_out = [value for value in sent.get(question.way_out_key, ()) if value in offered]
        question.given = [
            value for value in sent.get(question.key, ()) if not (question.item.radios and value in offered)
        ]
        question.way_out = ways_out[0] if ways_out else ""
        if question.needs and not question.applies():
            question.status = "not_shown"
            continue
        question.status = "skipped"
        try:
            if ways_out and len(ways_out) + len(question.given) > 1:
                raise Invalid("Choose “{option}” or other answers, not both.", option=offered[question.way_out])
            if ways_out:
                question.status = question.way_out
            elif question.given:
                question.value, question.status = question.item.read(question.given), "answered"
            elif question.needs and f"{question.key}-shown" not in sent:
                raise Invalid("Your answers have added this question.")
            elif question.item.required and not optional:
                raise Invalid("Answer this question.")
        except Invalid as invalid:
            question.error = _(invalid.message).format(**invalid.values)
