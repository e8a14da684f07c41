"""A list for a study: recommended, measured, and ready to store as JSON."""

from collections.abc import Sequence
from typing import Any

from recommender.engine.index import Index
from recommender.engine.pipeline import recommend
from recommender.engine.profile import Profile
from recommender.engine.settings import Settings
from recommender.evaluation.measured import Shown, measure


def make_list(
    index: Index, profile: Profile, settings: Settings, seed: int, measure_on: Sequence[str] | None
) -> dict[str, Any]:
    """A list's tracks and metrics. Raises `NoList`."""
    found = recommend(index, profile, settings, seed, measure_on=measure_on, showable_only=True)
    shown = Shown(index, index.mix(measure_on), found.rows, index.rows(profile.seeds))
    tracks = [
        {"track_id": track_id, "score": float(score)}
        for track_id, score in zip(index.ids(found.rows), found.scores, strict=True)
    ]
    return {"tracks": tracks, "metrics": measure(shown)}
