"""How long a study takes, from rules of thumb. A pilot gives the real figure."""

from statistics import fmean

from studies.protocol import design
from studies.protocol.schema import Levels, Protocol
from studies.protocol.steps import Step
from studies.protocol.timeline import timeline

PAGE, WORD, QUESTION = 5, 0.3, 5  # seconds
TRACK = 15  # to choose one, or to listen to one when no longer time is required
TASKS = {"sound_check": 20, "headphone_check": 60, "upload_history": 30}


def minutes(protocol: Protocol) -> float:
    """Over all visits, averaged over the conditions. A step that depends on answers counts in full."""
    steps, conditions = [place.step for place in timeline(protocol)], design.combinations(protocol)
    return round(fmean(sum(_seconds(protocol, step, levels) for step in steps) for levels in conditions) / 60, 1)


def _seconds(protocol: Protocol, step: Step, levels: Levels) -> float:
    if step.when and all(name in levels for name, _ in step.when.tests()) and not step.when.holds(levels):
        return 0
    once, per_track = (
        sum(len(protocol.instruments[name].items) for name in names) for names in (step.asks, step.asks_per_track)
    )
    once += len(getattr(step, "questions", ())) + len(getattr(step, "choose", ()))
    seconds = PAGE + WORD * len((step.text or "").split()) + QUESTION * once + TASKS.get(step.type, 0)
    chosen = getattr(step, "count", 0)
    if not step.shows_list:
        return seconds + chosen * (TRACK + QUESTION * per_track)
    # People hear about halfway between the tracks that they must and all of them.
    listen, sides = getattr(step, "listen", None), design.list_levels(protocol, levels)
    required, each = (listen.tracks, max(listen.seconds, TRACK)) if listen else (0, TRACK)
    heard = sum((required + (chosen or protocol.settings_for(side).length)) / 2 for side in sides)
    return seconds + chosen * TRACK + heard * (each + QUESTION * per_track)
