"""Lays one person's audio, as it arrives from the network, on the meeting's clock."""

from collections import deque

import numpy as np

from hearhear.audio.voice import FRAME_SAMPLES
from hearhear.signals import SAMPLE_RATE, Samples

_SLACK = SAMPLE_RATE // 100  # timestamps and the resampler disagree by less than this
_MOST_AHEAD = SAMPLE_RATE // 25
_MOST_BUFFERED = 30 * SAMPLE_RATE
_QUIET_RATIO = 4
_NOISE_PACKETS = 200


class Channel:
    """Positions are samples from the meeting's start.

    Late audio is moved forward rather than lost. The channel then runs ahead of the clock, as it
    also does when the sender's clock is fast, and quiet packets are dropped until it is back.
    """

    def __init__(self, position: int) -> None:
        self._buffer: Samples = np.empty(0, np.float32)
        self._position = position
        self._offset: int | None = None
        self._peaks: deque[float] = deque(maxlen=_NOISE_PACKETS)

    @property
    def has_frame(self) -> bool:
        return len(self._buffer) >= FRAME_SAMPLES

    def write(self, samples: Samples, stream_time: float, now: float) -> None:
        """`now` is the meeting's time at which a punctual packet would end."""
        if not len(samples):
            return
        punctual = round(now * SAMPLE_RATE) - len(samples)
        stamp = round(stream_time * SAMPLE_RATE)
        end = self._position + len(self._buffer)
        if self._offset is None:
            self._offset = punctual - stamp
        # Loss and DTX leave holes, but no hole can reach into the future.
        start = min(stamp + self._offset, punctual)
        hole = start - end if start - end > _SLACK else 0
        self._offset = end + hole - stamp

        peak = float(np.abs(samples).max())
        self._peaks.append(peak)
        lead = end - punctual
        if lead > _MOST_BUFFERED or (lead > _MOST_AHEAD and self._is_quiet(peak)):
            self._offset -= len(samples)
            return
        if lead < -_MOST_AHEAD and not hole and self._is_quiet(peak):
            hole = _SLACK  # a slow clock, or a slower network than at first
            self._offset += hole
        self._buffer = np.concatenate([self._buffer, np.zeros(hole, np.float32), samples])

    def read(self) -> Samples:
        """The next frame, with silence for what has not come."""
        frame, self._buffer = self._buffer[:FRAME_SAMPLES], self._buffer[FRAME_SAMPLES:]
        self._position += FRAME_SAMPLES
        return (
            frame if len(frame) == FRAME_SAMPLES else np.pad(frame, (0, FRAME_SAMPLES - len(frame)))
        )

    def _is_quiet(self, peak: float) -> bool:
        return peak <= _QUIET_RATIO * min(self._peaks) or peak < max(self._peaks) / 100
