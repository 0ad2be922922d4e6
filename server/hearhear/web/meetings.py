"""The meetings that are running. One starts when the first person takes a seat in a room."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from functools import cache
from weakref import WeakValueDictionary

from hearhear.errors import UserError
from hearhear.events import Event
from hearhear.live.commands import End
from hearhear.live.room import EMPTY_SECONDS, Room, Setup
from hearhear.pipeline import Models
from hearhear.pipeline.pipeline import MOST_PEOPLE
from hearhear.store.archive import Archive
from hearhear.store.catalogue import Catalogue
from hearhear.store.tables import MeetingRow, RoomRow
from hearhear.web.messages import MeetingInfo, RoomSettings, Terms
from hearhear.web.policy import Policy
from hearhear.web.switchboard import Switchboard

log = logging.getLogger(__name__)

MOST_MEETINGS = 50
MOST_REMOTE_PEOPLE = 8  # each browser sends its picture to every other one

_SWEEP_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Running:
    row: MeetingRow
    room: Room
    switchboard: Switchboard = field(default_factory=Switchboard)
    over: asyncio.Event = field(default_factory=asyncio.Event)


class Meetings:
    def __init__(self, catalogue: Catalogue, models: Models, policy: Policy) -> None:
        self._catalogue = catalogue
        self._policy = policy
        self._models = models
        self.bare_words = models.bundle.bare_words
        self._models_for = cache(models.for_language)
        self._running: dict[str, Running] = {}
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._started = asyncio.Condition()
        self._tasks = asyncio.TaskGroup()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        """On leaving, all that was said is analysed and kept."""
        await self._sweep()
        async with self._tasks:
            sweeper = self._tasks.create_task(self._sweep_for_ever())
            yield
            sweeper.cancel()
            for running in self._running.values():
                running.room.suspend()

    def is_live(self, room: RoomRow) -> bool:
        return room.id in self._running

    def info(self, row: MeetingRow) -> MeetingInfo:
        running = self._running.get(row.room_id)
        is_running = running and running.row.id == row.id
        return MeetingInfo(
            id=row.id,
            started=row.started,
            clock=running.room.clock() if running and is_running else row.seconds,
            ended=row.ended,
            terms=self._policy.terms(Terms(**row.terms)),
        )

    async def models(self, language: str | None) -> Models:
        if language in (None, self._models.language):
            return self._models
        return await asyncio.to_thread(self._models_for, language)

    async def latest(self, room: RoomRow) -> MeetingRow | None:
        return await asyncio.to_thread(self._catalogue.latest, room.id)

    async def current(self, room: RoomRow) -> Running | None:
        """One that a restart cut off goes on from here."""
        async with self._lock(room):
            return await self._resume(room)

    async def current_or_new(self, room: RoomRow) -> Running:
        async with self._lock(room):
            if (running := await self._resume(room)) and not running.room.ended:
                return running
            if running:
                await running.over.wait()
            if len(self._running) >= MOST_MEETINGS:
                raise UserError(f"The server has {MOST_MEETINGS} meetings running. Try later.")
            settings = RoomSettings(**room.settings)
            await self.models(settings.language)
            terms = self._policy.terms(settings)
            row = MeetingRow(
                room_id=room.id, terms=terms.model_dump(), retention_days=terms.retention_days
            )
            return await self._launch(room, await asyncio.to_thread(self._catalogue.add, row))

    async def current_or_next(self, room: RoomRow) -> Running:
        await self.current(room)
        async with self._started:
            await self._started.wait_for(lambda: self.is_live(room))
            return self._running[room.id]

    async def events(self, row: MeetingRow) -> list[Event]:
        if (running := self._running.get(row.room_id)) and running.row.id == row.id:
            return running.room.snapshot()
        with closing(Archive(self._catalogue, row)) as archive:
            return await asyncio.to_thread(archive.events)

    async def end(self, room: RoomRow) -> None:
        if running := self._running.get(room.id):
            with suppress(UserError):  # it is ending already
                running.room.command(End())
            await running.over.wait()

    def _lock(self, room: RoomRow) -> asyncio.Lock:
        return self._locks.setdefault(room.id, asyncio.Lock())

    async def _resume(self, room: RoomRow) -> Running | None:
        if running := self._running.get(room.id):
            return running
        if (row := await self.latest(room)) and not row.ended:
            return await self._launch(room, row, time.time() - row.started)
        return None

    async def _launch(self, room: RoomRow, row: MeetingRow, clock: float = 0) -> Running:
        settings, terms = RoomSettings(**room.settings), self.info(row).terms
        row.retention_days = terms.retention_days
        setup = Setup(
            self._policy.network,
            words_only=terms.words_only,
            vocabulary=settings.vocabulary,
            most_people=MOST_REMOTE_PEOPLE if terms.kind == "remote" else MOST_PEOPLE,
            time=max(clock, 0),
            earlier=await self.events(row),
        )
        models = await self.models(settings.language)
        archive = Archive(self._catalogue, row)
        running = Running(row, Room(models, setup, archive))
        self._running[room.id] = running
        self._tasks.create_task(self._run(running, archive))
        async with self._started:
            self._started.notify_all()
        return running

    async def _run(self, running: Running, archive: Archive) -> None:
        row, room = running.row, running.room
        try:
            with closing(archive):
                await room.run()
            now = time.time()
            await asyncio.to_thread(self._catalogue.change, row, ended=room.ended, last_active=now)
            await self._sweep()
        except Exception:
            log.exception("A meeting failed. It resumes when its people reconnect.")
        finally:
            del self._running[row.room_id]
            running.over.set()

    async def _sweep(self) -> None:
        running = [each.row.id for each in self._running.values()]
        longest = self._policy.limits.retention_days
        try:
            await asyncio.to_thread(self._catalogue.sweep, running, EMPTY_SECONDS, longest)
        except Exception as error:
            log.error("Cannot erase the meetings that have expired: %s", error)

    async def _sweep_for_ever(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            await self._sweep()
