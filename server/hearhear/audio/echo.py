"""Finds the late copies of someone's voice that a loudspeaker puts into another microphone.

Among so many delays, one word matches at some delay by chance. A real echo keeps its delay, so
the evidence for each is added up over all that the microphone has heard.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hearhear.audio.crosstalk import LOOKAHEAD_FRAMES
from hearhear.audio.vad import Frame

LATEST_FRAMES = 80  # a call's round trip and a sound card's buffers, with room to spare

_DELAYS = np.arange(LATEST_FRAMES + 1)
_FLANK_FRAMES = 7  # a steady voice matches at any delay, so an echo must be a local peak
_PRIOR_FRAMES = 15  # frames of zero similarity, so that one steady vowel proves nothing
_PATH_SIMILARITY = 0.25
_COPY_SHARE = 0.5  # an echo has at least this share of its path's usual similarity
_JITTER_FRAMES = 3
_KEPT_SHARE = 0.995  # decay of the evidence per frame, since a network's delay drifts


@dataclass(frozen=True, slots=True)
class Echo:
    delay: int
    louder_db: float


class EchoPath:
    """The path by which one person's voice echoes into another's microphone."""

    def __init__(self) -> None:
        self._likeness = np.zeros(len(_DELAYS))
        self._frames = np.zeros(len(_DELAYS))

    def find(self, heard: Sequence[Frame], source: Sequence[Frame], *, learn: bool) -> Echo | None:
        """`source` is the owner's own voice, from LATEST_FRAMES before `heard` until its end."""
        voiced = np.flatnonzero([frame.voiced for frame in heard])
        spoken = np.array([frame.voiced for frame in source])
        earlier = voiced + LATEST_FRAMES - _DELAYS[:, None]
        if not spoken[earlier].any():
            return None
        pairs = np.zeros((len(voiced), len(source)), np.float32)
        ripples = np.array([frame.ripple for frame in source if frame.voiced])
        pairs[:, spoken] = np.array([heard[at].ripple for at in voiced]) @ ripples.T
        scores = pairs[np.arange(len(voiced)), earlier]
        frames = spoken[earlier].sum(axis=1)
        likeness = self._likeness * _KEPT_SHARE**frames + scores.sum(axis=1)
        frames = self._frames * _KEPT_SHARE**frames + frames
        usual = likeness / (frames + _PRIOR_FRAMES)
        strengths = _prominence(usual)
        levels = np.array([heard[at].level for at in voiced])
        weights = 10 ** (levels / 20)
        is_near = np.abs(_DELAYS - _DELAYS[strengths.argmax()]) <= _JITTER_FRAMES
        fits = np.where(is_near, scores @ weights / weights.sum(), -1)
        is_copy = (
            strengths.max() > _PATH_SIMILARITY
            and fits.max() > _COPY_SHARE * usual[strengths.argmax()]
        )
        # Once a path is known, the person's own words say nothing against it.
        if is_copy or (learn and strengths.max() <= _PATH_SIMILARITY):
            self._likeness, self._frames = likeness, frames
        if not is_copy:
            return None
        best = int(fits.argmax())
        louder = np.median(levels - [source[at].level for at in earlier[best]])
        return Echo(int(_DELAYS[best]), float(louder))


def _prominence(similarity: NDArray[np.float64]) -> NDArray[np.float64]:
    """How far each delay's similarity exceeds its neighbours'.

    It is 0 at a direct leak's delays.
    """
    flanks = np.pad(similarity, _FLANK_FRAMES)
    beside = np.maximum(flanks[: -2 * _FLANK_FRAMES], flanks[2 * _FLANK_FRAMES :])
    return np.where(_DELAYS > LOOKAHEAD_FRAMES, similarity - np.maximum(beside, 0), 0)
