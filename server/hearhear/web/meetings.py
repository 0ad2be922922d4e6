"""The meetings that are running. One starts when the first person takes a seat in a room."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

from prometheus_client import Gauge

from hearhear.errors import UserError
from hearhear.events import MOST_PEOPLE, Event
from hearhear.meeting import Meeting
from hearhear.meeting.commands import SetAgenda
from hearhear.pipeline import Models
from hearhear.recordings.erasures import finish_erasures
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
from hearhear.web.signalling import Signalling

log = logging.getLogger(__name__)

MOST_MEETINGS = 50  # in one process. A cluster takes what its cores allow
MOST_REMOTE_PEOPLE = 8  # each browser sends its picture to every other one

_RUNNING = Gauge("hearhear_meetings", "Meetings that are running.")
_SWEEP_SECONDS = 60
_SAVE_AGAIN_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Running:
    """Once `over`, it is held only for as long as it cannot be saved, or until it is `dropped`."""

    row: MeetingRow
    session: Session
    signalling: Signalling = field(default_factory=Signalling)
    over: asyncio.Event = field(default_factory=asyncio.Event)
    dropped: asyncio.Event = field(default_factory=asyncio.Event)
    gone: asyncio.Event = field(default_factory=asyncio.Event)


class Meetings:
    """Their rooms run in this process, unless it is given a `cluster`."""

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
        """What is stored of a held meeting lacks its end, and may have words that were struck."""
        running = self._running.get(row.room_id)
        if running and running.row.id == row.id and running.over.is_set():
            problem = running.session.journal.problem or DiskFullError()
            raise UserError(f"This room's last meeting is waiting to be saved. {problem}")

    def info(self, row: MeetingRow) -> MeetingInfo:
        running = self._running.get(row.room_id)
        clock, shared = row.seconds, []
        if running and running.row.id == row.id:
            row = running.row if running.over.is_set() else row  # the catalogue is behind
            clock = running.row.seconds if running.row.ended else running.session.clock()
            shared = shared_channels(running.session.seats)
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
        """One that a restart cut off goes on from here."""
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
                return await self._launch(room, row, await self._load(row, 0), None)
            except Exception:
                await asyncio.to_thread(self._catalogue.erase, row)
                raise

    async def current_or_next(self, room: RoomRow) -> Running:
        await self.current(room)
        async with self._started:
            await self._started.wait_for(lambda: self.is_live(room))
            return self._running[room.id]

    async def events(self, row: MeetingRow) -> list[Event]:
        if (running := self._running.get(row.room_id)) and running.row.id == row.id:
            return running.session.feed.since(0)
        kept = StoredMeeting(self._catalogue, row)
        return await asyncio.to_thread(kept.events if row.ended else lambda: kept.load().events())

    async def drop(self, room: RoomRow) -> None:
        """End its meeting, which is about to be deleted and so need not wait to be saved."""
        if running := self._running.get(room.id):
            running.dropped.set()
            await running.session.stop(end=True)
            await running.gone.wait()

    def _lock(self, room: RoomRow) -> asyncio.Lock:
        return self._locks.setdefault(room.id, asyncio.Lock())

    async def _resume(self, room: RoomRow) -> Running | None:
        if running := self._running.get(room.id):
            return running
        if not (row := await self.latest(room)) or row.ended:
            return None
        resumed = await asyncio.to_thread(self._resuming_time, row)
        meeting = await self._load(row, resumed)
        if meeting.state.ended is not None:  # the server was killed just as it ended
            await asyncio.to_thread(wind_up, self._catalogue, row, meeting)
            await asyncio.to_thread(self._catalogue.change, row, ended=True, clock=meeting.time)
            return None
        return await self._launch(room, row, meeting, resumed)

    def _resuming_time(self, row: MeetingRow) -> float:
        """Past all that is stored, whatever has been done to the system's clock."""
        away = time.time() - row.last_active
        # If the clock went back, the meeting may have run on until the next sweep was due.
        resumed = row.seconds + (min(away, EMPTY_SECONDS) if away >= 0 else _SWEEP_SECONDS)
        return max(resumed, self._recorded_seconds(row))

    def _recorded_seconds(self, row: MeetingRow) -> float:
        is_stored = self._catalogue.folder_of(row.id)
        return self._catalogue.media_files(row.id).seconds() if is_stored else 0

    async def _load(self, row: MeetingRow, resumed: float) -> Meeting:
        with closing(EventStore(self._catalogue, row)) as event_store:
            last_seq = round(resumed * MOST_EVENTS_PER_SECOND)
            return await asyncio.to_thread(event_store.load, last_seq)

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
        row, session = running.row, running.session
        ids = {"room_id": row.room_id, "meeting_id": row.id}
        log.info("A meeting started.", extra=ids)
        try:
            with closing(event_store), _RUNNING.track_inprogress():
                await session.run()
                row.ended, row.clock, row.last_active = session.ended, session.clock(), time.time()
                await self._hold_until_saved(running)
            log.info("A meeting ended." if row.ended else "A meeting was suspended.", extra=ids)
            await self._sweep()
        except Exception:
            log.exception("A meeting failed. It resumes when its people reconnect.", extra=ids)
        finally:
            del self._running[row.room_id]
            running.over.set()
            running.gone.set()

    async def _hold_until_saved(self, running: Running) -> None:
        while not await self._save(running):
            if running.dropped.is_set():
                log.error(
                    "Part of a meeting was never saved.", extra={"meeting_id": running.row.id}
                )
                return
            running.over.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(running.dropped.wait(), _SAVE_AGAIN_SECONDS)

    async def _save(self, running: Running) -> bool:
        """It is listed as ended only once all of it is stored."""
        row, journal = running.row, running.session.journal
        await journal.save()
        if journal.is_saved:
            changes = {"ended": row.ended, "clock": row.clock, "last_active": row.last_active}
            with suppress(DiskFullError):
                if row.ended:
                    await asyncio.to_thread(wind_up, self._catalogue, row, running.session.meeting)
                await asyncio.to_thread(self._catalogue.change, row, **changes)
                return True
        return False

    async def _sweep(self) -> None:
        running = {each.row.id: self.info(each.row).clock for each in self._running.values()}
        longest = self._policy.limits.retention_days
        chores = {
            "end the meetings that were abandoned": partial(self._end_abandoned, running),
            "erase the meetings that have expired": partial(self._catalogue.erase_expired, longest),
            "finish an erasure": partial(finish_erasures, self._catalogue),
        }
        for name, chore in chores.items():
            try:
                await asyncio.to_thread(chore)
            except Exception as error:
                log.error("Cannot %s yet: %s", name, error)

    def _end_abandoned(self, running: dict[str, float]) -> None:
        """Each may have run on after the last sweep that noted its clock."""
        for row in self._catalogue.end_abandoned(running, EMPTY_SECONDS):
            meeting = StoredMeeting(self._catalogue, row).load()
            self._catalogue.change(row, clock=max(meeting.time, self._recorded_seconds(row)))
            wind_up(self._catalogue, row, meeting)

    async def _sweep_for_ever(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            await self._sweep()
