"""The demo catalog as files that the ordinary importers read: audio, a track table and listens."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from common.progress import Progress, silent
from common.spreadsheet import write_rows
from recommender.demo.synthesis import RATE, STYLES, tune

SECONDS = 14
LISTENERS = 400
COUNTRIES = ["AT", "BR", "JP", "NG", "SE", "US"]
_BANDS = ["Imaginary", "Made-Up", "Pretend"]
_PLAYERS = ["Clouds", "Music Boxes", "Pianos", "Porches", "Cocktails", "Parrots", "Robots", "Pixels"]
_FIRST = ["Amber", "Paper", "Velvet", "Hidden", "Silver", "Northern", "Sunday", "Distant", "Midnight"]
_SECOND = [
    "Harbor",
    "Lanterns",
    "Staircase",
    "Orchard",
    "Avenue",
    "Lagoon",
    "Signals",
    "Comets",
    "Weather",
    "Kites",
]
_MOODS = {(False, False): "calm", (False, True): "wistful", (True, False): "cheerful", (True, True): "tense"}


def write_files(folder: Path, per_style: int = 9, seconds: float = SECONDS, progress: Progress = silent) -> None:
    """Writes `audio/`, `tracks.csv` and `listens.csv`."""
    rng = np.random.default_rng(7)
    (folder / "audio").mkdir(parents=True)
    titles = rng.permutation([f"{first} {second}" for first in _FIRST for second in _SECOND]).tolist()
    tracks: list[dict[str, Any]] = []
    for number in range(per_style * len(STYLES)):
        kind, band = number % len(STYLES), number // len(STYLES) % len(_BANDS)
        genre, style = list(STYLES.items())[kind]
        tempo, minor = round(style.tempo * rng.uniform(0.88, 1.12)), bool(rng.random() < style.minor)
        track_id = f"demo{number + 1:03}"
        soundfile.write(folder / "audio" / f"{track_id}.wav", tune(style, tempo, minor, seconds, rng), RATE)
        tracks.append(
            {
                "track_id": track_id,
                "title": titles[number],
                "artist": f"The {_BANDS[band]} {_PLAYERS[kind]}",
                "album": f"{genre.title()} Sketches {band + 1}",
                "year": 1975 + 4 * kind + 8 * band + int(rng.integers(5)),
                "country": COUNTRIES[(kind + band) % len(COUNTRIES)],
                "genre": genre,
                "mood": _MOODS[style.energy > 0.47, minor],
                "tempo": tempo,
                "energy": round(style.energy * tempo / style.tempo / 1.12, 2),
                "valence": round((0.3 if minor else 0.7) + rng.uniform(-0.2, 0.2), 2),
                "license": "CC0",
            }
        )
        progress("Composing", number + 1, per_style * len(STYLES))
    _write(folder / "tracks.csv", tracks)
    _write(folder / "listens.csv", _listens(tracks, rng))


def _listens(tracks: list[dict[str, Any]], rng: np.random.Generator) -> list[dict[str, Any]]:
    """Listeners favor a few styles and their own country's artists, and each track has its season."""
    fame, season = rng.lognormal(0, 0.8, len(tracks)), rng.uniform(0, 365, len(tracks))
    listens = []
    for number in range(LISTENERS):
        country = COUNTRIES[number % len(COUNTRIES)]
        taste = dict(zip(STYLES, rng.dirichlet([0.3] * len(STYLES)) + 0.01, strict=True))
        weights = fame * [taste[track["genre"]] * (1 + 2 * (track["country"] == country)) for track in tracks]
        for row in rng.choice(len(tracks), rng.integers(5, 25), p=weights / weights.sum()):
            time = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=rng.normal(season[row], 60) % 365)
            listener, track_id = f"listener{number + 1}", tracks[row]["track_id"]
            listens.append({"listener": listener, "track_id": track_id, "time": time, "country": country})
    return listens


def _write(path: Path, rows: list[dict[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_rows(file, [rows[0], *(row.values() for row in rows)])
