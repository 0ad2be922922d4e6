"""The meetings that are running. One starts when the first person takes a seat in a room."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from weakref import WeakValueDictionary

from prometheus_client import Gauge

from hearhear.errors import UserError
from hearhear.events import MOST_PEOPLE, Event
from hearhear.meeting import Meeting
from hearhear.meeting.commands import SetAgenda
from hearhear.pipeline import Models
from hearhear.recordings.chores import SWEEP_SECONDS, sweep
from hearhear.recordings.meeting import StoredMeeting
from hearhear.recordings.succession import left_to_review, wind_up
from hearhear.rooms.backend import Backend, FullError, Setup
from hearhear.rooms.local import LocalBackend
from hearhear.rooms.room import EMPTY_SECONDS
from hearhear.rooms.session import MOST_EVENTS_PER_SECOND, Session
from hearhear.store.catalogue import Catalogue
from hearhear.store.disk import DiskFullError
from hearhear.store.events import EventStore
from hearhear.store.media.writer import MediaWriter
from hearhear.store.tables import MeetingRow, RoomRow
from hearhear.translations import ENGLISH
from hearhear.web.messages import MeetingInfo, RoomSettings, Terms
from hearhear.web.policy import Policy
from hearhear.web.public_view import shared_channels
from hearhear.web.running import Running

log = logging.getLogger(__name__)

MOST_MEETINGS = 50  # in one process. A cluster takes what its cores allow
MOST_REMOTE_PEOPLE = 8  # each browser sends its picture to every other one

_RUNNING = Gauge("hearhear_meetings", "Meetings that are running.")


class Meetings:
    """The running meetings. Their rooms run in this process, unless there is a `cluster`."""

    def __init__(
        self, catalogue: Catalogue, models: Models, policy: Policy, cluster: Backend | None = None
    ) -> None:
        self._catalogue = catalogue
        self._policy = policy
        self._local = LocalBackend(models, policy.most_rooms or MOST_MEETINGS)
        self.backend = cluster or self._local
        self._running: dict[str, Running] = {}
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._started = asyncio.Condition()
        self._tasks = asyncio.TaskGroup()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        """On leaving, all that was said is analysed and kept."""
        await asyncio.to_thread(self._catalogue.recover)
        await self._sweep()
        async with self._tasks:
            sweeper = self._tasks.create_task(self._sweep_for_ever())
            yield
            sweeper.cancel()
            for running in self._running.values():
                running.dropped.set()
                self._tasks.create_task(running.session.stop(end=False))

    def is_live(self, room: RoomRow) -> bool:
        return room.id in self._running and not self._running[room.id].over.is_set()

    def check_saved(self, row: MeetingRow) -> None:
        """Refuses a meeting that is not yet saved, since its stored copy may have struck words."""
        if (running := self._running_as(row)) and running.over.is_set():
            problem = running.session.journal.problem or DiskFullError()
            raise UserError(f"This room's last meeting is waiting to be saved. {problem}")

    def info(self, row: MeetingRow) -> MeetingInfo:
        clock, shared = row.seconds, []
        if running := self._running_as(row):
            row = running.row if running.over.is_set() else row  # the catalogue is behind
            clock = running.row.seconds if running.row.ended else running.session.clock()
            shared = shared_channels(running.session.meeting.state.seats.values())
        return MeetingInfo(
            id=row.id,
            started=row.started,
            clock=clock,
            ended=row.ended,
            language=row.language or ENGLISH,
            analysed=row.analysed,
            terms=self._policy.terms(Terms(**row.terms)),
            shared=shared,
        )

    async def models(self, language: str | None) -> Models:
        return await self._local.models(language)

    async def latest(self, room: RoomRow) -> MeetingRow | None:
        return await asyncio.to_thread(self._catalogue.latest, room.id)

    async def current(self, room: RoomRow) -> Running | None:
        """The room's running meeting. One that a restart interrupted is resumed here."""
        async with self._lock(room):
            return await self._resume(room)

    async def current_or_new(self, room: RoomRow) -> Running:
        async with self._lock(room):
            if (running := await self._resume(room)) and not running.session.ended:
                return running
            if running:
                await running.over.wait()
                self.check_saved(running.row)
            if self.backend is self._local and len(self._running) >= MOST_MEETINGS:
                raise FullError(f"The server has {MOST_MEETINGS} meetings running. Try later.")
            settings = RoomSettings(**room.settings)
            terms, usual = self._policy.terms(settings), await self.models(None)
            language = settings.language or usual.language
            row = MeetingRow(
                room_id=room.id,
                terms=terms.model_dump(),
                retention_days=terms.retention_days,
                language=language,
                analysed=usual.bundle.analyses(language),
                earlier_id=await asyncio.to_thread(left_to_review, self._catalogue, room),
            )
            await asyncio.to_thread(self._catalogue.add, row)
            try:
                return await self._launch(room, row, Meeting(), None)
            except Exception:
                await asyncio.to_thread(self._catalogue.erase, row)
                raise

    async def current_or_next(self, room: RoomRow) -> Running:
        await self.current(room)
        async with self._started:
            await self._started.wait_for(lambda: self.is_live(room))
            return self._running[room.id]

    async def events(self, row: MeetingRow) -> list[Event]:
        if running := self._running_as(row):
            return running.session.feed.since(0)
        return await asyncio.to_thread(StoredMeeting(self._catalogue, row).events)

    async def drop(self, room: RoomRow) -> None:
        """End its meeting, which is about to be deleted and so need not wait to be saved."""
        if running := self._running.get(room.id):
            running.dropped.set()
            await running.session.stop(end=True)
            await running.gone.wait()

    def _running_as(self, row: MeetingRow) -> Running | None:
        running = self._running.get(row.room_id)
        return running if running and running.row.id == row.id else None

    def _lock(self, room: RoomRow) -> asyncio.Lock:
        return self._locks.setdefault(room.id, asyncio.Lock())

    async def _resume(self, room: RoomRow) -> Running | None:
        if running := self._running.get(room.id):
            return running
        if not (row := await self.latest(room)) or row.ended:
            return None
        kept = StoredMeeting(self._catalogue, row)
        resumed = await asyncio.to_thread(_resuming_time, kept)
        meeting = await asyncio.to_thread(kept.load, round(resumed * MOST_EVENTS_PER_SECOND))
        if meeting.state.ended is not None:  # the server was killed just as it ended
            await asyncio.to_thread(wind_up, self._catalogue, row, meeting)
            await asyncio.to_thread(self._catalogue.change, row, ended=True, clock=meeting.time)
            return None
        return await self._launch(room, row, meeting, resumed)

    async def _launch(
        self, room: RoomRow, row: MeetingRow, meeting: Meeting, resumed: float | None
    ) -> Running:
        """`resumed` is None for a new meeting."""
        event_store = EventStore(self._catalogue, row)
        setup = await asyncio.to_thread(self._setup, room, row, resumed or 0)
        running = Running(row, Session(self.backend, setup, meeting, event_store, row.seconds))
        if resumed is None:
            await running.session.open()
            await asyncio.to_thread(self._catalogue.make_latest, row)
            if room.agenda:
                await running.session.command(SetAgenda(topics=tuple(room.agenda)), None)
                await asyncio.to_thread(self._catalogue.change, room, agenda=None)
        self._running[room.id] = running
        self._tasks.create_task(self._run(running, event_store))
        async with self._started:
            self._started.notify_all()
        return running

    def _setup(self, room: RoomRow, row: MeetingRow, start: float) -> Setup:
        settings, terms = RoomSettings(**room.settings), self.info(row).terms
        row.retention_days = terms.retention_days
        seats = self._catalogue.seats(row.id)
        can_record = terms.recording and self._catalogue.folder_of(row.id)
        return Setup(
            self._policy.network,
            language=settings.language,
            words_only=terms.words_only,
            vocabulary=settings.vocabulary,
            seating=settings.seating,
            most_people=MOST_REMOTE_PEOPLE if terms.kind == "remote" else MOST_PEOPLE,
            media=MediaWriter(self._catalogue.media_files(row.id)) if can_record else None,
            recorded={seat.name: seat.id for seat in seats if seat.recording_consent},
            names=frozenset(seat.name for seat in seats),
            time=start,
        )

    async def _run(self, running: Running, event_store: EventStore) -> None:
        row = running.row
        ids = {"room_id": row.room_id, "meeting_id": row.id}
        log.info("A meeting started.", extra=ids)
        try:
            with closing(event_store), _RUNNING.track_inprogress():
                await running.run(self._catalogue)
            log.info("A meeting ended." if row.ended else "A meeting was suspended.", extra=ids)
            await self._sweep()
        except Exception:
            log.exception("A meeting failed. It resumes when its people reconnect.", extra=ids)
        finally:
            del self._running[row.room_id]
            running.over.set()
            running.gone.set()

    async def _sweep(self) -> None:
        running = {each.row.id: self.info(each.row).clock for each in self._running.values()}
        await asyncio.to_thread(sweep, self._catalogue, running, self._policy.limits.retention_days)

    async def _sweep_for_ever(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            await self._sweep()


def _resuming_time(kept: StoredMeeting) -> float:
    """A time later than all that is stored, even if the system's clock has been changed."""
    away = time.time() - kept.row.last_active
    # If the clock went back, the meeting may have run on until the next sweep was due.
    resumed = kept.row.seconds + (min(away, EMPTY_SECONDS) if away >= 0 else SWEEP_SECONDS)
    return max(resumed, kept.recorded_seconds)
