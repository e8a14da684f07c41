"""Timbre, rhythm and harmony of a clip, as short vectors."""

import librosa
import numpy as np
import soxr

from recommender.audio.clips import RATE, Samples

_RATE = 22_050
_HOP = 512
_FRAMES_PER_SECOND = _RATE / _HOP


def describe(samples: Samples) -> dict[str, list[float]]:
    mono = soxr.resample(samples.mean(axis=1), RATE, _RATE)
    power = np.abs(librosa.stft(mono, n_fft=2048, hop_length=_HOP)) ** 2
    mel = librosa.power_to_db(librosa.feature.melspectrogram(S=power, sr=_RATE, n_mels=64))
    vectors = {"timbre": _timbre(mel), "rhythm": _rhythm(mel), "harmony": _harmony(power)}
    return {name: np.nan_to_num(vector).astype(float).round(5).tolist() for name, vector in vectors.items()}


def _timbre(mel: np.ndarray) -> np.ndarray:
    """The mean and standard deviation of 13 MFCCs."""
    mfcc = librosa.feature.mfcc(S=mel, n_mfcc=13)
    return np.concatenate([mfcc.mean(axis=1), mfcc.std(axis=1)])


def _rhythm(mel: np.ndarray) -> np.ndarray:
    """How strong and how uneven the onsets are, how clear the pulse is, and six bands of its rate."""
    onsets = librosa.onset.onset_strength(S=mel, sr=_RATE)
    varying = onsets - onsets.mean()
    repeats = librosa.autocorrelate(varying, max_size=round(2 * _FRAMES_PER_SECOND))
    clarity = repeats[round(_FRAMES_PER_SECOND / 4) :].max() / (repeats[0] + 1e-9)
    spectrum = np.abs(np.fft.rfft(varying)) ** 2
    hertz = np.fft.rfftfreq(len(varying), 1 / _FRAMES_PER_SECOND)
    bands = np.histogram(hertz, [0.25, 1, 1.75, 2.5, 4, 8, 16], weights=spectrum)[0]
    return np.array([onsets.mean(), onsets.std(), clarity, *np.sqrt(bands / (bands.sum() + 1e-9))])


def _harmony(power: np.ndarray) -> np.ndarray:
    """Interval content, how fast the chords change, and major against minor. The key plays no part."""
    chroma = librosa.feature.chroma_stft(S=power, sr=_RATE, tuning=0, norm=1)
    intervals = np.abs(np.fft.rfft(chroma, axis=0))[1:].mean(axis=1)
    step = round(_FRAMES_PER_SECOND / 2)
    change = np.abs(chroma[:, step:] - chroma[:, :-step]).sum(axis=0).mean()
    major, minor = (
        (chroma + np.roll(chroma, -third, axis=0) + np.roll(chroma, -7, axis=0)).max(axis=0).mean() for third in (4, 3)
    )
    return np.array([*intervals, change, major - minor])
