from typing import Any

from django.http import QueryDict

from studies.flow import outcomes
from studies.flow.visit import Again, Done
from studies.models import Cohort
from studies.protocol.steps.wait import Wait
from studies.steps.base import Page


class WaitPage(Page[Wait]):
    """It ends one visit until the window opens, and from then on begins the next."""

    @property
    def due(self) -> bool:
        due_from = self.visit.participant.due_from
        return due_from is None or self.visit.now >= due_from

    @property
    def may_go_on(self) -> bool:
        return self.due or self.visit.participant.cohort == Cohort.PILOT

    def show(self) -> dict[str, Any]:
        return {"due": self.due, "may_go_on": self.may_go_on, "receipt": outcomes.last_receipt(self.visit)}

    def accept(self, form: QueryDict) -> Done | Again:
        return Done(profile=outcomes.local_time(self.visit.now, form)) if self.may_go_on else Again(self.show())
