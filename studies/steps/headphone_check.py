from pathlib import Path
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from studies.flow.visit import Again, Done, Stay
from studies.protocol.steps import HeadphoneCheck
from studies.steps import sounds
from studies.steps.base import Page

ROUNDS = 6
NOISES = ("1", "2", "3")
VARIANTS = 12  # of the noise, so that no sound comes twice in two attempts


class HeadphoneCheckPage(Page[HeadphoneCheck]):
    @property
    def results(self) -> list[bool]:
        """Whether each round so far was answered correctly, over all attempts."""
        return list(self.visit.participant.scratch.get("results", []))

    @property
    def target(self) -> int:
        return self.visit.seed("huggins", self.visit.place.position, len(self.results)) % 3 + 1

    def show(self) -> dict[str, Any]:
        attempt, done = divmod(len(self.results), ROUNDS)
        return {"field": "noise", "options": NOISES, "round": done + 1, "rounds": ROUNDS, "again": attempt and not done}

    def accept(self, form: QueryDict) -> Done | Stay | Again:
        if form.get("noise") not in NOISES:
            error = _("Play the sound, then choose one of the three noises.")
            return Again({**self.show(), "error": error}, [("noise", error)])
        results = [*self.results, form["noise"] == str(self.target)]
        attempts, under_way = divmod(len(results), ROUNDS)
        score = sum(results[-ROUNDS:])
        if under_way or (score < ROUNDS and attempts < self.step.attempts):
            return Stay({"results": results})
        data = {"headphone_score": score, "headphone_passed": int(score == ROUNDS), "headphone_attempts": attempts}
        return Done(data=data, screened_out=self.step.screen_out and score < ROUNDS)

    def sound(self) -> Path:
        return sounds.huggins_file(self.target, (self.visit.seed("noise") + len(self.results)) % VARIANTS)
