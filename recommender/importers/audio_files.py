"""Which audio files an import reads, and which track each belongs to."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from recommender.audio.tags import printable
from recommender.importers.summary import Summary
from recommender.importers.track_table import ID_LENGTH

SUFFIXES = {".mp3", ".flac", ".ogg", ".oga", ".opus", ".wav", ".aif", ".aiff"}
UNREADABLE = {".m4a", ".aac", ".wma", ".mp4", ".ape", ".wv"}
_FMA = re.compile(r"(\d{3})/(\1\d{3})")


@dataclass(frozen=True)
class AudioFile:
    path: Path
    name: str
    """Its path below the folder that was given."""
    owner: str | None = None
    """The track whose row in a table names it."""

    @property
    def track_id(self) -> str:
        """Its name without the suffix. FMA keeps its track 2 in 000/000002.mp3."""
        stem = self.name.rpartition(".")[0]
        return str(int(fma[2])) if (fma := _FMA.fullmatch(stem)) else stem[-ID_LENGTH + 10 :]


def find_audio(path: Path) -> Iterator[AudioFile]:
    base = path if path.is_dir() else path.parent
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        relative = file.relative_to(base)
        hidden = any(part.startswith(".") or part == "__MACOSX" for part in relative.parts)
        if file.suffix.lower() in SUFFIXES | UNREADABLE and not hidden and not file.is_dir():
            yield AudioFile(file.absolute(), printable(relative.as_posix()))


class AudioFiles:
    """The files in the folders that were given, and those that tables name."""

    def __init__(self) -> None:
        self._found: dict[Path, AudioFile] = {}
        self._by_name: dict[str, list[Path]] = {}
        self._linked: dict[str, AudioFile] = {}
        self._start_of = cache(lambda folder: os.path.join(folder.resolve(), ""))

    def add(self, files: Iterable[AudioFile]) -> None:
        for file in files:
            if self._found.setdefault(real := file.path.resolve(), file) is file:
                self._by_name.setdefault(_loose(file.name), []).append(real)

    def link(self, track_id: str, name: str, folder: Path, summary: Summary) -> None:
        """Give a track the file that its row names: below the table's `folder`, or below one that was given."""
        name = name.replace("\\", "/").removeprefix("./")
        start = self._start_of(folder)
        exists = os.path.isfile(given := os.path.join(start, name))  # pathlib would take most of a large table's time
        real = os.path.realpath(given) if exists else os.path.normpath(given)
        inside = real.startswith(start) or Path(real) in self._found
        path = Path(real) if exists and inside else None
        if not path and self._by_name and len(alike := self._by_name.get(_loose(name), ())) == 1:
            path = next(iter(alike))
        if path:
            self._linked[track_id] = replace(self._found.get(path, AudioFile(path, name)), owner=track_id)
        elif inside:
            summary.note("Audio files that a table names were not found, so its rows brought no audio", name)
        else:
            summary.skip(name, "an audio file must be in the table's folder, or in a folder given to the import")

    def files(self) -> list[AudioFile]:
        linked = {file.path.resolve() for file in self._linked.values()}
        return [*self._linked.values(), *(file for path, file in self._found.items() if path not in linked)]


def _loose(name: str) -> str:
    """Without case and suffix. MTG-Jamendo's smaller files end in .low.mp3, and its tables say .mp3."""
    return re.sub(r"(\.low)?\.\w+$", "", name.casefold())
