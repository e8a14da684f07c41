"""What the recommender is told of a participant, and how their answers change it."""

from collections.abc import Iterable
from typing import Any

from questionnaires.forms import Question
from questionnaires.items.likert import Likert
from questionnaires.world import iso_country
from recommender.engine.profile import Profile
from recommender.engine.settings import Settings, needed_values
from studies.flow.visit import Visit


def of(visit: Visit, settings: Settings | None = None) -> Profile:
    """The profile at this step. Of the answers, it holds only those that `settings` use."""
    stored = dict(visit.participant.profile)
    trial, changes = stored.pop("in_trial", (None, {}))
    if trial == visit.place.trial:
        stored |= changes
    if settings:
        wanted = needed_values(settings)
        given = {name: value for name, value in visit.values(visit.place.trial).items() if value is not None}
        stored["values"] = {name: value for name, value in (stored.get("values", {}) | given).items() if name in wanted}
        if isinstance(country := stored["values"].get("country"), str):
            stored["values"]["country"] = iso_country(country)
    if not visit.protocol.repeat_tracks:
        earlier = (
            visit.participant.lists.filter(position__lt=visit.place.position)
            .order_by("pk")
            .only("tracks", "participant")
        )
        stored["exclude"] = _joined(stored.get("exclude", ()), *(each.track_ids for each in earlier))
    return Profile.model_validate(stored)


def kept(visit: Visit, profile: Profile) -> dict[str, Any]:
    """For `Done.profile`. What is given in a trial holds for that trial alone, unless the study learns."""
    changes = profile.model_dump(mode="json", exclude={"values"})
    return {"in_trial": (visit.place.trial, changes)} if visit.place.trial and not visit.protocol.learn else changes


def taught(profile: Profile, track_id: str, questions: Iterable[Question]) -> Profile:
    """The profile after the answers about one track: `liking` is feedback, and `familiarity` makes it known."""
    for question in questions:
        if question.status != "answered":
            continue
        item = question.item
        if question.name == "liking" and isinstance(item, Likert):
            low, high = min(item.scale), max(item.scale)
            profile = with_feedback(profile, track_id, 2 * (item.keyed(question.value) - low) / (high - low) - 1)
        elif question.name == "familiarity" and item.affirms(question.value):
            profile = adding(profile, "known", [track_id])
    return profile


def with_feedback(profile: Profile, track_id: str, liking: float) -> Profile:
    return profile.model_copy(update={"feedback": {**profile.feedback, track_id: liking}})


def adding(profile: Profile, part: str, track_ids: Iterable[str]) -> Profile:
    """The profile with more tracks among its `seeds`, `known` or `exclude`."""
    return profile.model_copy(update={part: _joined(getattr(profile, part), track_ids)})


def _joined(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(track_id for group in groups for track_id in group))
