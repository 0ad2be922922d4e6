"""Tells a device that has gone offline from one whose sound alone has stopped."""

from typing import Literal

Flow = Literal["flowing", "stalled", "lost"]

_SILENT_SECONDS = 2  # so that a page shows it within 3
_PAUSE_SECONDS = 0.5  # even with DTX, browsers send sound every 0.4 s
_CHECKS_SECONDS = 7  # with no media to send, they still check the connection every 4 to 6 s
_STARTING_SECONDS = 5  # a program may connect all of its people before it plays any


class Liveness:
    def __init__(self, now: float) -> None:
        self.last_datagram = self.last_sound = now
        self._starts_by = now + _STARTING_SECONDS
        self._soundless_from = float("inf")  # the first datagram well after the last sound

    def note_datagram(self, now: float) -> None:
        if now < self._starts_by:
            self.last_sound = now
        elif now - self.last_datagram > _CHECKS_SECONDS:
            self._soundless_from = now
        elif now - self.last_sound > _PAUSE_SECONDS:
            self._soundless_from = min(self._soundless_from, now)
        self.last_datagram = now

    def note_sound(self, now: float) -> None:
        self.last_sound = self._starts_by = now
        self._soundless_from = float("inf")

    def is_offline(self, now: float) -> bool:
        return now - self.last_datagram >= _CHECKS_SECONDS

    def flow(self, now: float) -> Flow:
        if now - self.last_sound <= _SILENT_SECONDS:
            return "flowing"
        # When a network comes back, other datagrams may lead the sound by a moment.
        is_soundless = now - self._soundless_from > _PAUSE_SECONDS
        return "stalled" if is_soundless and not self.is_offline(now) else "lost"
