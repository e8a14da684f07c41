"""What a bot does on each type of page. Each action returns the form to send, and lets its time pass."""

import re
from collections.abc import Callable
from typing import Any

from studies.export.track_ratings import rated_tracks
from studies.protocol.steps.compare import is_comparative
from studies.simulation.bot import Bot, Form
from studies.steps.base import Page
from studies.steps.compare import ComparePage
from studies.steps.continue_playlist import ContinuePlaylistPage
from studies.steps.headphone_check import HeadphoneCheckPage
from studies.steps.listing import ListedTrack
from studies.steps.pick_tracks import PickTracksPage
from studies.steps.playlist import PlaylistPage, RatedListPage
from studies.steps.questionnaire import QuestionnairePage
from studies.steps.rate_tracks import RateTracksPage
from studies.steps.sound_check import SoundCheckPage
from studies.steps.text import TextPage
from studies.steps.wait import WaitPage

CONTROL_USE = 0.6  # the chance of using one more control
REFRESH_USE = 0.1
TIES = 0.1


def read(bot: Bot, page: TextPage) -> Form:
    bot.spend(15, 40)
    return {
        question.key: f"o{own.correct}" for question, own in zip(page.questions(), page.step.questions, strict=True)
    }


def check_sound(bot: Bot, page: SoundCheckPage) -> Form:
    bot.spend(8, 20)
    return {"tones": page.count}


def check_headphones(bot: Bot, page: HeadphoneCheckPage) -> Form:
    bot.spend(6, 12)
    return {"noise": page.target}


def fill_in(bot: Bot, page: QuestionnairePage) -> Form:
    return bot.answers(page.visit, page.questions())


def pick_tracks(bot: Bot, page: PickTracksPage) -> Form:
    offered: dict[str, None] = {}
    html = bot.browser.html
    while True:
        offered.update(dict.fromkeys(re.findall(r'name="track" value="(\d+)"', html)))
        if len(offered) >= page.step.count:
            break
        html = bot.browser.request("GET", f"{page.visit.base_url}tracks", params={"more": len(offered)}).text
    bot.spend(8 * page.step.count, 20 * page.step.count)
    return {"track": bot.rng.sample(list(offered), page.step.count)}


def decline_upload(bot: Bot, page: Page[Any]) -> Form:
    bot.spend(5, 15)
    return {"skip": "1"}


def rate_tracks(bot: Bot, page: RateTracksPage) -> Form:
    bot.hear(page.visit, page.tracks)
    return _ratings(bot, page, page.tracks)


def listen(bot: Bot, page: PlaylistPage) -> Form:
    if (buttons := page.panel.usable()) and bot.rng.random() < CONTROL_USE:
        bot.spend(5, 15)
        return {"do": bot.rng.choice(buttons)}
    form = _hear_and_rate(bot, page)
    if page.step.choose_favorite:
        form["favorite"] = bot.rng.choice(page.tracks).entry.row
    return form


def continue_playlist(bot: Bot, page: ContinuePlaylistPage) -> Form:
    if page.built:
        return _hear_and_rate(bot, page)
    bot.spend(5, 15)
    return {"do": "refresh" if bot.rng.random() < REFRESH_USE else f"add-{bot.rng.randrange(len(page.tracks))}"}


def compare(bot: Bot, page: ComparePage) -> Form:
    """It judges the levels, and then says so in terms of the sides that it sees. Its choices are random."""
    for _name, tracks, required in page.sides:
        bot.hear(page.visit, tracks[: bot.rng.randint(max(required, 1), len(tracks))])
    bot.metrics = page.differences
    form = bot.answers(page.visit, page.graded)
    for question in page.graded:
        if question.key and is_comparative(question.item):
            form[question.key] = page.by_level(question, question.item.read(form[question.key]))
    for question in page.choices:
        bot.spend(2, 7)
        *lists, tie = (sent for sent, _label in question.item.choices)
        form[question.key] = tie if bot.rng.random() < TIES else bot.rng.choice(lists)
    return form


def come_back(bot: Bot, page: WaitPage) -> Form:
    bot.spend(3600 * page.step.hours + 1, 3600 * (page.step.hours + page.step.window_hours / 2) + 1)
    bot.browser.open(bot.browser.address)
    return {}


def _hear_and_rate(bot: Bot, page: RatedListPage[Any]) -> Form:
    visit, stored = page.visit, page.stored
    count = bot.rng.randint(max(page.required, 1), len(page.tracks)) if visit.plan.index.has_audio else None
    heard = page.tracks[:count]
    bot.hear(visit, heard)
    form = _ratings(bot, page, heard)
    given = {
        track.entry.track_id: {each.name: each.item.read(form[each.key]) for each in track.questions if each.key}
        for track in heard
    }
    rated = rated_tracks(visit.protocol, visit.plan.index, stored.profile, stored.track_ids, given)
    bot.metrics = {**stored.metrics, **rated.cells}
    return form


def _ratings(bot: Bot, page: Page[Any], tracks: list[ListedTrack]) -> Form:
    return {
        key: value
        for track in tracks
        for key, value in bot.answers(page.visit, track.questions, track.entry.row).items()
    }


ACTIONS: dict[str, Callable[[Bot, Any], Form]] = {
    "text": read,
    "sound_check": check_sound,
    "headphone_check": check_headphones,
    "questionnaire": fill_in,
    "pick_tracks": pick_tracks,
    "rate_tracks": rate_tracks,
    "upload_history": decline_upload,
    "playlist": listen,
    "compare": compare,
    "continue_playlist": continue_playlist,
    "wait": come_back,
}
