"""The shapes of the raw signals that every stage shares."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16_000  # what Whisper and Wav2Vec2 were trained on

Samples = NDArray[np.float32]
"""Mono audio at SAMPLE_RATE, with full scale at 1."""

Pixels = NDArray[np.uint8]
"""An upright RGB picture: height, width, colour."""

Vectors = NDArray[np.float32]
"""Encoder output: one row for each window or picture."""

Picture = Callable[[], Pixels]
"""A video frame, converted only if a model gets round to it, and on that model's thread."""
