"""Settings that need data the catalog lacks, or that contradict each other."""

from collections.abc import Iterator
from typing import Any

from common.documents import Problem
from common.errors import suggest
from recommender.engine import audience, constraints, genres
from recommender.engine.algorithms import ALGORITHMS
from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.options import PipelineOptions

MAX_TARGET_LENGTH = 50
_CLASHES = {
    "target_diversity": ("diversify", "calibrate"),
    "a path": ("diversify", "target_diversity", "calibrate", "familiar", "relevance_tolerance", "order"),
}


def problems(settings: PipelineOptions, index: Index, mix: Mix) -> Iterator[Problem]:
    if lack := ALGORITHMS[settings.algorithm].lacks(index, settings, mix):
        yield Problem(("algorithm",), f"'{settings.algorithm}' cannot run. {lack}")
    lacking = [Problem((key,), message) for key, message in _lacking(settings, index, mix)]
    yield from lacking
    yield from (Problem((key,), message) for key, message in _contradictions(settings))
    if not lacking and (allowed := constraints.within_limits(index, settings)) is not None:
        count = int((allowed if index.showable is None else allowed & index.showable).sum())
        if count < settings.length:
            message = f"Only {count} tracks are within the limits and genres, and the list needs {settings.length}."
            yield Problem(("limits" if settings.limits else "genres",), message)


def of_answers(setting: str, index: Index) -> Iterator[str]:
    """What is missing for a setting whose value each person gives."""
    if setting == "genres" and index.genres is None:
        yield genres.NEEDS_GENRES
    if setting == "region" and not index.store.facts["regions"]:
        yield audience.NEEDS_COUNTRIES


def _lacking(settings: PipelineOptions, index: Index, mix: Mix) -> Iterator[tuple[str, str]]:
    attributes = [(key, name) for key in ("targets", "target_percentiles", "limits") for name in getattr(settings, key)]
    for key, name in attributes + [("max_minutes", "duration")] * bool(settings.max_minutes):
        if index.attribute(name) is None:
            others = suggest(name, index.store.facts["attributes"])
            yield key, f"The catalog's tracks have no '{name}'. Import a track table with that column. {others}"
    if lack := index.lacks_aspects(settings.diversify_on or ()):
        yield "diversify_on", lack
    if not (settings.diversify_on or mix.aspects):
        compares = {
            "diversify": settings.diversify,
            "target_diversity": settings.target_diversity is not None,
            "shape": settings.shape != "open",
            "order": settings.order == "smooth",
        }
        for key in filter(compares.get, compares):
            yield key, "The catalog has no audio, features, tags or listens. Import some, or set diversify_on."
    if index.genres is None:
        yield from ((key, genres.NEEDS_GENRES) for key in ("genres", "calibrate") if getattr(settings, key))
    else:
        for name in settings.genres:
            if not genres.numbers(index, [name]):
                yield "genres", f"The catalog has no genre '{name}'. {suggest(name, index.genre_names)}"
    if "artist" not in index.aspects and (settings.artist_gap > 1 or "same_artist" in settings.skip):
        key = "artist_gap" if settings.artist_gap > 1 else "skip"
        yield key, "The catalog has no artists. Import a track table with an 'artist' column."
    if "same_album" in settings.skip and not index.store.array("album").size:
        yield "skip", "The catalog has no albums. Import a track table with an 'album' column."
    if lack := index.lacks_tracks(settings.seeds):
        yield "seeds", lack


def _contradictions(settings: PipelineOptions) -> Iterator[tuple[str, str]]:
    if settings.pool is not None and settings.pool < settings.length:
        yield "pool", f"A pool of {settings.pool} is too small for a list of {settings.length}. Raise it."
    active = {"target_diversity": _is_set(settings, "target_diversity"), "a path": settings.shape == "path"}
    for name, others in _CLASHES.items():
        for key in others:
            if active[name] and _is_set(settings, key):
                yield key, f"'{key}' cannot be combined with {name}. Remove one of them."
    if active["target_diversity"] and not 2 <= settings.length <= MAX_TARGET_LENGTH:
        yield "length", f"target_diversity works on lists of 2 to {MAX_TARGET_LENGTH} tracks."
    if active["a path"] and (settings.length < 3 or len(set(settings.seeds)) == 1):
        yield "shape", "A path needs two seeds, and a length of at least 3, since it includes both ends."
    if settings.shape in ("circle", "continuation") and settings.order == "shuffled":
        yield "order", f"A {settings.shape} is always in smooth order. Remove 'order'."
    if settings.familiar and "known" in settings.skip:
        yield "familiar", "Known tracks cannot be both skipped and a share of the list. Remove one of the two."
    for name in settings.targets.keys() & settings.target_percentiles.keys():
        yield "targets", f"'{name}' has a target as a value and as a percentile. Remove one of them."


def _is_set(settings: Any, key: str) -> bool:
    return bool(getattr(settings, key) != PipelineOptions.model_fields[key].default)
