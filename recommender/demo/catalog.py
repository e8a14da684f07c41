"""The demo catalog as files that the ordinary importers read: audio, a track table and listens."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from common.progress import Progress, silent
from common.spreadsheet import csv_text
from recommender.demo.synthesis import RATE, STYLES, tune
from recommender.importers.columns import TRAITS

SECONDS = 14
LISTENERS = 400
YEAR = 2026
COUNTRIES = ["AT", "BR", "JP", "NG", "SE", "US"]
_BANDS = ["Imaginary", "Made-Up", "Pretend"]
_PLAYERS = ["Clouds", "Music Boxes", "Pianos", "Porches", "Cocktails", "Parrots", "Robots", "Pixels"]
_FIRST = ["Amber", "Paper", "Velvet", "Hidden", "Silver", "Northern", "Sunday", "Distant", "Midnight"]
_SECOND = ["Harbor", "Lanterns", "Stairs", "Orchard", "Avenue", "Lagoon", "Signals", "Comets", "Weather", "Kites"]
_MOODS = {(False, False): "calm", (False, True): "wistful", (True, False): "cheerful", (True, True): "tense"}
_PLAYLISTS = {
    "Sleep and calm": ("ambient", "lullaby"),
    "Focus and study": ("ambient", "piano waltz"),
    "Sunday morning coffee": ("folk", "lounge"),
    "Quiet dinner": ("piano waltz", "lounge"),
    "Summer party": ("tropical", "synthwave"),
    "Summer road trip": ("folk", "tropical"),
    "Night drive": ("synthwave", "lounge"),
    "Running workout": ("synthwave", "chiptune"),
}


def write_files(folder: Path, per_style: int = 9, seconds: float = SECONDS, progress: Progress = silent) -> None:
    """Writes `audio/`, `tracks.csv`, which has a row for each track of each playlist, and `listens.csv`."""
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
    listed = [
        track | {"playlist": name}
        for name, genres in _PLAYLISTS.items()
        for track in tracks
        if track["genre"] in genres
    ]
    _write(folder / "tracks.csv", listed)
    _write(folder / "listens.csv", _listens(tracks, rng))


def _listens(tracks: list[dict[str, Any]], rng: np.random.Generator) -> list[dict[str, Any]]:
    """Listeners favor a few styles and their own country's artists, and each track has its season.

    Extraverts lean to energy, and everyone to the music of their youth, so that resembling a listener means something.
    """
    fame, season = rng.lognormal(0, 0.8, len(tracks)), rng.uniform(0, 365, len(tracks))
    energy, year = (np.array([track[name] for track in tracks]) for name in ("energy", "year"))
    listens = []
    for number in range(LISTENERS):
        country, age = COUNTRIES[number % len(COUNTRIES)], int(rng.integers(18, 70))
        traits = {trait: round(float(np.clip(rng.normal(3, 0.8), 1, 5)), 2) for trait in TRAITS}
        person = {"listener": f"listener{number + 1}", "country": country, "age": age, **traits}
        taste = dict(zip(STYLES, rng.dirichlet([0.3] * len(STYLES)) + 0.01, strict=True))
        weights = fame * [taste[track["genre"]] * (1 + 2 * (track["country"] == country)) for track in tracks]
        weights *= np.exp((traits["extraversion"] - 3) * energy - np.abs(YEAR - age + 20 - year) / 30)
        for row in rng.choice(len(tracks), rng.integers(5, 25), p=weights / weights.sum()):
            time = datetime(YEAR, 1, 1, tzinfo=UTC) + timedelta(days=rng.normal(season[row], 60) % 365)
            listens.append(person | {"track_id": tracks[row]["track_id"], "time": time})
    return listens


def _write(path: Path, rows: list[dict[str, Any]]) -> None:
    path.write_bytes(csv_text(rows, list(rows[0])).encode())
