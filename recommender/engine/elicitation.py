"""Active learning: which tracks to ask a new listener about."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from recommender.engine import search
from recommender.engine.index import Index
from recommender.engine.mix import Mix
from recommender.engine.profile import Profile
from recommender.engine.ranking import scaled
from recommender.engine.scoring import NEEDS_ASPECTS, NEEDS_POPULARITY
from recommender.engine.storage import Rows

Strategy = Literal["popular", "representative", "personalized"]
FOCUS = 4
"""How sharply the personalized strategy turns to the neighborhood of what the person likes."""


def lacks(index: Index, strategy: Strategy, mix: Mix) -> str | None:
    if strategy == "popular":
        return NEEDS_POPULARITY if index.popularity is None else None
    return None if mix.aspects else NEEDS_ASPECTS


def next_tracks(
    index: Index, profile: Profile, strategy: Strategy, count: int, seed: int, measure_on: Sequence[str] | None = None
) -> Rows:
    """Up to `count` showable tracks that the profile does not name yet.

    A representative track is the one that brings the most candidates nearer to a track that has been asked about.
    Personalized, a candidate counts for more the nearer it is to what the person likes, and the farther from dislikes.
    """
    asked = index.rows(dict.fromkeys((*profile.seeds, *profile.known, *profile.feedback, *profile.exclude)))
    if strategy == "popular":
        first = index.store.array("search.order")[: count + len(asked)].astype(np.intp)
        return first[~np.isin(first, asked)][:count]
    candidates = np.setdiff1d(search.browse(index, seed), asked)
    comparison = index.mix(measure_on).among(candidates)
    similarities = np.nan_to_num(1 - comparison.distances(candidates))
    covered = np.nan_to_num(comparison.closeness(asked))
    weights = np.ones(len(candidates), np.float32)
    if strategy == "personalized" and len(candidates):
        liking = dict.fromkeys(profile.seeds, 1.0) | profile.feedback
        for sign in (1, -1):
            near = comparison.closeness(index.rows(track for track, value in liking.items() if sign * value > 0))
            weights *= np.exp(sign * FOCUS * scaled(near))
    taken: list[int] = []
    for _ in range(min(count, len(candidates))):
        gains = np.maximum(similarities - covered, 0) @ weights
        gains[taken] = -1
        taken.append(int(gains.argmax()))
        covered = np.maximum(covered, similarities[taken[-1]])
    return candidates[taken]
