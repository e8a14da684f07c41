"""The sounds of the hearing checks. Each is made when it is first needed, and kept as a lossless file."""

import io
import wave
from collections.abc import Callable
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from common.home import write_whole

Samples = NDArray[np.float64]
TONES_RATE, NOISE_RATE = 16_000, 44_100
TONES_SECONDS = 5  # for every count, so that the length gives nothing away
PITCH, PITCH_WIDTH = 600, 0.06


def tones_file(count: int) -> Path:
    return _file(f"tones-{count}", TONES_RATE, lambda: _tones(count))


def huggins_file(target: int, variant: int) -> Path:
    return _file(f"huggins-{target}-{variant}", NOISE_RATE, lambda: _huggins(target, variant))


def _tones(count: int) -> Samples:
    """Soft chimes, about as loud as the leveled clips."""
    time = np.arange(int(0.6 * TONES_RATE)) / TONES_RATE
    chime = np.sin(2 * np.pi * 660 * time) * np.minimum(time / 0.01, 1) * (1 - time / 0.6) ** 2
    samples = np.zeros((TONES_SECONDS * TONES_RATE, 1))
    for number in range(count):
        start = int((0.5 + 0.72 * number) * TONES_RATE)
        samples[start : start + len(chime), 0] = 0.3 * chime
    return samples


def _huggins(target: int, variant: int) -> Samples:
    """Three seconds of white noise with gaps. In number `target`, one ear's phase is turned over around 600 Hz."""
    rng, rate = np.random.default_rng([target, variant]), NOISE_RATE
    band = np.abs(np.fft.rfftfreq(rate, 1 / rate) - PITCH) <= PITCH * PITCH_WIDTH
    fade = np.minimum(np.minimum(np.arange(rate), np.arange(rate)[::-1]) / (0.02 * rate), 1)
    parts = []
    for number in (1, 2, 3):
        left = 0.06 * rng.standard_normal(rate)
        right = np.fft.irfft(np.fft.rfft(left) * np.where(band, -1, 1), rate) if number == target else left
        parts += [np.zeros((rate // 2, 2)), np.column_stack([left, right]) * fade[:, None]]
    return np.concatenate(parts)


def _file(name: str, rate: int, make: Callable[[], Samples]) -> Path:
    path = Path(settings.EARWITNESS_HOME) / "sounds" / f"{name}.wav"
    if not path.exists():
        samples, out = make(), io.BytesIO()
        with wave.open(out, "wb") as file:
            file.setparams((samples.shape[1], 2, rate, len(samples), "NONE", ""))
            file.writeframes((samples * 32767).astype("<i2").tobytes())
        write_whole(path, out.getvalue())
    return path
