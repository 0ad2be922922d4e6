"""Listens to a live meeting in this process: offers and commands in, facts for its log out."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from hearhear.audio.vad import FRAME_SECONDS
from hearhear.errors import UserError
from hearhear.estimates.observations import Seating
from hearhear.events import Seat, SeatKind
from hearhear.meeting import commands
from hearhear.meeting.log import Caption, Fact, Observed, Settings
from hearhear.meeting.speakers import names_in
from hearhear.pipeline import Models, Pipeline, Resume
from hearhear.pipeline.pending import Finding
from hearhear.rooms.backend import Publish, Setup
from hearhear.rooms.recorder import Recorder
from hearhear.rooms.seats import Seats, VoterConnection
from hearhear.rtc.playout import PATIENCE_SECONDS
from hearhear.rtc.receiver import Receiver
from hearhear.signals import Samples

EMPTY_SECONDS = 600  # a meeting with nobody in it for this long is over

_LONGEST_SECONDS = 24 * 3600
_MOST_SPARE_SECONDS = 0.12  # a packet later, it is still within the patience for a late channel
_LONGEST_BURST = 50
_LONGEST_BACKLOG_SECONDS = 10  # the longest wait for packets that a busy server has yet to read
# Where nothing is kept, or the disk had failed, a restart does not know the last number used.
# Numbering goes on from this rate times the clock, which no meeting reaches.
_MOST_UTTERANCES_PER_SECOND = 100


class LiveRoom:
    """Nothing polls: packets move it on, and a finished model job sends its facts at once."""

    def __init__(self, models: Models, setup: Setup) -> None:
        self._setup = setup
        numbered = round(setup.time * _MOST_UTTERANCES_PER_SECOND)
        self._pipeline = Pipeline(
            replace(models, words_only=True) if setup.words_only else models,
            live=True,
            vocabulary=setup.vocabulary,
            resume=Resume(setup.time, numbered, setup.earlier),
            on_ready=self._wake_from_thread,
        )
        # Whoever holds a seat sees what is said under its name, so no voice may get that name.
        self._pipeline.voice_names.taken |= setup.names
        self._loop: asyncio.AbstractEventLoop | None = None
        self._tasks = asyncio.TaskGroup()
        self._woken, self._has_news, self._has_findings = (asyncio.Event() for _ in range(3))
        self._findings: list[Finding] = []
        self._announced: list[Observed] = []
        self._recorder = Recorder(setup.media, setup.recorded, self._announce)
        earlier = [entry.fact for entry in setup.earlier]
        seats = [fact for fact in earlier if isinstance(fact, Seat)]
        self._seats = Seats(
            self._pipeline, self._recorder, self._announce, setup.most_people, seats
        )
        self._follow([fact for fact in earlier if isinstance(fact, Settings)])
        self._began = time.monotonic() - setup.time
        self._occupied = setup.time
        self._stopping = self._ended = self._is_deaf = self._is_done = False

    async def run(self, publish: Publish) -> bool:
        self._loop = asyncio.get_running_loop()
        try:
            async with self._tasks:
                self._tasks.create_task(self._recorder.run())
                self._tasks.create_task(self._estimate())
                self._tasks.create_task(self._tell(publish))
                await self._listen()
        finally:
            self._stopping = True
        return self._ended

    async def connect(
        self, speaker: str, offer: str, muted: bool, camera: bool, kind: SeatKind = "person"
    ) -> str:
        receiver = Receiver(self._clock, self._note_sound)
        is_unseen = self._setup.words_only or kind != "person"
        sdp = await receiver.answer(offer, self._setup.network, words_only=is_unseen)
        seat = Seat(
            id=speaker,
            speaker=speaker,
            connection="connecting",
            kind=kind,
            joined=self._clock(),
            muted=muted,
            camera=camera and receiver.has_camera,
            recorded=speaker in self._recorder,
        )
        try:
            self._check_running()
            self._seats.take(seat, receiver, self._tasks)
        except UserError:
            await receiver.close()
            raise
        return sdp

    async def check_in(self, voter: str, connection: VoterConnection) -> None:
        if not self._stopping:
            self._seats.check_in(voter, connection, self._clock())

    async def is_connected(self, speaker: str) -> bool:
        return self._seats.has_line(speaker)

    async def record(self, speaker: str, owner: str | None) -> None:
        self._pipeline.voice_names.taken.add(speaker)
        await self._recorder.set_owner(speaker, owner)
        if speaker in self._seats:
            self._seats.update(speaker, recorded=speaker in self._recorder)

    async def suspend(self) -> None:
        self._stop(end=False)

    async def command(self, command: commands.SeatCommand | commands.End) -> None:
        self._check_running()
        self._catch_up()
        match command:
            case commands.SetDevices(speaker=speaker, muted=muted, camera=camera):
                camera = camera and not self._setup.words_only
                self._seats.update(self._seated(speaker), muted=muted, camera=camera)
            case commands.Leave(speaker=speaker):
                self._seats.hang_up(self._seated(speaker), "left")
            case commands.Remove(speaker=speaker):
                self._seats.hang_up(self._seated(speaker), "removed")
            case commands.End():
                self._stop(end=True)
        self._woken.set()

    async def follow(self, acts: Sequence[Fact]) -> None:
        self._catch_up()
        self._follow(acts)

    async def watch(self, viewers: frozenset[str | None]) -> None:
        self._pipeline.viewers = viewers

    async def flush(self) -> None:
        await self._recorder.flush()

    def _follow(self, acts: Sequence[Fact]) -> None:
        self._pipeline.voice_names.taken |= names_in(acts)
        for act in acts:
            if isinstance(act, Caption):
                self._pipeline.tell(act)
            elif isinstance(act, Settings):
                if act.on_record is not None:
                    self._seats.on_record = act.on_record
                if act.seating is not None:
                    self._pipeline.tell(Seating(act.seating))
        self._woken.set()

    def _clock(self) -> float:
        return time.monotonic() - self._began

    async def _listen(self) -> None:
        while not (self._stopping and self._seats.is_empty):
            overdue = self._pipeline.time + FRAME_SECONDS + PATIENCE_SECONDS
            assert self._loop
            alarm = self._loop.call_later(
                max(overdue - self._clock(), FRAME_SECONDS), self._woken.set
            )
            await self._woken.wait()
            alarm.cancel()
            self._woken.clear()
            self._advance(self._clock())
        self._recorder.stop()
        self._pipeline.stop()
        await asyncio.to_thread(self._pipeline.wait_until, at_most_pending=0)
        self._collect()
        self._is_deaf = True
        self._has_findings.set()

    def _advance(self, now: float) -> None:
        self._seats.check_connections(now)
        self._hear(now)
        self._collect()
        if self._seats.has_voters or not self._seats.is_empty:
            self._occupied = now
        if now - self._occupied > EMPTY_SECONDS or now > _LONGEST_SECONDS:
            self._stop(end=True)

    def _hear(self, now: float) -> None:
        while burst := list(islice(self._due_frames(now), _LONGEST_BURST)):
            self._pipeline.hear(*burst)

    def _due_frames(self, now: float) -> Iterator[dict[str, Samples]]:
        start = self._pipeline.time
        while self._frame_is_due(start, now):
            self._recorder.hear(start, frames := self._seats.read())
            yield frames
            start += FRAME_SECONDS

    def _catch_up(self) -> None:
        """Before a change in who may be heard, which must not reach back to sound that waits."""
        if self._loop and not self._stopping:
            self._hear(self._clock())

    def _collect(self) -> None:
        if findings := self._pipeline.collect():
            self._announce(*self._pipeline.report(findings))
            self._findings += findings
            self._has_findings.set()

    def _frame_is_due(self, start: float, now: float) -> bool:
        lag = now - start
        if lag < FRAME_SECONDS + PATIENCE_SECONDS:
            return lag >= FRAME_SECONDS / 2 and not self._seats.is_awaiting_sound(now)
        return lag > _LONGEST_BACKLOG_SECONDS or not self._seats.has_unread_sound()

    def _note_sound(self) -> None:
        """Waking with cold caches costs more than a frame's work, so frames wait while they can."""
        start, now = self._pipeline.time, self._clock()
        spare = min(self._pipeline.spare_seconds, _MOST_SPARE_SECONDS) - FRAME_SECONDS / 2
        if now - start >= spare and self._frame_is_due(start, now):
            self._woken.set()

    def _wake_from_thread(self) -> None:
        if self._loop:
            with suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(self._woken.set)

    async def _estimate(self) -> None:
        # A thread of its own, in which to wait for the bundle.
        thread, run = ThreadPoolExecutor(1, "estimates"), asyncio.get_running_loop().run_in_executor
        try:
            while not self._is_deaf or self._findings:
                await self._has_findings.wait()
                self._has_findings.clear()
                findings, self._findings = self._findings, []
                self._announce(*await run(thread, self._pipeline.estimate, findings))
            self._announce(*await run(thread, self._pipeline.finish))
            await self._recorder.flush()
            self._is_done = True
            self._has_news.set()
        finally:
            thread.shutdown(wait=False)

    async def _tell(self, publish: Publish) -> None:
        while not self._is_done or self._announced:
            await self._has_news.wait()
            self._has_news.clear()
            facts, self._announced = self._announced, []
            if facts:
                await publish(facts)

    def _announce(self, *facts: Observed) -> None:
        if facts:
            self._announced += facts
            self._has_news.set()

    def _stop(self, *, end: bool) -> None:
        self._stopping, self._ended = True, self._ended or end
        self._seats.hang_up_all("left" if self._ended else "lost")
        self._woken.set()

    def _check_running(self) -> None:
        if self._stopping:
            raise UserError("This meeting has ended.")

    def _seated(self, speaker: str) -> str:
        if speaker not in self._seats:
            raise UserError(f"Nobody called {speaker} is in this meeting.")
        return speaker
