import io
import wave
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.http import QueryDict
from django.utils.translation import gettext as _

from common.home import write_whole
from studies.flow.visit import Again, Done, Stay
from studies.protocol.steps import SoundCheck
from studies.steps.base import Page

COUNTS = (2, 3, 4, 5, 6)
RATE = 16_000
SECONDS = 5  # for every count, so that the length gives nothing away


class SoundCheckPage(Page[SoundCheck]):
    @property
    def failures(self) -> int:
        return int(self.visit.participant.scratch.get("failures", 0))

    @property
    def count(self) -> int:
        return COUNTS[self.visit.seed("tones", self.visit.place.position, self.failures) % len(COUNTS)]

    def show(self) -> dict[str, Any]:
        return {"counts": COUNTS, "failures": self.failures, "tries_left": self.step.attempts - self.failures}

    def accept(self, form: QueryDict) -> Done | Stay | Again:
        if form.get("tones", "") not in map(str, COUNTS):
            error = _("Play the sound, then choose how many tones you heard.")
            return Again({**self.show(), "error": error}, [("tones", error)])
        passed, attempts = form["tones"] == str(self.count), self.failures + 1
        if not passed and attempts < self.step.attempts:
            return Stay({"failures": attempts})
        return Done(data={"sound_check_attempts": attempts}, screened_out=not passed)

    def sound(self) -> Path:
        path = Path(settings.EARWITNESS_HOME) / "sounds" / f"tones-{self.count}.wav"
        if not path.exists():
            write_whole(path, _tones(self.count))
        return path


def _tones(count: int) -> bytes:
    """Soft chimes, about as loud as the leveled clips."""
    time = np.arange(int(0.6 * RATE)) / RATE
    chime = np.sin(2 * np.pi * 660 * time) * np.minimum(time / 0.01, 1) * (1 - time / 0.6) ** 2
    samples = np.zeros(SECONDS * RATE)
    for number in range(count):
        start = int((0.5 + 0.72 * number) * RATE)
        samples[start : start + len(chime)] = 0.3 * chime
    out = io.BytesIO()
    with wave.open(out, "wb") as file:
        file.setparams((1, 2, RATE, len(samples), "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return out.getvalue()
