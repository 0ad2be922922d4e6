"""The jitter buffer: it places one person's sound on the meeting's clock."""

from collections import deque
from itertools import islice

import numpy as np

from hearhear.audio.vad import FRAME_SAMPLES, FRAME_SECONDS
from hearhear.signals import SAMPLE_RATE, Samples

PATIENCE_SECONDS = 0.15  # how long the room waits for a late channel

_SLACK = SAMPLE_RATE // 100  # timestamps and the resampler disagree by less than this
_MOST_EARLY = 6 * _SLACK  # past this, a gap is inserted even within speech
_MOST_LATE = 3 * _SLACK
_MOST_BUFFERED = 30 * SAMPLE_RATE
_QUIET_RATIO = 4
_NOISE_PACKETS = 100
_PAUSE_PACKETS = 3  # a shorter quiet is a consonant


class PlayoutBuffer:
    """Positions are samples from the meeting's start.

    Late sound is moved forward rather than lost. The channel then runs ahead of the clock, as it
    also does when the sender's clock is fast, and quiet packets are dropped until it is back.
    """

    def __init__(self, position: int) -> None:
        self._pieces: deque[tuple[int, Samples]] = deque()
        self._position = self._end = position
        self._peaks: deque[float] = deque(maxlen=_NOISE_PACKETS)

    @property
    def has_frame(self) -> bool:
        return self._end >= self._position + FRAME_SAMPLES

    def write(self, samples: Samples, due: float, jitter: float) -> bool:
        """`due` is when the samples would have arrived with the least network delay.

        Gives False if there was no room for them.
        """
        self._peaks.append(float(np.abs(samples).max()))
        start = max(self._end, self._position)
        # Jitter beyond the room's wait needs extra delay, which is added in a pause and not a word.
        cushion = max(jitter + FRAME_SECONDS - PATIENCE_SECONDS, 0)
        early = round((due + cushion) * SAMPLE_RATE) - len(samples) - start
        if early - cushion * SAMPLE_RATE > _MOST_EARLY or (early > _SLACK and self._is_quiet):
            start += early
        elif -early > _MOST_LATE and self._is_quiet:
            return True
        elif -early > _MOST_BUFFERED:
            return False
        self._pieces.append((start, samples))
        self._end = start + len(samples)
        return True

    def read(self) -> Samples | None:
        """The next frame, or None if no part of it came."""
        first, frame = self._position, None
        self._position = last = first + FRAME_SAMPLES
        while self._pieces and self._pieces[0][0] < last:
            start, samples = self._pieces[0]
            if frame is None:
                frame = np.zeros(FRAME_SAMPLES, np.float32)
            part, at = samples[max(first - start, 0) : last - start], max(start - first, 0)
            frame[at : at + len(part)] = part
            if start + len(samples) > last:
                break
            self._pieces.popleft()
        return frame

    @property
    def _is_quiet(self) -> bool:
        peak = max(islice(reversed(self._peaks), _PAUSE_PACKETS))
        return peak <= _QUIET_RATIO * min(self._peaks) or peak < max(self._peaks) / 100
