"""Popularity and hotness of tracks and artists, among all listeners or among some of them."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from common.documents import Schema
from common.errors import suggest
from recommender.engine.index import Index
from recommender.engine.lines import add_lines
from recommender.engine.ranking import filled
from recommender.engine.reasons import UNEXPLAINED, Reason
from recommender.engine.scoring import NEEDS_POPULARITY, Request
from recommender.engine.storage import Floats, Rows

Measure = Literal["popularity", "hotness", "artist_popularity", "artist_hotness"]
NEEDS_COUNTRIES = "It needs the listeners' countries. Import listens with a 'country' column."
DAY = 86_400
KERNEL_WIDTH = 0.5  # standard deviations


class AudienceOptions(Schema):
    region: str | None = Field(None, description="Count only listeners from this country, such as AT.")
    resemble: tuple[str, ...] = Field(
        (), description="Weigh listeners by how much they resemble the person: in country, age or a trait."
    )
    hot_days: int = Field(30, ge=1, le=36_500, description="Hotness counts the listeners of this many days.")
    as_of: date | None = Field(None, description="The last of those days. By default, that of the latest listen.")


def lacks(index: Index, settings: Any, measures: Iterable[str]) -> str | None:
    facts = index.store.facts
    for measure in measures:
        if measure.startswith("artist") and "artist" not in index.aspects:
            return f"'{measure}' needs artists. Import a track table with an 'artist' column."
        if measure.endswith("popularity") and index.popularity is None:
            return NEEDS_POPULARITY
        if measure.endswith("hotness"):
            if not index.store.has("dated.time"):
                return f"'{measure}' needs to know when people listened. Import listens with a 'time' column."
            if not len(_recent(index, settings)):
                return f"There are no listens in the {settings.hot_days} days up to {settings.as_of}. Change 'as_of'."
    if (settings.region or "country" in settings.resemble) and not facts["regions"]:
        return NEEDS_COUNTRIES
    if settings.region and settings.region.upper() not in facts["regions"]:
        return f"No listener is from '{settings.region}'. {suggest('', facts['regions'])}"
    for name in settings.resemble:
        if name != "country" and name not in facts["listener_numbers"]:
            return f"It does not know the listeners' '{name}'. Import listens, or a table of listeners, that give it."
    return None


def counts(request: Request, measure: str) -> Floats:
    """Listeners for each track or, without listens, its popularity score. An artist's are those of its tracks."""
    if measure not in request.notes:
        request.notes[measure] = _counts(request, measure)
    return request.notes[measure]


def _counts(request: Request, measure: str) -> Floats:
    index, weights = request.index, _weights(request)
    if not index.listener_count:
        own = np.array(index.attribute("popularity"), np.float32)
        return _artist_means(index, own) if measure.startswith("artist") else own
    least = np.float32(1 / index.listener_count)  # all count as one more listener between them, which breaks ties
    if measure.endswith("hotness"):
        recent = _recent(index, request.settings)
        heard_by = None if weights is None else (weights + least)[index.store.array("dated.listener")[recent]]
        own = np.bincount(index.store.array("dated.row")[recent], heard_by, index.size).astype(np.float32)
    elif weights is None:
        own = index.listeners.astype(np.float32)
    else:
        own, counting = np.multiply(index.listeners, least, dtype=np.float32), np.flatnonzero(weights)
        add_lines(index.heard, counting, weights[counting], own)
    return _artist_sums(index, own) if measure.startswith("artist") else own


def levels(request: Request, measure: str) -> Floats:
    """From 0 to 1: listeners on a log scale, since a few tracks have most of them, or a score's percentile."""
    index = request.index
    if not index.listener_count and index.popularity is not None:
        return _artist_means(index, index.popularity) if measure.startswith("artist") else index.popularity
    logs: Any = np.log(counts(request, measure) + 1)
    return logs / (logs.max() or 1)


def reasons(request: Request, measure: str, rows: Rows, high: bool = True) -> list[Reason]:
    """That these tracks stand high, or low, in this measure."""
    whose = "artist" if measure.startswith("artist") else ""
    terms = ("quiet", "hot") if measure.endswith("hotness") else ("obscure", "popular")
    general = special = Reason(terms[high], whose)
    if not high:
        return [general] * len(rows)
    if measure == "popularity" and _weights(request) is not None:
        in_region = _region(request.index, request.settings.region) is not None
        special = Reason("regional", request.settings.region.upper()) if in_region else Reason("similar_people")
    # Below 1, a track was heard only by those outside the audience.
    return [
        special if count >= 1 else general if count > 0 else UNEXPLAINED for count in counts(request, measure)[rows]
    ]


def _weights(request: Request) -> Floats | None:
    """How much each listener counts, or None if all count the same."""
    if "audience" not in request.notes:
        index, settings, values = request.index, request.settings, request.profile.values
        matches = [_region(index, settings.region)]
        matches += [_resemblance(index, name, values.get(name)) for name in settings.resemble]
        known = [match for match in matches if match is not None]
        request.notes["audience"] = np.prod(known, axis=0) if known else None
    return request.notes["audience"]


def _region(index: Index, code: Any) -> Floats | None:
    regions = index.store.facts["regions"]
    if not isinstance(code, str) or code.upper() not in regions:
        return None
    return (index.store.array("listener.region") == regions.index(code.upper())).astype(np.float32)


def _resemblance(index: Index, name: str, value: Any) -> Floats | None:
    if name == "country":
        return _region(index, value)
    if not isinstance(value, int | float):
        return None
    numbers = index.store.array(f"listener.{index.store.facts['listener_numbers'].index(name)}")
    width = KERNEL_WIDTH * float(np.nanstd(numbers)) or 1
    return filled(np.exp(-0.5 * np.minimum(((numbers - value) / width) ** 2, 60)).astype(np.float32))


def _recent(index: Index, settings: Any) -> NDArray[np.intp]:
    """The dated listens in the window: only each listener's first of each track, so that nobody counts twice."""
    times = index.store.array("dated.time")
    end = int(times[-1]) + 1
    if settings.as_of:
        end = int(datetime.combine(settings.as_of, time(), UTC).timestamp()) + DAY
    start = end - settings.hot_days * DAY
    first, last = np.searchsorted(times, [start, end])
    return first + np.flatnonzero(index.store.array("dated.previous")[first:last] < start)


def _artist_sums(index: Index, values: NDArray[Any]) -> Floats:
    return np.bincount(index.artists, values).astype(np.float32)[index.artists]


def _artist_means(index: Index, values: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return _artist_sums(index, np.nan_to_num(values)) / _artist_sums(index, ~np.isnan(values))
