"""A playlist from its title alone, as a search in playlists' titles, in tags and in the tracks' own names."""

from typing import Any

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from common.documents import Schema
from recommender.engine import search
from recommender.engine.index import Index
from recommender.engine.lines import entries
from recommender.engine.mix import Mix
from recommender.engine.ranking import only
from recommender.engine.scoring import Algorithm, NoList, Request
from recommender.engine.storage import Floats

NAME_WEIGHT = 0.25
"""That a track is called 'Summer' says less than that people put it on playlists of that name."""
POPULARITY_WEIGHT = 0.01
SOURCES = ("playlists", "tags")


class TitleOptions(Schema):
    title: str = Field("", max_length=1000, description="The playlist's title, for the algorithm 'title'.")


class Title(Algorithm):
    """Fits a playlist's title. Each word gives a track log(1 + its matches), weighted by how rare the word is."""

    Options = TitleOptions
    term = "title"

    def lacks(self, index: Index, settings: Any, mix: Mix) -> str | None:
        if search.words(settings.title) or any(rule.sets == "title" for rule in settings.adapt):
            return None
        return "Give it a 'title', or a rule under 'adapt' that sets one."

    def train(self, index: Index) -> None:
        for source in filter(index.aspects.__contains__, SOURCES):
            labels = index.store.strings(f"{source}.labels")
            pairs = [(word, label) for label in range(len(labels)) for word in set(search.words(labels[label]))]
            vocabulary, lines = np.unique(np.array([word for word, _ in pairs], search.WORD), return_inverse=True)
            places = (lines, np.array([label for _, label in pairs], np.intp))
            index.store.put(f"title.{source}.words", vocabulary)
            index.store.put_sparse(
                f"title.{source}", csr_array((np.ones(len(pairs), np.float32), places), (len(vocabulary), len(labels)))
            )

    def score(self, request: Request) -> Floats:
        index, title = request.index, request.settings.title
        scores = np.zeros(index.size, np.float32)
        for word in list(dict.fromkeys(search.words(title)))[: search.MAX_WORDS]:
            rows, matches = _matches(index, word)
            scores[rows] += np.log1p(matches) * np.log1p(index.size / max(len(rows), 1))
        if not scores.any():
            raise NoList(f"Nothing in the catalog matches the title '{title}'.")
        if index.popularity is not None:
            scores *= 1 + POPULARITY_WEIGHT * np.fmax(index.popularity, np.zeros_like(scores))
        return only(scores, scores > 0)


def _matches(index: Index, word: bytes) -> tuple[Any, Floats]:
    matches = np.zeros(index.size, np.float32)
    matches[search.named(index, word)] = NAME_WEIGHT
    for source in filter(index.aspects.__contains__, SOURCES):
        for line in range(*search.span(index.store.array(f"title.{source}.words"), word, word + b"\1")):
            labels = entries(index.store.sparse(f"title.{source}"), line)[0]
            np.add.at(matches, index.sparse_aspect(source).transposed[labels].indices, np.float32(1))
    rows = np.flatnonzero(matches != 0)
    return rows, matches[rows]
