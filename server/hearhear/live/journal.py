"""Numbers a room's events, and has them kept before anyone sees them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from itertools import count
from typing import Protocol

from hearhear.events import Event, Health
from hearhear.live.log import EventLog

log = logging.getLogger(__name__)

_MOST_UNKEPT_EVENTS = 100_000


class Keeper(Protocol):
    def keep(self, events: Sequence[Event]) -> None:
        """It may block, and raises if it cannot."""


class Journal:
    def __init__(self, keeper: Keeper, earlier: Sequence[Event], last_seq: int) -> None:
        self.log = EventLog()
        self.log.extend(earlier)
        self._keeper = keeper
        self._seq = count(last_seq + 1)
        self._events: list[Event] = []
        self._unkept: list[Event] = []
        self._is_failing = False

    def add(self, *events: Event) -> None:
        self._events += [event.model_copy(update={"seq": next(self._seq)}) for event in events]

    async def publish(self, before_strike: Callable[[], Awaitable[None]]) -> None:
        """A disk that fails does not stop the meeting. Its events are kept once it mends."""
        if not self._events:
            return
        events, self._events = self._events, []
        if any(map(self._is_strike, events)):
            await before_strike()
        self._unkept = self._unkept[-_MOST_UNKEPT_EVENTS:] + events
        try:
            await asyncio.to_thread(self._keeper.keep, self._unkept)
        except Exception as error:
            self._note_failure(error)
        else:
            self._unkept = []
            if self._is_failing:
                self._is_failing = False
                self.add(Health(id="store", state="ok", message="The meeting is being saved."))
        self.log.extend(events)

    def _is_strike(self, event: Event) -> bool:
        earlier = self.log.get(event.type, event.id)
        return event.type == "utterance" and not event.text and getattr(earlier, "final", False)

    def _note_failure(self, error: Exception) -> None:
        if not self._is_failing:
            self._is_failing = True
            log.error("Cannot save a meeting: %s", error)
            message = "The meeting goes on, but cannot be saved. The server's disk may be full."
            self.add(Health(id="store", state="broken", message=message))
