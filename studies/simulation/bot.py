"""One bot: its browser, how it answers, and how it listens."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from questionnaires.forms import Question
from studies.flow.visit import Visit
from studies.simulation.browser import Browser
from studies.simulation.respondent import Respondent
from studies.steps.listing import ListedTrack

Form = dict[str, Any]


@dataclass
class Bot:
    browser: Browser
    respondent: Respondent
    rng: Random
    metrics: dict[str, Any] = field(default_factory=dict)
    """Those of the list that it heard last."""

    def spend(self, least: float, most: float) -> None:
        self.browser.clock += self.rng.uniform(least, most)

    def latents(self, visit: Visit) -> dict[str, float]:
        return self.respondent.latents(visit.place.trial, {**visit.levels, **self.metrics})

    def answers(self, visit: Visit, asked: Iterable[Question], about: object = None) -> Form:
        latents, form = self.latents(visit), Form()
        for question in asked:
            if question.key:
                self.spend(2, 7)
                occasion = visit.place.position if about is None else (visit.place.position, about)
                form[question.key] = self.respondent.answer(question.name, question.item, latents, occasion)
                form |= {f"{question.key}-shown": "1"} if question.needs else {}
        return form

    def hear(self, visit: Visit, tracks: Iterable[ListedTrack]) -> None:
        """Play each track for long enough to count, and report it as a browser would."""
        events: list[dict[str, Any]] = []
        where = {"page_load": f"bot{self.rng.getrandbits(40):x}", "position": visit.place.position}

        def log(kind: str, **fields: Any) -> None:
            events.append(
                {**where, "number": len(events) + 1, "type": kind, "client_time": self.browser.clock, **fields}
            )

        for track in tracks:
            if (entry := track.entry).clip:
                address = f"{visit.base_url}audio/{entry.row}/{entry.clip}"
                self.browser.request("GET", address, headers={"Range": "bytes=0-1023"})
                log("play", row=entry.row, media_time=0)
                seconds = round(min(track.needed + 0.5 + self.rng.expovariate(1 / 8), entry.seconds), 3)
                self.browser.clock += seconds
                log("end" if seconds == entry.seconds else "skip", row=entry.row, media_time=seconds, played=seconds)
        self.browser.clock += 2
        body = {"participant": visit.participant.code, "events": events}
        self.browser.request("POST", f"{visit.base_url}events", json=body)
