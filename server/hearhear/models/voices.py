"""The two models that tell voices apart: who speaks when, and what each of them sounds like."""

import math
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hearhear.models.cache import exported
from hearhear.models.runtime import open_session
from hearhear.models.spectrogram import mel
from hearhear.signals import SAMPLE_RATE, Samples, Vectors

SEGMENTATION = "onnx-community/pyannote-segmentation-3.0"
STEP_SECONDS = 270 / SAMPLE_RATE
NOBODY, OVERLAP = 0, 4
"""The segmentation's other labels, 1 to 3, are speakers, numbered afresh in each stretch."""
NOT_INSTALLED = (
    "Voices on one channel are not told apart. For that, run `pip install --no-deps "
    "resemblyzer==0.1.4` in hearhear's environment."
)

_FIELD_SAMPLES = 991  # what the segmentation hears of each step
_BANDS = 40
_WINDOW_HOPS = 160  # the encoder was trained on 1.6 s
_FADING = 0.06  # less than a window is less like every voice, by its share to this power
_LOUDNESS = 10 ** (-24 / 20)  # it reads powers and not their logarithms, so the level matters


def is_installed() -> bool:
    return find_spec("resemblyzer") is not None


class VoiceModels:
    def __init__(self, segmentation: Path, encoder: Path) -> None:
        self._segmentation = open_session(segmentation / "segmentation.onnx")
        self._encoder = open_session(encoder / "encoder.onnx")

    @classmethod
    def load(cls) -> Self:
        return cls(
            exported("hearhear.models.export.segmentation", SEGMENTATION),
            exported("hearhear.models.export.resemblyzer", "Resemblyzer", version("resemblyzer")),
        )

    def who_speaks(self, samples: Samples) -> NDArray[np.intp]:
        """A label for each STEP_SECONDS."""
        padded = np.pad(samples, _FIELD_SAMPLES // 2)
        scores = self._segmentation.run(None, {"input_values": padded[None, None]})[0][0]
        return np.asarray(np.minimum(scores.argmax(axis=1), OVERLAP))

    def embed(self, samples: Samples) -> Vectors:
        """The mean of its windows' unit vectors, so a product of two is their mean cosine."""
        powers = mel(samples * (_LOUDNESS / (samples.std() + 1e-9)), _BANDS)
        fading = min(len(powers) / _WINDOW_HOPS, 1) ** _FADING
        # Cut short, any two voices would be alike, so a word is repeated until it fills a window.
        powers = np.pad(powers, ((max(_WINDOW_HOPS - len(powers), 0), 0), (0, 0)), "wrap")
        spare = len(powers) - _WINDOW_HOPS
        starts = np.linspace(0, spare, 1 + math.ceil(2 * spare / _WINDOW_HOPS)).astype(int)
        windows = np.stack([powers[at : at + _WINDOW_HOPS] for at in starts], axis=1)
        voices = self._encoder.run(None, {"mels": windows.astype(np.float32)})[0]
        units = voices / (np.linalg.norm(voices, axis=1)[:, None] + 1e-9)
        return np.asarray(units.mean(axis=0) / fading)
