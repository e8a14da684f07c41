from collections.abc import Iterable, Sequence
from typing import Any

from django.http import QueryDict

from questionnaires import forms
from questionnaires.instruments import Instrument
from studies.flow.visit import Again, Done, Stay, errors_of
from studies.protocol.steps import Instructions
from studies.steps.base import Page


def choice_questions(wordings: Iterable[tuple[str, Sequence[str]]]) -> list[forms.Question]:
    """Questions that a step asks by itself, from the text and the options of each. Options are coded from 1."""
    items = {f"own{n}": {"text": text, "options": list(options)} for n, (text, options) in enumerate(wordings)}
    return (
        forms.questions([Instrument.model_validate({"component": "INT", "items": items})], prefix="c") if items else []
    )


class TextPage(Page[Instructions]):
    @property
    def failures(self) -> int:
        return int(self.visit.participant.scratch.get("failures", 0))

    def questions(self) -> list[forms.Question]:
        return choice_questions((each.text, each.options) for each in self.step.questions)

    def show(self) -> dict[str, Any]:
        return {"questions": self.questions(), "tries_left": self.failures and self.step.attempts - self.failures}

    def accept(self, form: QueryDict) -> Done | Stay | Again:
        if not (asked := self.questions()):
            return Done()
        forms.read(asked, form)
        if errors := errors_of(asked):
            return Again({**self.show(), "questions": asked}, errors)
        passed = [int(question.value) for question in asked] == [each.correct for each in self.step.questions]
        attempts = self.failures + 1
        if not passed and attempts < self.step.attempts:
            return Stay({"failures": attempts})
        data = {f"{self.step.name}_passed": int(passed), f"{self.step.name}_attempts": attempts}
        return Done(data=data, screened_out=self.step.screen_out and not passed)
