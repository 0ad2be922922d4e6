"""Stores a meeting's changes before any subscriber sees them."""

import asyncio
import logging
from collections.abc import Callable
from typing import Protocol

from hearhear import metrics
from hearhear.errors import UserError
from hearhear.events import Health
from hearhear.meeting.core import Change, Meeting
from hearhear.rooms.feed import EventFeed

log = logging.getLogger(__name__)


class Keeper(Protocol):
    def keep(self, change: Change) -> None:
        """Stores a change atomically. It may block, and raises if it fails."""


class Journal:
    """A failing disk does not stop the meeting. Changes are held until it recovers."""

    def __init__(self, meeting: Meeting, keeper: Keeper, clock: Callable[[], float]) -> None:
        self.feed = EventFeed()
        self.feed.extend(meeting.events())
        self._meeting = meeting
        self._keeper = keeper
        self._clock = clock
        self._saving = asyncio.Lock()
        self._unsaved = Change()
        self.is_saved = True
        self.problem = ""

    async def save(self) -> None:
        """Stores and then sends all that the meeting has taken in. It does not raise."""
        async with self._saving:
            while news := await self._save():
                self._meeting.observe([news], self._clock())

    async def _save(self) -> Health | None:
        """Returns a health event if the disk has just failed or recovered."""
        change, was_saved = self._meeting.commit(), self.is_saved
        self._unsaved.extend(change)
        try:
            if self._unsaved.entries or self._unsaved.events:
                with metrics.DELAY.labels("store").time():
                    await asyncio.to_thread(self._keeper.keep, self._unsaved)
            self._unsaved, self.is_saved = Change(), True
        except Exception as error:
            is_explained = isinstance(error, UserError)
            self.problem = str(error) if is_explained else "The server's log says why."
            if was_saved:
                log.exception("Cannot save a meeting.")
            self.is_saved = False
        self.feed.extend(change.events)
        if self.is_saved == was_saved:
            return None
        if self.is_saved:
            return Health(id="store", state="ok", message="The meeting is being saved.")
        message = f"The meeting goes on, but cannot be saved. {self.problem}"
        return Health(id="store", state="broken", message=message)
