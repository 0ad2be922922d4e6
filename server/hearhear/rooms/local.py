"""Runs rooms in this process."""

import asyncio
import logging
from collections.abc import Callable
from functools import cache
from weakref import WeakSet

from hearhear.events import SeatKind
from hearhear.pipeline import Models
from hearhear.rooms.backend import FullError, Setup
from hearhear.rooms.room import LiveRoom
from hearhear.wording import N_

log = logging.getLogger(__name__)

_MOST_BUSY = 0.85  # past this share of the model threads' time, queues grow quickly
_MOST_BACKLOG_SECONDS = 2


class _AdmittedRoom(LiveRoom):
    """It counts against the capacity from its first microphone, since until then it is free."""

    def __init__(self, models: Models, setup: Setup, check_capacity: Callable[[], None]) -> None:
        super().__init__(models, setup)
        self._check_capacity = check_capacity
        self._has_begun = bool(setup.earlier)
        self._offers = 0

    @property
    def is_listening(self) -> bool:
        return bool(self._offers) or not self._seats.is_empty

    async def connect(
        self, speaker: str, offer: str, muted: bool, camera: bool, kind: SeatKind = "person"
    ) -> str:
        if not (self._has_begun or self.is_listening):
            self._check_capacity()
        self._offers += 1
        try:
            answer = await super().connect(speaker, offer, muted, camera, kind)
        finally:
            self._offers -= 1
        self._has_begun = True
        return answer


class LocalBackend:
    """A meeting that has begun is better slow than stopped, so only new ones are refused."""

    def __init__(self, models: Models, most_rooms: int) -> None:
        self._most_rooms = most_rooms
        self._rooms: WeakSet[_AdmittedRoom] = WeakSet()
        self._models = models
        self._models_for = cache(models.for_language)

    @property
    def device(self) -> str:
        return self._models.device.name

    async def models(self, language: str | None) -> Models:
        if language in (None, self._models.language):
            return self._models
        return await asyncio.to_thread(self._models_for, language)

    async def open(self, setup: Setup) -> LiveRoom:
        if not setup.earlier:
            self._check_capacity()
        models = await self.models(setup.language)
        room = await asyncio.to_thread(_AdmittedRoom, models, setup, self._check_capacity)
        self._rooms.add(room)
        return room

    def _check_capacity(self) -> None:
        workers = self._models.workers
        is_overloaded = workers.busy > _MOST_BUSY or workers.backlog > _MOST_BACKLOG_SECONDS
        listening = sum(room.is_listening for room in self._rooms)
        # With no room listening, the load is that of one which has just ended, and soon passes.
        if listening >= (1 if is_overloaded else self._most_rooms):
            about = {"listening": listening, "most_rooms": self._most_rooms, "busy": workers.busy}
            log.warning("A meeting was refused, for lack of capacity.", extra=about)
            raise FullError(
                N_("The server is busy with other meetings, and cannot start this one. Try later.")
            )
