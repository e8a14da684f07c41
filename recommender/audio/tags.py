"""What an audio file says about itself: its tags, or its name where they are missing."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from tinytag import TinyTag, TinyTagException

from common.cells import MISSING, year_of


def read_tags(path: Path) -> dict[str, Any]:
    try:
        tag = TinyTag.get(path, duration=False)
    except TinyTagException:
        tag = TinyTag()
    artist, title = _from_name(printable(path.stem))
    return {
        "title": printable(tag.title) or title,
        "artist": printable(tag.artist) or printable(tag.albumartist) or printable(tag.composer) or artist,
        "album": printable(tag.album),
        "year": year_of(tag.year or ""),
        "tags": list(split_tags(printable(tag.genre))),
        "genres": list(split_tags(printable(tag.genre))),
        "license": printable(next(iter(tag.other.get("license", [])), "")),
        "credit": printable(next(iter(tag.other.get("copyright", [])), "")),
    }


@lru_cache(maxsize=4096)
def split_tags(text: str) -> tuple[str, ...]:
    """From a list with commas, semicolons or bars, or from Python's notation for one."""
    tags = {tag.strip(" '\"[]").casefold() for tag in re.split(r"[;,|]", text)}
    return tuple(sorted(tags - MISSING))


def printable(text: str | None) -> str:
    """Without what a database refuses: NUL, and the surrogates that stand for a file name's odd bytes."""
    return (text or "").encode(errors="replace").decode().replace("\0", " ").strip()


def _from_name(stem: str) -> tuple[str, str]:
    """'03 - Artist - Title' gives the artist and the title."""
    name = re.sub(r"^(\d{1,3}\s*[-.]\s+|0\d\s+)(?=\S)", "", stem.replace("_", " "))
    artist, dash, title = name.partition(" - ")
    return (artist.strip(), title.strip()) if dash else ("", name.strip())
