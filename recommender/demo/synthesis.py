"""Short tunes in eight styles, from additive synthesis."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RATE = 22_050
Wave = NDArray[np.float32]
MAJOR, MINOR = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10)
PROGRESSIONS = [(0, 4, 5, 3), (0, 5, 3, 4), (0, 3, 0, 4), (5, 3, 0, 4), (0, 2, 3, 4), (0, 5, 2, 6)]


@dataclass(frozen=True)
class Voice:
    partials: tuple[tuple[float, float], ...]
    """Pairs of a frequency ratio and its strength."""
    attack: float
    decay: float
    vibrato: float = 0


BELL = Voice(((1, 1), (2, 0.25), (4.2, 0.12)), 0.003, 3.5)
PIANO = Voice(((1, 1), (2, 0.5), (3, 0.22), (4, 0.12), (5, 0.05)), 0.005, 2.2)
GUITAR = Voice(((1, 1), (2, 0.7), (3, 0.5), (4, 0.25), (5, 0.2), (7, 0.08)), 0.003, 4.5)
STRINGS = Voice(((1, 1), (1.004, 0.6), (2, 0.45), (3, 0.3), (4, 0.18), (5, 0.1)), 0.3, 0.1, 0.004)
FLUTE = Voice(((1, 1), (2, 0.2), (3, 0.07)), 0.06, 0.4, 0.006)
SQUARE = Voice(((1, 0.7), (3, 0.23), (5, 0.14), (7, 0.1), (9, 0.07)), 0.004, 3)
SAW = Voice(tuple((n, 0.7 / n) for n in range(1, 9)), 0.01, 2)
MARIMBA = Voice(((1, 1.2), (4, 0.3)), 0.002, 8)
ROUND = Voice(((1, 1), (2, 0.3)), 0.01, 1.5)


@dataclass(frozen=True)
class Style:
    """Patterns have a character for each eighth note of a bar, and `.` is a rest."""

    tempo: int
    lead: Voice
    backing: Voice
    chords: str
    """`x` is the whole chord, and a digit one of its notes."""
    bass: str
    drums: str
    """`k`ick, `s`nare and `h`at."""
    busy: float
    """The share of eighths on which the tune has a note."""
    minor: float
    energy: float
    swing: float = 0


STYLES = {
    "ambient": Style(58, BELL, STRINGS, "x.......", "0.......", "", 0.25, 0.4, 0.1),
    "lullaby": Style(84, BELL, BELL, "0.1.2.", "", "", 0.4, 0.1, 0.2),
    "piano waltz": Style(132, PIANO, PIANO, "..x.x.", "0.....", "", 0.5, 0.6, 0.35),
    "folk": Style(104, FLUTE, GUITAR, "01210212", "0...2...", "", 0.5, 0.3, 0.45),
    "lounge": Style(88, PIANO, ROUND, "x..x....", "0.1.2.1.", "k.hhs.hh", 0.45, 0.5, 0.5, 0.3),
    "tropical": Style(116, MARIMBA, MARIMBA, ".x.x..x.", "0..2..0.", "khhkhhsh", 0.7, 0.1, 0.7),
    "synthwave": Style(108, SAW, STRINGS, "x...x...", "00000000", "khshkhsh", 0.45, 0.9, 0.8),
    "chiptune": Style(156, SQUARE, SQUARE, "01201201", "0.0.2.0.", "khshkksh", 0.8, 0.3, 0.95),
}


def tune(style: Style, tempo: float, minor: bool, seconds: float, rng: np.random.Generator) -> Wave:
    scale, key = MINOR if minor else MAJOR, int(rng.integers(55, 63))
    progression = PROGRESSIONS[rng.integers(len(PROGRESSIONS))]
    eighth, steps = 30 / tempo, len(style.chords)
    rhythms = ["x" + "".join(rng.choice(["x", "."], steps - 1, p=[style.busy, 1 - style.busy])) for _ in range(2)]
    contours = [np.cumsum([0, *rng.choice([-2, -1, -1, 1, 1, 2], steps)]) for _ in range(2)]
    out = np.zeros(int((seconds + 20) * RATE), np.float32)

    def add(wave: np.ndarray, step: int, volume: float) -> None:
        start = int((step + style.swing * (step % 2)) * eighth * RATE)
        out[start : start + len(wave)] += volume * wave

    def play(voice: Voice, degree: int, step: int, length: int, volume: float) -> None:
        pitch = key + 12 * (degree // 7) + scale[degree % 7]
        add(_note(voice, 440 * 2 ** ((pitch - 69) / 12), length * eighth), step, volume)

    for bar in range(int(seconds / eighth / steps) + 1):
        root, first = progression[bar % 4], bar * steps
        for step, sign, length in _notes(style.chords):
            for third in range(3) if sign == "x" else [int(sign)]:
                play(style.backing, (root + 2 * third) % 7, first + step, length, 0.16 if sign == "x" else 0.25)
        for step, sign, length in _notes(style.bass):
            play(ROUND, (root + 2 * int(sign)) % 7 - 14, first + step, length, 0.4)
        for step, _, length in _notes(rhythms[bar % 2]):
            offset = int(contours[bar % 2][step])
            on_chord = 2 * (offset // 2 % 3) if step % 2 == 0 else offset % 5
            play(style.lead, 7 + (root + on_chord) % 7, first + step, length, 0.4)
        for step, sign, _ in _notes(style.drums):
            add(_drum(sign, rng), first + step, 0.5)

    out = out[: int(seconds * RATE)]
    for delay, strength in ((0.043, 0.2), (0.097, 0.15), (1.5 * eighth, 0.12)):
        out[int(delay * RATE) :] += strength * out[: -int(delay * RATE)]
    out[-2 * RATE :] *= np.linspace(1, 0, 2 * RATE, dtype=np.float32)
    return out * (0.8 / np.abs(out).max())


def _notes(pattern: str) -> list[tuple[int, str, int]]:
    """Each note's step, sign and length: it lasts until the next one."""
    steps = [step for step, sign in enumerate(pattern) if sign != "."]
    return [(step, pattern[step], end - step) for step, end in zip(steps, [*steps[1:], len(pattern)], strict=False)]


def _note(voice: Voice, hertz: float, seconds: float) -> np.ndarray:
    release = 0.15 + voice.attack
    time = np.arange(int((seconds + release) * RATE), dtype=np.float32) / RATE
    phase = 2 * np.pi * hertz * (time + voice.vibrato / 33 * np.sin(33 * time))
    wave = np.zeros_like(time)
    for ratio, strength in voice.partials:
        if hertz * ratio < RATE / 2:
            wave += strength * np.sin(ratio * phase) * np.exp(-voice.decay * ratio**0.5 * time)
    return wave * np.minimum(time / voice.attack, 1) * np.minimum((seconds + release - time) / release, 1)


def _drum(sign: str, rng: np.random.Generator) -> np.ndarray:
    time = np.arange(RATE // 5, dtype=np.float32) / RATE
    if sign == "k":
        return np.sin(2 * np.pi * (50 * time + 3 * (1 - np.exp(-30 * time)))) * np.exp(-25 * time)
    noise = rng.standard_normal(len(time) + 1, np.float32)
    if sign == "s":
        return (0.2 * noise[1:] + 0.4 * np.sin(2 * np.pi * 190 * time)) * np.exp(-30 * time)
    return 0.05 * np.diff(noise) * np.exp(-80 * time)
