"""A list for a study: recommended, explained, measured, and ready to store as JSON."""

from collections.abc import Sequence
from typing import Any

from recommender.engine.index import Index
from recommender.engine.pipeline import NoList, Scored, recommend, score
from recommender.engine.profile import Profile
from recommender.engine.settings import Settings
from recommender.engine.storage import Rows
from recommender.evaluation.measured import Shown, measure


def make_list(
    index: Index, profile: Profile, settings: Settings, seed: int, measure_on: Sequence[str] | None
) -> dict[str, Any]:
    """A list's tracks and metrics. Raises `NoList`."""
    found = recommend(index, profile, settings, seed, measure_on=measure_on, showable_only=True)
    tracks = [
        {"track_id": track_id, "score": float(own), "explanation": reason.as_json(index)}
        for track_id, own, reason in zip(index.ids(found.rows), found.scores, found.reasons(), strict=True)
    ]
    return {"tracks": tracks, "metrics": measure(shown_to(index, profile, found.rows, measure_on, found.scored))}


def measure_list(
    index: Index, profile: Profile, settings: Settings, track_ids: Sequence[str], measure_on: Sequence[str] | None
) -> dict[str, float | None]:
    """The metrics of a list that a person has put together or edited."""
    try:
        scored = score(index, profile, settings, measure_on=measure_on, showable_only=True)
    except NoList:
        scored = None
    return measure(shown_to(index, profile, index.rows(track_ids), measure_on, scored))


def shown_to(
    index: Index, profile: Profile, rows: Rows, measure_on: Sequence[str] | None, scored: Scored | None = None
) -> Shown:
    """A list is measured against the tracks that the person chose or, if they chose none, those that they liked."""
    seeds = profile.seeds or [track_id for track_id, liking in profile.feedback.items() if liking > 0]
    relevance = scored.relevance(rows) if scored and scored.predicts else None
    return Shown(index, index.mix(measure_on), rows, index.rows(seeds), index.rows(profile.known), relevance)
