"""Who is connected to a live room. A seat outlasts reloads and dropped networks."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from hearhear.errors import UserError
from hearhear.events import Health, Seat
from hearhear.pipeline import Pipeline
from hearhear.rooms.recorder import Recorder
from hearhear.rtc.loss import PacketLoss
from hearhear.rtc.microphone import Microphone
from hearhear.rtc.playout import PlayoutBuffer
from hearhear.rtc.receiver import Receiver
from hearhear.rtc.webcam import Webcam
from hearhear.signals import SAMPLE_RATE, Picture, Samples
from hearhear.wording import N_

VoterConnection = Literal["connecting", "connected", "lost"]

GONE_SECONDS = 30  # WebRTC's own consent may run out a little sooner, or later

_DRAIN_SECONDS = 0.3


@dataclass(slots=True)
class _Line:
    receiver: Receiver
    task: asyncio.Task[None]


class Seats:
    def __init__(
        self,
        pipeline: Pipeline,
        recorder: Recorder,
        announce: Callable[[Seat | Health], None],
        most_people: int,
        earlier: Iterable[Seat] = (),
    ) -> None:
        self._pipeline = pipeline
        self._recorder = recorder
        self._announce = announce
        self._most_people = most_people
        self._states = {seat.speaker: seat for seat in earlier}
        self._lines: dict[str, _Line] = {}
        self._microphones: dict[str, Microphone] = {}
        self.on_record = True
        for speaker, seat in self._states.items():
            if seat.connection in ("connecting", "connected"):
                self.update(speaker, connection="lost", reason="", stalled=False)

    @property
    def is_empty(self) -> bool:
        return not self._lines

    @property
    def has_voters(self) -> bool:
        return any(s.vote_only and s.connection == "connected" for s in self._states.values())

    def __contains__(self, speaker: str) -> bool:
        return speaker in self._states

    def has_line(self, speaker: str) -> bool:
        return speaker in self._lines

    def is_awaiting_sound(self, now: float) -> bool:
        return any(microphone.is_awaited(now) for microphone in self._microphones.values())

    def has_unread_sound(self) -> bool:
        microphones = self._microphones.values()
        return any(not each.playout.has_frame and each.has_backlog() for each in microphones)

    def take(self, seat: Seat, receiver: Receiver, tasks: asyncio.TaskGroup) -> None:
        """Seats a person, replacing any connection that they already have."""
        speaker, known = seat.speaker, self._states.get(seat.speaker)
        earlier = self._lines.get(speaker)
        if known and known.connection == "removed":
            raise UserError(N_("The facilitator removed you from this meeting."))
        if not earlier and len(self._lines) >= self._most_people:
            raise UserError(
                N_("The room is full: it takes {most} people.").format(most=self._most_people)
            )
        if earlier:
            earlier.receiver.hang_up()
        attending = self._attend(speaker, receiver, earlier.task if earlier else None)
        self._lines[speaker] = _Line(receiver, tasks.create_task(attending))
        self._states[speaker] = seat.model_copy(update={"joined": (known or seat).joined})
        self._announce(self._states[speaker])

    def check_in(self, voter: str, connection: VoterConnection, now: float) -> None:
        """Voters have no WebRTC connection, so they do not count against the room's size."""
        known = self._states.get(voter)
        if not known or (connection == "connecting" and known.connection != "removed"):
            joined = known.joined if known else now
            seat = Seat(
                id=voter, speaker=voter, connection=connection, joined=joined, vote_only=True
            )
            self._states[voter] = seat
            self._announce(seat)
            if line := self._lines.get(voter):
                line.receiver.hang_up()
        elif known.vote_only and known.connection not in ("left", "removed"):
            self.update(voter, connection=connection)

    def update(self, speaker: str, **changes: object) -> None:
        seat = self._states[speaker].model_copy(update=changes)
        if seat != self._states[speaker]:
            self._states[speaker] = seat
            self._announce(seat)

    def hang_up(self, speaker: str, connection: str) -> None:
        if self._states[speaker].connection != "removed":
            self.update(speaker, connection=connection, reason="", stalled=False)
        if line := self._lines.get(speaker):
            line.receiver.hang_up()

    def hang_up_all(self, connection: str) -> None:
        for speaker, seat in self._states.items():
            if speaker in self._lines or (seat.vote_only and seat.connection == "connected"):
                self.hang_up(speaker, connection)

    def read(self) -> dict[str, Samples]:
        """The next frame from each microphone that sent one, and may be listened to."""
        return {
            speaker: frame
            for speaker, microphone in self._microphones.items()
            if (frame := microphone.playout.read()) is not None
            and self.on_record
            and not self._states[speaker].muted
        }

    def check_connections(self, now: float) -> None:
        for speaker, microphone in self._microphones.items():
            microphone.release(now)
            receiver = self._lines[speaker].receiver
            if receiver.microphone is microphone:  # or else they are on a new connection
                self._check_flow(speaker, receiver, microphone, now)
        self._pipeline.is_losing_sound = any(m.loss.is_shed for m in self._microphones.values())

    def _check_flow(
        self, speaker: str, receiver: Receiver, microphone: Microphone, now: float
    ) -> None:
        seat, liveness = self._states[speaker], receiver.liveness
        flow = liveness.flow(now)
        was_flowing = seat.connection == "connected" and not seat.stalled
        if flow != "flowing" and was_flowing and microphone.has_backlog():
            return  # it may only be waiting for a busy server
        is_stalled = flow == "stalled"
        self._note_connection(
            speaker, "lost" if flow == "lost" else "connected", stalled=is_stalled
        )
        is_missed = is_stalled and self.on_record and not seat.muted
        microphone.loss.stopped_at = liveness.last_sound if is_missed else None
        if now - liveness.last_datagram > GONE_SECONDS:
            receiver.hang_up_on_silence()

    async def _attend(
        self, speaker: str, receiver: Receiver, earlier: asyncio.Task[None] | None
    ) -> None:
        try:
            if earlier:
                await earlier
            if await receiver.connect():
                await self._listen(speaker, receiver)
        finally:
            await receiver.close()
            if self._lines[speaker].receiver is receiver:
                del self._lines[speaker]
                self._note_connection(speaker, "lost", receiver.reason)

    async def _listen(self, speaker: str, receiver: Receiver) -> None:
        playout = PlayoutBuffer(round(self._pipeline.time * SAMPLE_RATE))
        microphone = Microphone(playout, PacketLoss(speaker, self._announce), receiver.has_backlog)
        is_watched, see = partial(self._is_watched, speaker), partial(self._see, speaker)
        receiver.webcam = webcam = Webcam(speaker, is_watched, see, self._announce)
        receiver.microphone = self._microphones[speaker] = microphone
        if (kind := self._states[speaker].kind) == "person":
            self._pipeline.join(speaker)
        else:
            self._pipeline.join_mixed(speaker, is_gated=kind == "call")
        self._note_connection(speaker, "connected")
        await receiver.over.wait()
        receiver.microphone = receiver.webcam = None
        webcam.close()
        await receiver.close()
        await asyncio.sleep(_DRAIN_SECONDS)  # their last words are still on the way through
        self._microphones.pop(speaker).loss.close()
        self._pipeline.leave(speaker)

    def _is_watched(self, speaker: str) -> bool:
        return self.on_record and self._states[speaker].camera

    def _see(self, speaker: str, time: float, picture: Picture) -> None:
        self._pipeline.see(speaker, time, picture)
        self._recorder.see(speaker, time, picture)

    def _note_connection(
        self, speaker: str, connection: str, reason: str = "", *, stalled: bool = False
    ) -> None:
        seat = self._states[speaker]
        is_news = (seat.connection, seat.stalled) != (connection, stalled) or reason
        if is_news and not seat.vote_only and seat.connection not in ("left", "removed"):
            self.update(speaker, connection=connection, reason=reason, stalled=stalled)
