"""Finding a track that another source names: by its id or, failing that, by artist and title."""

import re
import unicodedata
from hashlib import blake2b

import numpy as np

from recommender.engine.index import Index

_SPOTIFY = re.compile(r"(?:spotify:track:|https://open\.spotify\.com/track/)?(\w{22})(?:\?.*)?")
_NOT_LETTERS = re.compile(r"[\W_]+")
_FURTHER_ARTISTS = re.compile(r"(?<=.)([,;]| (&|and|feat\.?|ft\.?|featuring|with) ).*")
_SAME_RECORDING = r"(?:(?:feat|ft|featuring|with)\b|[^()\[\]-]*\bremaster|(?:album|single) version|explicit\b)"
_ADDITIONS = re.compile(rf" [(\[]{_SAME_RECORDING}[^)\]]*[)\]]| - {_SAME_RECORDING}.*| (?:feat|ft)\. .*")


def write(index: Index) -> None:
    """Sorted hashes of each track's names. Among tracks of one name, one that plays comes first."""
    titles, artists = index.texts["title"], index.texts["artist"]
    of_artists = not any(artists[row] for row in range(index.size))
    hashes = bytearray()
    for row in range(index.size):
        hashes += _hashes(titles[row], "") if of_artists else _hashes(artists[row], titles[row])
    index.store.facts["of_artists"] = of_artists
    for level, keys in enumerate(np.frombuffer(hashes, "<u8").reshape(-1, 2).T):
        order = np.lexsort((~index.has_clip, keys))
        index.store.put(f"names.{level}", keys[order])
        index.store.put(f"names.{level}.rows", order.astype(np.int32))


def match(index: Index, track_id: str, artist: str, title: str) -> int | None:
    """The track's row. Where the catalog's entries are artists, the artist's row."""
    spotify = _SPOTIFY.fullmatch(track_id)
    for spelling in (track_id, spotify[1], f"spotify:track:{spotify[1]}") if spotify else (track_id,):
        if spelling and (row := index.find(spelling)) is not None:
            return row
    if not artist or not ((of_artists := index.store.facts["of_artists"]) or title):
        return None
    wanted = np.frombuffer(_hashes(artist, "" if of_artists else title), "<u8")
    # Without a title to confirm it, the first part of a name is no match: Simon & Garfunkel is not Simon.
    for level, key in enumerate(wanted[:1] if of_artists else wanted):
        keys = index.store.array(f"names.{level}")
        place = keys.searchsorted(key)
        if place < len(keys) and keys[place] == key:
            return int(index.store.array(f"names.{level}.rows")[place])
    return None


def _hashes(artist: str, title: str) -> bytes:
    """Of the full names, and of the first artist with the title less its guests and remastering notes."""
    artist, title = artist.casefold(), title.casefold()
    short = _FURTHER_ARTISTS.sub("", artist), _ADDITIONS.sub("", title)
    full = _hash(artist, title)
    return full + (full if short == (artist, title) else _hash(*short))


def _hash(artist: str, title: str) -> bytes:
    return blake2b(f"{_letters(artist)}\0{_letters(title)}".encode(errors="replace"), digest_size=8).digest()


def _letters(name: str) -> str:
    """Without accents, spaces and punctuation, unless the name is nothing else."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)))
    return _NOT_LETTERS.sub("", name.replace("&", "and")) or name
