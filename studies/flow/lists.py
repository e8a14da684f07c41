"""Making a participant's lists: in the request, outside any transaction, and stored before they are shown."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import Any

from common import sql
from recommender.engine.pipeline import ENGINE_VERSION, NoList
from recommender.engine.profile import Profile
from recommender.engine.settings import Settings
from recommender.evaluation.listing import make_list, measure_list
from studies.flow import profiles
from studies.flow.visit import Visit
from studies.models import TrackList
from studies.protocol.schema import Levels

logger = logging.getLogger(__name__)
Tracks = Sequence[dict[str, Any]]
_KEY = ("position", "side", "revision")


def on_page(visit: Visit, first: Callable[[], TrackList], side: int = 0) -> list[TrackList]:
    """One side's revisions at the current step, made by `first` if there are none.

    If two requests make the first at once, both show the one that was kept.
    """
    if revisions := sql.select(
        TrackList, participant_id=visit.participant.pk, position=visit.place.position, side=side
    ):
        return sorted(revisions, key=lambda stored: stored.revision)
    made = first()
    names = [field.name for field in TrackList._meta.fields if field.name not in ("id", "participant", *_KEY)]
    key, rest = ({name: getattr(made, name) for name in part} for part in (_KEY, names))
    return [visit.participant.lists.get_or_create(**key, defaults=rest)[0]]


def first(visit: Visit, levels: Levels, side: int = 0) -> TrackList:
    settings = visit.protocol.settings_for(levels)
    return recommended(visit, profiles.of(visit, settings), settings, levels=levels, side=side)


def recommended(visit: Visit, profile: Profile, settings: Settings, **fields: Any) -> TrackList:
    """The recommender's list, not yet stored."""
    index, measure_on = visit.plan.index, visit.protocol.measure_on
    return made(visit, profile, settings, lambda seed: make_list(index, profile, settings, seed, measure_on), **fields)


def arranged(visit: Visit, profile: Profile, settings: Settings, tracks: Tracks, **fields: Any) -> TrackList:
    """A list that the participant put together from recommended tracks, measured and not yet stored."""
    index, measure_on, track_ids = visit.plan.index, visit.protocol.measure_on, [each["track_id"] for each in tracks]

    def measured(seed: int) -> dict[str, Any]:
        return {"tracks": list(tracks), "metrics": measure_list(index, profile, settings, track_ids, measure_on)}

    return made(visit, profile, settings, measured, **fields)


def made(
    visit: Visit, profile: Profile, settings: Settings | None, make: Callable[[int], dict[str, Any]], **fields: Any
) -> TrackList:
    """What `make` gives for the page's seed, or why it gave nothing. Revisions share the seed of their first list."""
    seed, start = visit.seed("list", visit.place.position, fields.get("side", 0)), time.perf_counter()
    try:
        result = make(seed)
    except NoList as error:
        result = {"error": str(error)}
    except Exception as error:  # a fault in an algorithm must not strand someone who is owed their pay
        logger.exception("A list could not be made")
        result = {"error": f"Unexpected {type(error).__name__}"}
    return TrackList(
        participant=visit.participant,
        position=visit.place.position,
        settings=settings.model_dump(mode="json", exclude={"lists"}) if settings else {},
        profile=profile.model_dump(mode="json", exclude_defaults=True),
        seed=seed,
        engine_version=ENGINE_VERSION,
        compute_ms=1000 * (time.perf_counter() - start),
        created=visit.now,
        **{"levels": visit.levels, **fields, **result},
    )


def inputs(visit: Visit, stored: TrackList) -> tuple[Profile, Settings]:
    """What a stored list was made from."""
    settings = visit.protocol.settings_for(stored.levels).model_dump(mode="json") | stored.settings
    return Profile.model_validate(stored.profile), Settings.model_validate(settings)
