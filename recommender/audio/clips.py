"""From an audio file to a loudness-leveled MP3 clip without tags."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyloudnorm
import soundfile
import soxr
from numpy.typing import NDArray

from common.errors import InputError

RATE = 44_100
TARGET_LUFS = -20.0
PEAK = 0.89  # −1 dBFS, which leaves room for the encoder's overshoot
SILENCE_LUFS = -60.0
SHORTEST_SECONDS = 10
LONGEST_SECONDS = 20 * 60
FADE_SECONDS = 0.3
_COMPRESSION = 0.65  # libsndfile's way of saying 128 kbit/s

Samples = NDArray[np.float32]


@dataclass(frozen=True)
class Clip:
    mp3: bytes
    samples: Samples
    """What the MP3 encodes, in stereo at `RATE`."""
    source_seconds: float
    source_lufs: float


def make_clip(path: Path, seconds: float | None) -> Clip:
    """`seconds` from the middle of the file, or all of it if that is None."""
    samples, rate, source_seconds = _excerpt(path, seconds)
    samples = _stereo(samples)
    if rate != RATE:
        samples = soxr.resample(samples, rate, RATE)
    ramp = np.linspace(0, 1, int(FADE_SECONDS * RATE), dtype=np.float32)[:, None]
    if seconds is not None and source_seconds > seconds:
        samples[: len(ramp)] *= ramp
        samples[-len(ramp) :] *= ramp[::-1]
    lufs = loudness(samples)
    if not lufs > SILENCE_LUFS:
        raise InputError("silent")
    samples = _leveled(samples, lufs)
    if _mostly_silent(samples):
        raise InputError("silent for most of its clip")
    mp3 = io.BytesIO()
    soundfile.write(mp3, samples, RATE, format="MP3", bitrate_mode="CONSTANT", compression_level=_COMPRESSION)
    return Clip(mp3.getvalue(), samples, source_seconds, lufs)


def loudness(samples: Samples) -> float:
    """Integrated loudness in LUFS (ITU-R BS.1770)."""
    return float(pyloudnorm.Meter(RATE).integrated_loudness(samples))


def _mostly_silent(samples: Samples) -> bool:
    """Loudness leaves pauses out, so it cannot tell a jingle that is padded with silence from a song."""
    seconds = samples[: len(samples) // RATE * RATE].reshape(-1, RATE * 2)
    return bool(np.median(np.square(seconds).mean(axis=1)) < 10 ** (SILENCE_LUFS / 10))


def _excerpt(path: Path, seconds: float | None) -> tuple[Samples, int, float]:
    try:
        with path.open("rb") as raw, soundfile.SoundFile(raw.fileno(), closefd=False) as file:
            rate, frames = file.samplerate, file.frames
            wanted = frames if seconds is None else min(frames, round(seconds * rate))
            if wanted > LONGEST_SECONDS * rate:
                raise InputError(f"longer than the limit of {LONGEST_SECONDS // 60} minutes for a whole track")
            if frames < SHORTEST_SECONDS * rate:
                raise InputError(f"too short: {frames / rate:.1f} s, and a track needs {SHORTEST_SECONDS} s")
            file.seek((frames - wanted) // 2)
            samples = file.read(wanted, dtype="float32", always_2d=True)
    except soundfile.SoundFileError as error:
        raise InputError("broken, or not in an audio format that we can read") from error
    # An MP3's stated length is an estimate, so a small shortfall is normal.
    if len(samples) < 0.9 * wanted or not np.isfinite(samples).all():
        raise InputError("broken: it holds less audio than it says")
    return samples, rate, frames / rate


def _stereo(samples: Samples) -> Samples:
    return samples if samples.shape[1] == 2 else np.repeat(samples.mean(axis=1, keepdims=True), 2, axis=1)


def _leveled(samples: Samples, lufs: float) -> Samples:
    """At the target loudness. Peaks that this would clip are limited, so that no clip stays quieter."""
    for _ in range(4):
        samples = samples * np.float32(10 ** ((TARGET_LUFS - lufs) / 20))
        if np.abs(samples).max() <= PEAK:
            break
        samples = _limited(samples)
        lufs = loudness(samples)
        if abs(lufs - TARGET_LUFS) < 0.2:
            break
    return samples


def _limited(samples: Samples) -> Samples:
    from scipy.ndimage import minimum_filter1d, uniform_filter1d

    window = RATE // 50
    gain = PEAK / np.maximum(np.abs(samples).max(axis=1), PEAK)
    return samples * uniform_filter1d(minimum_filter1d(gain, 2 * window), window)[:, None]
