"""Counts the packets of one person's sound that never arrived, and says whose fault that was."""

from collections import deque
from collections.abc import Callable
from typing import Literal

from hearhear import metrics
from hearhear.events import Health
from hearhear.wording import N_

Cause = Literal["server", "network", "device"]

_OVERFLOW_SECONDS = 2  # the smallest socket buffers hold this much, so a shorter wait loses nothing
_WINDOW_SECONDS = 5
_NOTICED_SECONDS = 1  # of loss in that window. Opus can conceal less than this


class PacketLoss:
    def __init__(self, speaker: str, announce: Callable[[Health], None]) -> None:
        self._speaker = speaker
        self._announce = announce
        self._sequence: int | None = None
        self._stalled = self._dropped = float("-inf")
        self._missing: deque[tuple[float, float]] = deque()  # each gap's end and length
        self._missing_seconds = 0.0
        self._reported: Cause | None = None
        self.stopped_at: float | None = None
        """When their sound stopped, if their device is still online."""

    @property
    def is_shed(self) -> bool:
        return self._reported == "server"

    def note_wait(self, seconds: float, now: float) -> None:
        """A packet waited that long for this process to read it."""
        if seconds > _OVERFLOW_SECONDS:
            self._stalled = now

    def note_played(self, sequence: int, gap_seconds: float, due: float, now: float) -> None:
        """Call it in packet order. A gap in time alone is no loss: a sender may skip silences."""
        last, self._sequence = self._sequence, sequence
        lost = 0 if last is None else (sequence - last - 1) % 2**16
        if not 0 < lost < 2**15 or gap_seconds <= 0:
            return
        if now - self._stalled < _OVERFLOW_SECONDS:
            self.note_dropped(lost, due - gap_seconds, now)
        else:
            metrics.LOST_PACKETS.labels("network").inc(lost)
            self._missing.append((due, gap_seconds))
            self._missing_seconds += gap_seconds

    def note_dropped(self, packets: int, since: float, now: float) -> None:
        """Counts packets that reached this machine, and that the server itself dropped."""
        metrics.LOST_PACKETS.labels("server").inc(packets)
        metrics.SHED.labels("sound packets").inc(packets)
        self._dropped = now
        self._report("server", since)

    def check(self, now: float) -> None:
        while self._missing and self._missing[0][0] < now - _WINDOW_SECONDS:
            self._missing_seconds -= self._missing.popleft()[1]
        least = _NOTICED_SECONDS / (2 if self._reported else 1)  # so that it does not flicker
        if now - self._dropped < _WINDOW_SECONDS:
            return
        if self.stopped_at is not None:
            self._report("device", self.stopped_at)
        elif self._missing_seconds >= least:
            end, seconds = self._missing[0]
            self._report("network", end - seconds)
        else:
            self._report(None)

    def close(self) -> None:
        self._report(None)

    def _report(self, cause: Cause | None, since: float | None = None) -> None:
        if cause == self._reported:
            return
        self._reported, name = cause, self._speaker
        state, message = {
            "server": (
                "shed",
                N_("The server was overloaded, and lost some of {name}'s sound.").format(name=name),
            ),
            "network": (
                "broken",
                N_("Some of {name}'s sound was lost on its way to the server.").format(name=name),
            ),
            "device": (
                "broken",
                N_("{name}'s device was online, but sent no sound.").format(name=name),
            ),
            None: ("ok", f"{name}'s sound is no longer being lost."),
        }[cause]
        news = {"id": f"sound:{name}", "state": state, "speaker": name, "message": message}
        self._announce(Health.model_validate(news | {"since": since and max(since, 0)}))
