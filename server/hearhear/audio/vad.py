"""What one microphone holds in each 20 ms frame: how loud it is, and whether it is a voice."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np
import webrtcvad
from numpy.typing import NDArray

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
_PEAK_DECAY_DB = 0.1  # per frame
_VAD_MODE = 2
_PCM = np.float32(32767)
_VAD_FLOOR_DB = -60  # webrtcvad is deaf to a quiet microphone, so its floor is raised to this
_VAD_MOST_GAIN_DB = 20

_PITCH_LAGS = slice(SAMPLE_RATE // 400, SAMPLE_RATE // 70)
_HARMONICS = np.interp(_HERTZ[: _BAND_EDGES[-1]], [100, 400, 2500, 3500], [0, 1, 1, 0])
_WINDOW_SIMILARITY = np.fft.irfft(np.abs(np.fft.rfft(_WINDOW, _FFT)) ** 2)
_LAG_WEIGHTS = (_WINDOW_SIMILARITY[0] / _WINDOW_SIMILARITY[_PITCH_LAGS]) ** 0.5
_PERIODIC = 0.135  # breath on a real headset passes this in under 3% of its frames

_SMOOTHING = np.full(17, 1 / 17)  # wider than the space between two harmonics
_MIRRORED = np.pad(np.arange(_BAND_EDGES[-1] - _BAND_EDGES[0]), len(_SMOOTHING) // 2, "symmetric")


@dataclass  # not frozen, which would take several times as long to make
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
        """The spectrum's harmonics without its envelope, as a unit vector.

        It follows the pitch, and not the vowel.
        """
        # The power of 1.5 makes a faint leak under another voice count for little.
        peaks = self.spectrum * np.sqrt(self.spectrum)
        ripple = peaks - np.correlate(peaks[_MIRRORED], _SMOOTHING)
        return np.asarray(ripple / (math.sqrt(ripple @ ripple) + 1e-12), np.float32)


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

    def measure(self, sounds: Sequence[Samples | None]) -> list[Frame]:
        """Frames in a row, which cost little more than one alone.

        None is a frame that did not come, which says nothing about the noise.
        """
        frames = []
        for is_missing, run in groupby(sounds, lambda samples: samples is None):
            if is_missing:
                self._previous = None
                frames += [replace(NOTHING, floor=self._floor) for _ in run]
            else:
                frames += self._measure(np.array(list(run)))
        return frames

    def _measure(self, sounds: Samples) -> Iterator[Frame]:
        first = sounds[:1] if self._previous is None else self._previous
        self._previous = sounds[-1:]
        windows = np.concatenate([np.concatenate([first, sounds[:-1]]), sounds], axis=1)
        spectra = np.abs(np.fft.rfft(windows * _WINDOW, _FFT)[:, : _BAND_EDGES[-1]])
        powers = np.add.reduceat(spectra * spectra, _BAND_EDGES[:-1], axis=1) / _FULL_SCALE
        powers += 10 ** (_SILENCE_DB / 10) / BANDS
        bands, levels = 10 * np.log10(powers), (10 * np.log10(powers.sum(axis=1))).tolist()
        floors = list(map(self._follow_floor, levels))
        periodicity: list[float] = []
        for at, pcm in enumerate(_raised(sounds, floors)):
            level, floor = levels[at], floors[at]
            faintest = max(floor + _ABOVE_FLOOR_DB, self._peak - _UNDER_PEAK_DB)
            active = self._vad.is_speech(pcm.tobytes(), SAMPLE_RATE) and level > faintest
            if active and not periodicity:
                periodicity = _periodicity(spectra)
            voiced = active and periodicity[at] > _PERIODIC
            self._peak = max(self._peak - _PEAK_DECAY_DB, level if voiced else _SILENCE_DB)
            yield Frame(spectra[at, _BAND_EDGES[0] :], bands[at], level, floor, active, voiced)

    def _follow_floor(self, level: float) -> float:
        oldest = self._levels[0]
        self._levels.append(level)
        is_stale = oldest in (self._floor, math.inf) and oldest != level
        self._floor = min(self._levels) if is_stale else min(self._floor, level)
        return self._floor


def _raised(sounds: Samples, floors: list[float]) -> NDArray[np.int16]:
    decibels = [[min(max(_VAD_FLOOR_DB - floor, 0), _VAD_MOST_GAIN_DB)] for floor in floors]
    pcm = sounds * (_PCM * 10 ** (np.array(decibels, np.float32) / 20))
    return np.asarray(np.minimum(np.maximum(pcm, -_PCM), _PCM), np.int16)


def _periodicity(spectra: Samples) -> list[float]:
    """Autocorrelation at the best pitch, of a flattened spectrum so that no one peak decides."""
    similarity = np.fft.irfft(np.sqrt(spectra) * _HARMONICS, _FFT)
    best = (similarity[:, _PITCH_LAGS] * _LAG_WEIGHTS).max(axis=1)
    return list((best / (similarity[:, 0] + 1e-30)).tolist())
