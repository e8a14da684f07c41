"""Making a participant's lists: in the request, outside any transaction, and stored before they are shown."""

import logging
import time

from recommender.engine.pipeline import ENGINE_VERSION, NoList
from recommender.engine.profile import Profile
from recommender.evaluation.listing import make_list
from studies.flow.visit import Visit
from studies.models import TrackList

logger = logging.getLogger(__name__)


def current_list(visit: Visit, side: int = 0, revision: int = 0) -> TrackList:
    """The stored list for the current step. If two requests make it at once, both show the one that was kept."""
    key = {"position": visit.participant.position, "side": side, "revision": revision}
    if stored := visit.participant.lists.filter(**key).first():
        return stored
    settings, seed = visit.protocol.settings_for(visit.levels), visit.seed("list", *key.values())
    profile = Profile.model_validate(visit.participant.profile)
    start = time.perf_counter()
    try:
        result = make_list(visit.plan.index, profile, settings, seed, visit.protocol.measure_on)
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
