"""What a bot does on each type of page. Each action returns the form to send, and lets its time pass."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from questionnaires.forms import Question
from studies.export.track_ratings import rated_tracks
from studies.simulation.browser import Browser
from studies.simulation.respondent import Respondent
from studies.steps.pick_tracks import PickTracksPage
from studies.steps.playlist import PlaylistPage
from studies.steps.questionnaire import QuestionnairePage
from studies.steps.sound_check import SoundCheckPage
from studies.steps.wait import WaitPage

Form = dict[str, Any]


@dataclass
class Bot:
    browser: Browser
    respondent: Respondent
    rng: Random
    metrics: dict[str, Any] = field(default_factory=dict)
    """Those of the list that it heard last."""

    def answers(self, page: Any, asked: list[Question], occasion: object) -> Form:
        visit = page.visit
        latents = self.respondent.latents(visit.place.trial, {**visit.levels, **self.metrics})
        self.browser.clock += sum(self.rng.uniform(2, 7) for _ in asked)
        return {each.key: self.respondent.answer(each.name, each.item, latents, occasion) for each in asked}


def check_sound(bot: Bot, page: SoundCheckPage) -> Form:
    bot.browser.clock += bot.rng.uniform(8, 20)
    return {"tones": page.count}


def fill_in(bot: Bot, page: QuestionnairePage) -> Form:
    return bot.answers(page, page.questions(), page.visit.place.position)


def pick_tracks(bot: Bot, page: PickTracksPage) -> Form:
    offered: dict[str, None] = {}
    html = bot.browser.html
    while True:
        offered.update(dict.fromkeys(re.findall(r'name="track" value="(\d+)"', html)))
        if len(offered) >= page.step.count:
            break
        html = bot.browser.request("GET", f"{page.visit.base_url}tracks", params={"more": len(offered)}).text
    bot.browser.clock += page.step.count * bot.rng.uniform(8, 20)
    return {"track": bot.rng.sample(list(offered), page.step.count)}


def listen(bot: Bot, page: PlaylistPage) -> Form:
    visit, form = page.visit, {"events": "[]"}
    if page.stored.error:
        return form
    events: list[dict[str, Any]] = []

    def log(kind: str, **fields: Any) -> None:
        where = {"page_load": f"bot{visit.participant.turn}", "position": visit.place.position}
        events.append({**where, "number": len(events) + 1, "type": kind, "client_time": bot.browser.clock, **fields})

    log("page_shown")
    count = bot.rng.randint(max(page.required, 1), len(page.tracks)) if visit.plan.index.has_audio else None
    given: dict[str, dict[str, Any]] = {}
    for track in page.tracks[:count]:
        entry = track.entry
        if entry.clip:
            address = f"{visit.base_url}audio/{entry.row}/{entry.clip}"
            bot.browser.request("GET", address, headers={"Range": "bytes=0-1023"})
            log("play", row=entry.row, media_time=0)
            seconds = round(min(track.needed + 0.5 + bot.rng.expovariate(1 / 8), entry.seconds), 3)
            bot.browser.clock += seconds
            log(
                "end" if seconds == entry.seconds else "skip",
                row=entry.row,
                media_time=seconds,
                played=seconds,
            )
        answers = bot.answers(page, track.questions, (visit.place.position, entry.row))
        given[entry.track_id] = {each.name: each.item.read(answers[each.key]) for each in track.questions}
        form.update(answers)
    bot.browser.clock += 2
    bot.browser.request(
        "POST", f"{visit.base_url}events", json={"participant": visit.participant.code, "events": events}
    )
    rated = rated_tracks(visit.protocol, visit.plan.index, page.stored.profile, page.stored.track_ids, given)
    bot.metrics = {**page.stored.metrics, **rated.cells}
    return form


def come_back(bot: Bot, page: WaitPage) -> Form:
    bot.browser.clock += 3600 * (page.step.hours + bot.rng.uniform(0, page.step.window_hours / 2)) + 1
    return {}


ACTIONS: dict[str, Callable[[Bot, Any], Form]] = {
    "sound_check": check_sound,
    "questionnaire": fill_in,
    "pick_tracks": pick_tracks,
    "playlist": listen,
    "wait": come_back,
}
