"""What one microphone holds in each 20 ms frame: how loud it is, and whether it is a voice."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import webrtcvad

from hearhear.signals import SAMPLE_RATE, Samples

FRAME_SAMPLES = 320
FRAME_SECONDS = FRAME_SAMPLES / SAMPLE_RATE

_WINDOW = np.hanning(2 * FRAME_SAMPLES)  # two frames hold three periods of a deep voice
_FFT = 1024
_HERTZ = np.fft.rfftfreq(_FFT, 1 / SAMPLE_RATE)
_BAND_EDGES = np.searchsorted(_HERTZ, [100, 300, 500, 750, 1000, 1400, 1900, 2600, 3600])
BANDS = len(_BAND_EDGES) - 1
_FULL_SCALE = _FFT * (_WINDOW**2).sum() / 2
_SILENCE_DB = -100.0
NOTHING_DB = -200.0

_FLOOR_FRAMES = 200  # nobody talks for 4 s without one quiet frame
_ABOVE_FLOOR_DB = 8
_UNDER_PEAK_DB = 36  # anything fainter is the echo of a word, and waiting it out only adds delay
_PEAK_DECAY_DB = 0.1  # a frame
_VAD_MODE = 2
_PCM = np.float32(32767)
_VAD_FLOOR_DB = -60  # webrtcvad is deaf to a quiet microphone, so its floor is raised to this
_VAD_MOST_GAIN_DB = 20

_PITCH_LAGS = slice(SAMPLE_RATE // 400, SAMPLE_RATE // 70)
_HARMONICS = np.interp(_HERTZ[: _BAND_EDGES[-1]], [100, 400, 2500, 3500], [0, 1, 1, 0])
_WINDOW_SIMILARITY = np.fft.irfft(np.abs(np.fft.rfft(_WINDOW, _FFT)) ** 2)
_LAG_WEIGHTS = (_WINDOW_SIMILARITY[0] / _WINDOW_SIMILARITY[_PITCH_LAGS]) ** 0.5
_PERIODIC = 0.135  # breath on a real headset passes this in under 3% of its frames

_CONTRAST = 1.5  # so that a faint leak under another voice counts for little
_SMOOTHING = np.full(17, 1 / 17, np.float32)  # wider than the space between two harmonics


@dataclass(frozen=True)
class Frame:
    """Levels are in dB under full scale."""

    spectrum: Samples
    bands: Samples
    level: float
    floor: float
    active: bool
    voiced: bool

    @cached_property
    def ripple(self) -> Samples:
        """Of the spectrum, at unit length. It follows the pitch, and not the vowel."""
        peaks, half = self.spectrum.astype(np.float32) ** _CONTRAST, len(_SMOOTHING) // 2
        mirrored = np.concatenate([peaks[:half][::-1], peaks, peaks[-half:][::-1]])
        ripple = peaks - np.convolve(mirrored, _SMOOTHING, "valid")
        return np.asarray(ripple / np.float32(np.sqrt(ripple @ ripple) + 1e-12))


NOTHING = Frame(
    spectrum=np.zeros(_BAND_EDGES[-1] - _BAND_EDGES[0], np.float32),
    bands=np.full(BANDS, NOTHING_DB, np.float32),
    level=_SILENCE_DB,
    floor=_SILENCE_DB,
    active=False,
    voiced=False,
)


class VoiceDetector:
    """webrtcvad takes breath and typing for speech, so a voice must also have a pitch."""

    def __init__(self) -> None:
        self._vad = webrtcvad.Vad(_VAD_MODE)
        self._previous: Samples | None = None
        self._levels = deque([math.inf] * _FLOOR_FRAMES, _FLOOR_FRAMES)
        self._peak = self._floor = _SILENCE_DB

    def miss(self) -> Frame:
        """A frame did not come, which says nothing about the noise."""
        self._previous = None
        return replace(NOTHING, floor=self._floor)

    def window(self, samples: Samples) -> tuple[Samples, Samples]:
        previous, self._previous = self._previous, samples
        return samples if previous is None else previous, samples

    def judge(self, samples: Samples, spectrum: Samples, bands: Samples, level: float) -> Frame:
        oldest = self._levels[0]
        self._levels.append(level)
        is_stale = oldest <= self._floor or oldest == math.inf
        self._floor = floor = min(self._levels) if is_stale else min(self._floor, level)
        faintest = max(floor + _ABOVE_FLOOR_DB, self._peak - _UNDER_PEAK_DB)
        active = self._is_speech(samples, floor) and level > faintest
        voiced = active and _periodicity(spectrum) > _PERIODIC
        self._peak = max(self._peak - _PEAK_DECAY_DB, level if voiced else _SILENCE_DB)
        return Frame(spectrum[_BAND_EDGES[0] :], bands, level, floor, active, voiced)

    def _is_speech(self, samples: Samples, floor: float) -> bool:
        gain = 10 ** (min(max(_VAD_FLOOR_DB - floor, 0), _VAD_MOST_GAIN_DB) / 20)
        pcm = np.minimum(np.maximum(samples * np.float32(gain * _PCM), -_PCM), _PCM)
        return bool(self._vad.is_speech(pcm.astype(np.int16).tobytes(), SAMPLE_RATE))


def measure(detectors: Mapping[str, VoiceDetector], audio: Mapping[str, Samples]) -> list[Frame]:
    """Each detector's next frame. They share one FFT, as NumPy's cost is mostly for each call."""
    frames = {}
    if heard := [name for name in detectors if name in audio]:
        windows = np.array([detectors[name].window(audio[name]) for name in heard])
        windows = windows.reshape(len(heard), -1) * _WINDOW
        spectra = np.abs(np.fft.rfft(windows, _FFT)[:, : _BAND_EDGES[-1]])
        powers = np.add.reduceat(spectra * spectra, _BAND_EDGES[:-1], axis=1) / _FULL_SCALE
        powers += 10 ** (_SILENCE_DB / 10) / BANDS
        bands = 10 * np.log10(powers)
        for at, (name, own) in enumerate(zip(heard, powers.tolist(), strict=True)):
            level = 10 * math.log10(sum(own))
            frames[name] = detectors[name].judge(audio[name], spectra[at], bands[at], level)
    return [frames.get(name) or detector.miss() for name, detector in detectors.items()]


def _periodicity(spectrum: Samples) -> float:
    """Autocorrelation at the best pitch, of a flattened spectrum so that no one peak decides."""
    similarity = np.fft.irfft(np.sqrt(spectrum) * _HARMONICS, _FFT)
    return float((similarity[_PITCH_LAGS] * _LAG_WEIGHTS).max() / similarity[0])
