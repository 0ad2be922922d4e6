"""Relates one stream's RTP timestamps to the meeting's clock."""

from collections import deque

MOST_JITTER_SECONDS = 0.25

_WINDOW_SECONDS = 2  # long enough to hold a punctual packet, and short enough to follow drift
_BREAK_SECONDS = 0.5  # a packet later than this is from a sender that stalled or restarted


class RtpClock:
    """A packet's transit is its arrival less its stamp. The quickest one shows the offset."""

    def __init__(self, ticks_per_second: int) -> None:
        self._rate = ticks_per_second
        self._ticks: int | None = None
        # Sliding extremes, as (arrival, transit). The first of each is the window's.
        self._quickest: deque[tuple[float, float]] = deque()
        self._slowest: deque[tuple[float, float]] = deque()

    @property
    def offset(self) -> float:
        return self._quickest[0][1]

    @property
    def jitter(self) -> float:
        return min(self._slowest[0][1] - self.offset, MOST_JITTER_SECONDS)

    def stamp(self, timestamp: int) -> float:
        """Converts an RTP timestamp to seconds. They have 32 bits, start anywhere, and wrap."""
        last = timestamp if self._ticks is None else self._ticks
        self._ticks = last + (timestamp - last + 2**31) % 2**32 - 2**31
        return self._ticks / self._rate

    def lateness(self, stamp: float, arrival: float) -> float:
        return arrival - stamp - self.offset if self._quickest else 0

    def is_break(self, stamp: float, arrival: float) -> bool:
        return self.lateness(stamp, arrival) > _BREAK_SECONDS

    def note(self, stamp: float, arrival: float) -> None:
        transit = arrival - stamp
        if self.is_break(stamp, arrival):
            self._quickest.clear()
        for extremes, sign in (self._quickest, 1), (self._slowest, -1):
            while extremes and sign * extremes[-1][1] >= sign * transit:
                extremes.pop()
            extremes.append((arrival, transit))
            while extremes[0][0] < arrival - _WINDOW_SECONDS:
                extremes.popleft()
