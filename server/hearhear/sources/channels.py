"""Tells a file with a microphone on each channel from an ordinary stereo or surround mix."""

from itertools import combinations, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hearhear.signals import SAMPLE_RATE
from hearhear.sources.media import Track, audio_frames

Levels = NDArray[np.float64]
"""One channel's loudness in decibels, a tenth of a second at a time."""

_STEP = SAMPLE_RATE // 10
_STEPS_PER_LOOK = 600
_LOOKS = 15  # stretches that are examined, of a minute each
_FLOOR = 1e-9
_SPEECH_RANGE_DB = 15  # steady noise varies by less
_LOUD_DB = 12
# How far the balance between two channels swings from one person's talk to the other's. A panned
# mix or a stereo microphone gives up to about 20 dB, and it does not depend on the gains.
_APART_DB = 30
_ALIKE_DB = 10  # no two microphones are this alike, but the sides of a surround mix are


def are_separate_microphones(path: Path, channels: int) -> bool:
    tracks = [audio_frames(Track(path, channel=number), _STEP) for number in range(channels)]
    steps = zip(*tracks, strict=False)
    powers: list[list[float]] = []
    for _ in range(_LOOKS):
        more = [[float(each @ each) for each in step] for step in islice(steps, _STEPS_PER_LOOK)]
        if not more:
            break
        powers += more
        if _are_apart(list(10 * np.log10(np.array(powers).T / _STEP + _FLOOR))):
            return True
    return False


def _are_apart(channels: list[Levels]) -> bool:
    speaking = [
        each for each in channels if _peak(each) - np.percentile(each, 5) > _SPEECH_RANGE_DB
    ]
    swings = [_lead(a, b) + _lead(b, a) for a, b in combinations(speaking, 2)]
    return min(swings, default=0) > _ALIKE_DB and float(np.median(swings)) >= _APART_DB


def _peak(levels: Levels) -> float:
    """The level that half a second of the sound reaches, so that a click does not count."""
    return float(np.sort(levels)[-5:][0])


def _lead(own: Levels, other: Levels) -> float:
    return float(np.percentile((own - other)[own >= _peak(own) - _LOUD_DB], 75))
