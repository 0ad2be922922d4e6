"""Listens to all of a room's microphones in step, one frame at a time."""

from collections.abc import Mapping
from itertools import count

import numpy as np

from hearhear.audio.crosstalk import LOOKAHEAD_FRAMES, Crosstalk
from hearhear.audio.utterances import Clip, Segmenter
from hearhear.audio.voice import FRAME_SAMPLES, FRAME_SECONDS, VoiceDetector
from hearhear.signals import Samples

_SILENCE = np.zeros(FRAME_SAMPLES, np.float32)


class Listener:
    def __init__(self, time: float = 0, first_number: int = 1) -> None:
        self._position = round(time / FRAME_SECONDS)
        self._ids = (f"u{number}" for number in count(first_number))
        self._crosstalk = Crosstalk()
        self._channels: dict[str, tuple[VoiceDetector, Segmenter]] = {}

    @property
    def time(self) -> float:
        return self._position * FRAME_SECONDS

    def add(self, speaker: str) -> None:
        segmenter = Segmenter(speaker, self._position, self._ids.__next__)
        self._channels[speaker] = VoiceDetector(), segmenter
        self._crosstalk.add()

    def remove(self, speaker: str) -> Clip | None:
        """Closes what the person was saying."""
        self._crosstalk.remove(list(self._channels).index(speaker))
        return self._channels.pop(speaker)[1].close()

    def hear(self, audio: Mapping[str, Samples]) -> list[Clip]:
        """Take everyone's next frame. Whoever is left out was silent."""
        self._position += 1
        if not self._channels:
            return []
        samples = [audio.get(speaker, _SILENCE) for speaker in self._channels]
        detectors, segmenters = zip(*self._channels.values(), strict=True)
        verdicts = self._crosstalk.judge(list(map(VoiceDetector.measure, detectors, samples)))
        return [clip for clip in map(Segmenter.push, segmenters, samples, verdicts) if clip]

    def flush(self) -> list[Clip]:
        """Judge the frames that were still waiting for the ones after them."""
        return [clip for _ in range(LOOKAHEAD_FRAMES) for clip in self.hear({})]
