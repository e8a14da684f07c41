from typing import Any

from django.http import QueryDict

from questionnaires import forms
from studies.flow.visit import Again, Done, answers_to, errors_of
from studies.protocol.steps import Questionnaire
from studies.steps.base import Page


class QuestionnairePage(Page[Questionnaire]):
    def questions(self) -> list[forms.Question]:
        return self.visit.questions(self.step.asks, order=self.step.order)

    def show(self) -> dict[str, Any]:
        return {"questions": self.questions()}

    def accept(self, form: QueryDict) -> Done | Again:
        asked = self.questions()
        forms.read(asked, form)
        if errors := errors_of(asked):
            return Again({"questions": asked}, errors)
        return Done(answers_to(asked))
