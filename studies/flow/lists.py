"""Making a participant's lists: in the request, outside any transaction, and stored before they are shown."""

import logging
import time
from typing import Any

from recommender.engine.index import Index
from recommender.engine.pipeline import ENGINE_VERSION, NoList, recommend
from recommender.engine.profile import Profile
from recommender.engine.settings import Settings
from recommender.evaluation.measured import Shown, measure
from studies.flow.visit import Visit
from studies.models import TrackList
from studies.protocol.schema import Protocol

logger = logging.getLogger(__name__)


def compute(protocol: Protocol, index: Index, profile: Profile, settings: Settings, seed: int) -> dict[str, Any]:
    """A list's tracks and metrics. Raises `NoList`."""
    found = recommend(index, profile, settings, seed, measure_on=protocol.measure_on, showable_only=True)
    shown = Shown(index, index.mix(protocol.measure_on), found.rows, index.rows(profile.seeds))
    tracks = [
        {"track_id": track_id, "score": float(score)}
        for track_id, score in zip(index.ids(found.rows), found.scores, strict=True)
    ]
    return {"tracks": tracks, "metrics": measure(shown)}


def current_list(visit: Visit, side: int = 0, revision: int = 0) -> TrackList:
    """The stored list for the current step. If two requests make it at once, both show the one that was kept."""
    key = {"position": visit.participant.position, "side": side, "revision": revision}
    if stored := visit.participant.lists.filter(**key).first():
        return stored
    settings, seed = visit.protocol.settings_for(visit.levels), visit.seed("list", *key.values())
    profile = Profile.model_validate(visit.participant.profile)
    start = time.perf_counter()
    try:
        result = compute(visit.protocol, visit.plan.index, profile, settings, seed)
    except NoList as error:
        result = {"error": str(error)}
    except Exception as error:  # a fault in an algorithm must not strand someone who is owed their pay
        logger.exception("A list could not be made")
        result = {"error": f"Unexpected {type(error).__name__}"}
    fields = {
        "levels": visit.levels,
        "settings": settings.model_dump(mode="json"),
        "profile": profile.model_dump(mode="json", exclude_defaults=True),
        "seed": seed,
        "engine_version": ENGINE_VERSION,
        "compute_ms": 1000 * (time.perf_counter() - start),
        "created": visit.now,
    }
    return visit.participant.lists.get_or_create(**key, defaults={**fields, **result})[0]
