from typing import Any

from pydantic import Field

from common.documents import Schema
from common.errors import suggest
from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.scoring import Algorithm, NoList, Request, listed
from recommender.engine.storage import Floats


class FixedOptions(Schema):
    tracks: tuple[str, ...] = Field((), description="The track ids that 'fixed' serves, best first.")
    lists: dict[str, tuple[str, ...]] = Field({}, description="Several such lists, by name.")
    list_name: str | None = Field(None, description="Which of the lists to serve in place of 'tracks'.")


class Fixed(Algorithm):
    """Serves a curated list, or one of several that were computed beforehand."""

    Options = FixedOptions
    term = "curated"
    keeps_seeds = True
    predicts = False

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        if settings.list_name is not None and settings.list_name not in settings.lists:
            return f"There is no list '{settings.list_name}'. {suggest(settings.list_name, settings.lists)}"
        if settings.lists and any(rule.sets == "list_name" for rule in settings.adapt):
            served = settings.lists
        else:
            served = {settings.list_name or "tracks": settings.lists.get(settings.list_name, settings.tracks)}
        for name, tracks in served.items():
            if lack := index.lacks_tracks(tracks):
                return lack
            if len(set(tracks)) < settings.length:
                return f"'{name}' has {len(set(tracks))} tracks, and 'length' is {settings.length}. Make them agree."
            if index.showable is not None and len(silent := [t for t in tracks if not index.showable[index.find(t)]]):
                return f"The track '{silent[0]}' has no audio. Import it, or take it off the list."
        return None

    def score(self, request: Request) -> Floats:
        settings = request.settings
        if settings.list_name is None:
            return listed(request.index, settings.tracks)
        if settings.list_name not in settings.lists:
            raise NoList(f"There is no list '{settings.list_name}'.")
        return listed(request.index, settings.lists[settings.list_name])
