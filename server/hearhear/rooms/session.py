"""One meeting, as the web layer holds it. It outlasts the room in which it runs."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from hearhear import metrics
from hearhear.errors import UserError
from hearhear.events import Health
from hearhear.meeting import Meeting
from hearhear.meeting.commands import Ballot, Command, End, Reword, SeatCommand
from hearhear.meeting.log import Caption, Observed, Settings
from hearhear.rooms.backend import Backend, Room, Setup, UnavailableError
from hearhear.rooms.journal import Journal, Keeper
from hearhear.rooms.room import EMPTY_SECONDS
from hearhear.rooms.seats import VoterConnection

log = logging.getLogger(__name__)

_COUNT_SECONDS = 0.05  # each count lists every ballot, so ballots this close share one count
_RETRY_SECONDS = 1
_MOST_ROOMS = 20  # after so many failures, the meeting waits until someone asks for it
_WAIT_SECONDS = 10  # under the pages' request timeout of 15 s

MOST_EVENTS_PER_SECOND = 1000
"""Where nothing is kept, or the disk had failed, a restart does not know the last `seq` that was
sent. Numbering goes on from this rate times the clock, which no meeting reaches."""


class Session:
    """It holds the meeting's log. If its room fails it opens another, which the people rejoin.

    A meeting that was cut off is known to have been running until `last_alive`.
    """

    def __init__(
        self,
        backend: Backend,
        setup: Setup,
        meeting: Meeting,
        keeper: Keeper,
        last_alive: float = 0,
    ) -> None:
        self._backend = backend
        self._setup = setup
        self.meeting = meeting
        self._began = time.monotonic() - max(setup.time, meeting.time)
        if meeting.log:
            meeting.interrupt(min(last_alive, self.clock()))
        self.journal = Journal(meeting, keeper, self.clock)
        self.feed = self.journal.feed
        self._opening = asyncio.Lock()
        self._room: Room | None = None
        self._viewers: dict[object, str | None] = {}
        self._settled = asyncio.Event()  # a room is running, or none ever will
        self.is_stopping = self.ended = False

    def clock(self) -> float:
        """Seconds from the meeting's start."""
        return time.monotonic() - self._began

    async def open(self) -> None:
        """Call it before `run` if the meeting should be refused when the server is full."""
        async with self._opening:
            now, earlier = self.clock(), self.meeting.log
            self._room = await self._backend.open(replace(self._setup, time=now, earlier=earlier))
            self._began = time.monotonic() - now  # the room's clock starts only now
            if not self.meeting.state.chair:
                settings = Settings(seating=tuple(dict.fromkeys(self._setup.seating)))
                self.meeting.append(settings)
                await self._room.follow([settings])

    async def room(self) -> Room:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._settled.wait(), _WAIT_SECONDS)
        if self._room and self._settled.is_set():
            return self._room
        raise UserError("This meeting has ended.") if self.ended else UnavailableError()

    async def command(self, command: Command, by: str | None) -> None:
        """`by` is the participant who gives it, or None for a facilitator."""
        if isinstance(command, Reword) and not command.text and self._room:
            with suppress(UnavailableError):  # a strike can erase only what has been written
                await self._room.flush()
        if self.is_stopping and not (isinstance(command, End) and by is None):
            raise UserError("This meeting has ended.") if self.ended else UnavailableError()
        acts = self.meeting.command(command, by, self.clock())
        if isinstance(command, End):
            await self.stop(end=True)
        elif isinstance(command, SeatCommand):
            await (await self.room()).command(command)
        else:
            if isinstance(command, Ballot) and by:
                await asyncio.sleep(-self.clock() % _COUNT_SECONDS)
            await self.journal.save()
            async with self._opening:
                with suppress(UnavailableError):  # the next room reads the log when it opens
                    if self._room:
                        await self._room.follow(acts)

    async def check_in(self, voter: str, connection: VoterConnection) -> None:
        """Tells the room only if the voter's state has changed."""
        seat = self.meeting.state.seats.get(voter)
        if self._room and not (seat and seat.connection == connection):
            with suppress(UnavailableError):
                await self._room.check_in(voter, connection)

    async def watch(self, viewer: object, seat: str | None, *, is_looking: bool) -> None:
        """Partial captions are made only for those who look. A `seat` sees only its own."""
        self._viewers.pop(viewer, None)
        self._viewers |= {viewer: seat} if is_looking else {}
        await self._tell_viewers()

    async def record(self, speaker: str, owner: str | None) -> None:
        async with self._opening:
            others = {name: each for name, each in self._setup.recorded.items() if name != speaker}
            self._setup = replace(
                self._setup,
                recorded=others | ({speaker: owner} if owner else {}),
                names=self._setup.names | {speaker},
            )
            if self._room:
                with suppress(UnavailableError):  # the next room is told when it opens
                    await self._room.record(speaker, owner)

    async def stop(self, *, end: bool) -> None:
        self.is_stopping, self.ended = True, self.ended or end
        if self._room:
            with suppress(UserError, UnavailableError):  # it is stopping already
                await (self._room.command(End()) if self.ended else self._room.suspend())

    async def run(self) -> None:
        """Runs until the meeting is stopped, and all that was said is analysed and stored."""
        try:
            for _ in range(_MOST_ROOMS):
                room = self._room or await self._reopen()
                if not room or await self._run_in(room):
                    break
                self.meeting.interrupt(self.clock())
                await self.journal.save()
                await asyncio.sleep(_RETRY_SECONDS)
            self.is_stopping = True
            if self.ended:
                self.meeting.end(self.clock())
            await self.journal.save()
        finally:
            self._settled.set()
            self.feed.close()

    async def _run_in(self, room: Room) -> bool:
        """Returns whether the room stopped cleanly."""
        try:
            await self._publish(self._mended())
            await self._tell_viewers()
            if self.is_stopping:  # while it was being opened
                await self.stop(end=False)
            self._settled.set()
            self.ended |= await room.run(self._publish)
        except Exception:
            log.exception("A room failed. Its meeting goes on in a new one.")
            return False
        finally:
            self._room = None
            self._settled.clear()
        return True

    async def _tell_viewers(self) -> None:
        if self._room:
            with suppress(UnavailableError):  # the next room is told when it runs
                await self._room.watch(frozenset(self._viewers.values()))

    async def _reopen(self) -> Room | None:
        """Opens another room. If none can be opened, the meeting ends as an empty one would."""
        deadline, is_logged = self.clock() + EMPTY_SECONDS, False
        while not self.is_stopping:
            try:
                await self.open()
                return self._room
            except Exception as error:
                if not is_logged:
                    log.error("Cannot resume a meeting yet.", exc_info=error)
                    await self.journal.save()
                is_logged = True
            if self.clock() > deadline:
                await self.stop(end=True)
            await asyncio.sleep(_RETRY_SECONDS)
        return None

    def _mended(self) -> list[Health]:
        """Health events that clear the previous room's faults."""
        faults = (e for e in self.feed.since(0) if isinstance(e, Health) and e.state != "ok")
        mended = {"state": "ok", "message": "The meeting has resumed."}
        is_failing = not self.journal.is_saved
        return [e.model_copy(update=mended) for e in faults if not (e.id == "store" and is_failing)]

    async def _publish(self, facts: Sequence[Observed]) -> None:
        is_reread = self.meeting.state.transcript.is_closed
        first = [fact for fact in facts if isinstance(fact, Caption) and not is_reread(fact.id)]
        self.meeting.observe(facts, self.clock())
        await self.journal.save()
        for fact in first:
            if fact.final and fact.text:
                metrics.DELAY.labels("utterance").observe(self.clock() - fact.end)
