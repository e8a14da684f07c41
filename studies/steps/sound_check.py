from pathlib import Path
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from studies.flow.visit import Again, Done, Stay
from studies.protocol.steps import SoundCheck
from studies.steps import sounds
from studies.steps.base import Page

COUNTS = (2, 3, 4, 5, 6)


class SoundCheckPage(Page[SoundCheck]):
    @property
    def failures(self) -> int:
        return int(self.visit.participant.scratch.get("failures", 0))

    @property
    def count(self) -> int:
        return COUNTS[self.visit.seed("tones", self.visit.place.position, self.failures) % len(COUNTS)]

    def show(self) -> dict[str, Any]:
        return {
            "field": "tones",
            "options": COUNTS,
            "failures": self.failures,
            "tries_left": self.step.attempts - self.failures,
        }

    def accept(self, form: QueryDict) -> Done | Stay | Again:
        if form.get("tones", "") not in map(str, COUNTS):
            error = _("Play the sound, then choose how many tones you heard.")
            return Again({**self.show(), "error": error}, [("tones", error)])
        passed, attempts = form["tones"] == str(self.count), self.failures + 1
        if not passed and attempts < self.step.attempts:
            return Stay({"failures": attempts})
        return Done(data={"sound_check_attempts": attempts}, screened_out=not passed)

    def sound(self) -> Path:
        return sounds.tones_file(self.count)
