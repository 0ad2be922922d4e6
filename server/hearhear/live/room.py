"""A live meeting: offers and commands in, events out."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from hearhear.audio.voice import FRAME_SECONDS
from hearhear.errors import UserError
from hearhear.events import Chair, Event, Seat, Utterance
from hearhear.live import commands
from hearhear.live.ice import MediaNetwork
from hearhear.live.journal import Journal, Keeper
from hearhear.live.receiver import AUDIO_HELD_SECONDS, Receiver
from hearhear.live.recorder import MediaKeeper, Recorder
from hearhear.live.seats import Seats
from hearhear.meeting.commands import Asked, Confirmed, Reworded, Sensitivity
from hearhear.pipeline import Models, Pipeline, Resume
from hearhear.pipeline.pipeline import MOST_PEOPLE

FACILITATOR = "Facilitator"  # the speaker of a typed statement
EMPTY_SECONDS = 600  # a meeting with nobody in it for this long is over

_LONGEST_SECONDS = 24 * 3600
_PATIENCE_SECONDS = 0.15  # how long the room waits for a late channel
# Provisional events are not stored, so after a restart the last numbers used are unknown.
# Numbering goes on from these rates times the clock, which no meeting reaches.
_MOST_EVENTS_PER_SECOND = 1000
_MOST_UTTERANCES_PER_SECOND = 100


@dataclass(frozen=True, slots=True)
class Setup:
    """`time` and `earlier` continue a meeting that a restart of the server cut off."""

    network: MediaNetwork
    words_only: bool = False
    vocabulary: Sequence[str] = ()
    most_people: int = MOST_PEOPLE
    time: float = 0
    earlier: Sequence[Event] = ()


class Store(Keeper, MediaKeeper, Protocol):
    """Where a room's events and media go."""


class Room:
    def __init__(self, models: Models, setup: Setup, keeper: Store) -> None:
        self._setup = setup
        self._began = time.monotonic() - setup.time
        self._pipeline = Pipeline(
            models,
            live=True,
            words_only=setup.words_only,
            vocabulary=setup.vocabulary,
            resume=Resume(setup.time, utterances=round(setup.time * _MOST_UTTERANCES_PER_SECOND)),
        )
        used = [round(setup.time * _MOST_EVENTS_PER_SECOND), *(e.seq for e in setup.earlier)]
        self._journal = Journal(keeper, setup.earlier, max(used))
        self._inherited = {event.id for event in setup.earlier if event.type == "utterance"}
        seats = [event for event in setup.earlier if event.type == "seat"]
        self._recorder = Recorder(keeper, self._journal.add)
        self._seats = Seats(
            self._pipeline, self._recorder, self._journal.add, setup.most_people, seats
        )
        self._chair = next((event for event in setup.earlier if event.type == "chair"), Chair())
        self._set_chair(question=None)
        faults = (event for event in setup.earlier if event.type == "health")
        mended = {"state": "ok", "message": "The server has restarted."}
        self._journal.add(*(fault.model_copy(update=mended) for fault in faults))
        self._pipeline.tell(Sensitivity(self._chair.sensitivity))
        self._tasks = asyncio.TaskGroup()
        self._occupied = setup.time
        self._stopping = False
        self.ended = False

    def clock(self) -> float:
        """Seconds from the meeting's start."""
        return time.monotonic() - self._began

    def snapshot(self) -> list[Event]:
        return self._journal.log.since(0)

    def events(self, after: int = 0) -> AsyncIterator[list[Event]]:
        return self._journal.log.follow(after)

    def is_connected(self, speaker: str) -> bool:
        return self._seats.has_line(speaker)

    def suspend(self) -> None:
        """Stop without ending the meeting, so that it can go on after a restart."""
        self._stopping = True

    async def connect(
        self, speaker: str, offer: str, *, muted: bool, camera: bool, recorded: bool
    ) -> str:
        """Give the answer to someone's WebRTC offer."""
        receiver = Receiver(self.clock)
        sdp = await receiver.answer(offer, self._setup.network, words_only=self._setup.words_only)
        seat = Seat(
            id=speaker,
            speaker=speaker,
            connection="connecting",
            joined=self.clock(),
            muted=muted,
            camera=camera and receiver.has_camera,
            recorded=recorded,
        )
        try:
            self._check_running()
            self._seats.take(seat, receiver, self._tasks)
        except UserError:
            await receiver.close()
            raise
        return sdp

    def command(self, command: commands.Command, by: str | None = None) -> None:
        """`by` is the participant who gives it, or None for a facilitator."""
        self._check_running()
        self._check_allowed(command, by)
        match command:
            case commands.Reword():
                self._reword(self._said(command.utterance), command.text)
            case commands.Answer():
                self._answer(command)
            case commands.SetDevices(speaker=speaker, muted=muted, camera=camera):
                camera = camera and not self._setup.words_only
                self._seats.update(self._seated(speaker), muted=muted, camera=camera)
            case commands.Leave(speaker=speaker):
                self._seats.hang_up(self._seated(speaker), "left")
            case commands.Remove(speaker=speaker):
                self._seats.hang_up(self._seated(speaker), "removed")
            case commands.Ask(text=text):
                self._set_chair(question=(asked := f"q{secrets.token_hex(4)}"))
                self._pipeline.tell(Asked(asked, FACILITATOR, self._pipeline.time, text))
            case commands.Pin(statement=statement):
                self._set_chair(question=None if statement is None else self._votable(statement).id)
            case commands.SetSensitivity(value=value):
                self._set_chair(sensitivity=value)
                self._pipeline.tell(Sensitivity(value))
            case commands.SetRecord(on=on):
                self._set_chair(on_record=on)
            case commands.End():
                self._stopping = self.ended = True

    async def run(self) -> None:
        """Runs until it is ended or suspended, and all that was said has been analysed."""
        try:
            async with self._tasks:
                self._tasks.create_task(self._recorder.run())
                while not self._stopping:
                    await self._tick()
                self._seats.hang_up_all("left" if self.ended else "lost")
                while not self._seats.is_empty:
                    await self._tick()
                self._recorder.stop()
            self._pipeline.stop()
            self._journal.add(*await asyncio.to_thread(self._pipeline.finish))
            self._set_chair(question=None)
            await self._journal.publish(self._recorder.flush)
        finally:
            self._stopping = True
            self._journal.log.close()

    async def _tick(self) -> None:
        await asyncio.sleep(FRAME_SECONDS)
        self._seats.check_connections(now := self.clock())
        while self._frame_is_due():
            frames = self._seats.read()
            recorded = {name: frames[name] for name in filter(self._seats.is_recorded, frames)}
            self._recorder.hear(self._pipeline.time, recorded)
            self._pipeline.hear(frames)
        if findings := self._pipeline.collect():
            self._journal.add(*await asyncio.to_thread(self._pipeline.digest, findings))
        await self._journal.publish(self._recorder.flush)
        if not self._seats.is_empty:
            self._occupied = now
        if now - self._occupied > EMPTY_SECONDS or now > _LONGEST_SECONDS:
            self._stopping = self.ended = True

    def _frame_is_due(self) -> bool:
        overdue = self.clock() - AUDIO_HELD_SECONDS - self._pipeline.time - FRAME_SECONDS
        return overdue >= (0 if self._seats.all_have_frames else _PATIENCE_SECONDS)

    def _check_running(self) -> None:
        if self._stopping:
            raise UserError("This meeting has ended.")

    def _check_allowed(self, command: commands.Command, by: str | None) -> None:
        match command:
            case commands.SetDevices(speaker=speaker) | commands.Leave(speaker=speaker):
                if by != speaker:
                    raise commands.ForbiddenError(f"Only {speaker} can do that.")
            case _ if by is None:
                pass
            case commands.Answer(speaker=speaker, statement=id) if speaker == by:
                # An answer is shown with its statement, so any other would reveal the transcript.
                answered = (
                    e.statement for e in self.snapshot() if e.type == "stance" and e.speaker == by
                )
                if id != self._chair.question and id not in answered:
                    raise commands.ForbiddenError("That statement is not open for a vote.")
            case commands.Reword(utterance=id) if self._said(id).speaker == by:
                pass
            case _:
                raise commands.ForbiddenError("Only the facilitator can do that.")

    def _reword(self, utterance: Utterance, text: str) -> None:
        if utterance.id in self._inherited:
            self._journal.add(utterance.model_copy(update={"text": text}))
        else:
            self._pipeline.tell(Reworded(utterance.id, text))
        if not text and utterance.id == self._chair.question:
            self._set_chair(question=None)

    def _answer(self, answer: commands.Answer) -> None:
        speaker, statement = self._seated(answer.speaker), self._votable(answer.statement)
        if statement.speaker == speaker:
            raise UserError(f"That statement is {speaker}'s own, so they cannot answer it.")
        if answer.response is not None and self._said(answer.response).speaker != speaker:
            raise UserError(f"That response is not {speaker}'s.")
        self._pipeline.tell(Confirmed(speaker, statement.id, answer.label, answer.response))

    def _set_chair(self, **changes: object) -> None:
        self._chair = self._chair.model_copy(update=changes)
        self._seats.on_record = self._chair.on_record
        self._journal.add(self._chair)

    def _seated(self, speaker: str) -> str:
        if speaker not in self._seats:
            raise UserError(f"Nobody called {speaker} is in this meeting.")
        return speaker

    def _said(self, id: str) -> Utterance:
        utterance = self._journal.log.get("utterance", id)
        if not (isinstance(utterance, Utterance) and utterance.final and utterance.text):
            raise UserError("Those words are still being spoken, or are not in the transcript.")
        return utterance

    def _votable(self, id: str) -> Utterance:
        if id in self._inherited:
            raise UserError("That was said before the server restarted. Type it to ask the room.")
        return self._said(id)
