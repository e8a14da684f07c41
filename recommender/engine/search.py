"""Finding tracks by the beginnings of the words in their title, artist and album, and browsing them."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from recommender.engine.index import Index
from recommender.engine.storage import Rows

WORD_BYTES = 20
WORD = f"S{WORD_BYTES + 1}"
MAX_WORDS = 8
BROWSE_AMONG = 500
# Chinese and Japanese are written without spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_IGNORED = re.compile(r"[\u0300-\u036f'’]")


def words(text: str) -> list[bytes]:
    plain = _IGNORED.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return [word.encode()[:WORD_BYTES] for word in _WORD.findall(plain)]


def write(index: Index) -> None:
    """An inverted index over the showable tracks. It holds their places in the order of popularity."""
    order = np.arange(index.size) if index.popularity is None else np.argsort(-index.popularity, kind="stable")
    if index.showable is not None:
        order = order[index.showable[order]]
    title, artist, album = (index.texts[name] for name in ("title", "artist", "album"))
    postings: dict[bytes, list[int]] = {}
    for place, row in enumerate(order.tolist()):
        for word in set(words(f"{title[row]} {artist[row]} {album[row]}")):
            postings.setdefault(word, []).append(place)
    vocabulary = sorted(postings)
    index.store.put("search.order", order.astype(np.int32))
    index.store.put("search.words", np.array(vocabulary, WORD))
    index.store.put("search.starts", np.cumsum([0, *(len(postings[word]) for word in vocabulary)]))
    index.store.put("search.places", np.fromiter((p for word in vocabulary for p in postings[word]), np.int32))


def search(index: Index, query: str) -> Rows:
    """The tracks that match every word of the query, most popular first."""
    order, wanted = index.store.array("search.order"), words(query)[:MAX_WORDS]
    found = np.full(len(order), bool(wanted))
    for word in wanted:
        matches = np.zeros(len(order), bool)
        matches[_places(index, word, word + b"\xff")] = True
        found &= matches
    return order[found].astype(np.intp)


def named(index: Index, word: bytes) -> Rows:
    """The tracks whose names hold exactly this word."""
    return index.store.array("search.order")[_places(index, word, word + b"\1")]


def span(vocabulary: NDArray[np.bytes_], first: bytes, end: bytes) -> Rows:
    """Where the words from `first` up to `end` start and stop."""
    return np.searchsorted(vocabulary, np.array([first, end], WORD))


def _places(index: Index, first: bytes, end: bytes) -> Rows:
    start, stop = index.store.array("search.starts")[span(index.store.array("search.words"), first, end)]
    return index.store.array("search.places")[start:stop]


def browse(index: Index, seed: int) -> Rows:
    """Tracks to choose from without a query: the best known ones, or any, in an order that `seed` sets."""
    order = index.store.array("search.order")
    among = len(order) if index.popularity is None else min(len(order), BROWSE_AMONG)
    chosen = np.random.default_rng(seed).choice(among, min(among, BROWSE_AMONG), replace=False)
    return order[chosen].astype(np.intp)
