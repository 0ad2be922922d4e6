"""A live meeting: offers and commands in, events out."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import partial

from hearhear.audio.voice import FRAME_SECONDS
from hearhear.errors import UserError
from hearhear.events import Event
from hearhear.live.channel import Channel
from hearhear.live.log import EventLog
from hearhear.live.receiver import AUDIO_HELD_SECONDS, Receiver
from hearhear.pipeline import Models, Pipeline
from hearhear.pipeline.pipeline import MOST_PEOPLE
from hearhear.signals import SAMPLE_RATE

_PATIENCE_SECONDS = 0.15  # how long the room waits for a late channel
_DRAIN_SECONDS = 0.3


class Room:
    def __init__(self, models: Models) -> None:
        self._pipeline = Pipeline(models, live=True)
        self._log = EventLog()
        self._began = time.monotonic()
        self._receivers: dict[str, Receiver] = {}
        self._channels: dict[str, Channel] = {}
        self._tasks = asyncio.TaskGroup()
        self._ending = False

    def clock(self) -> float:
        """Seconds from the meeting's start."""
        return time.monotonic() - self._began

    def events(self, after: int = 0) -> AsyncIterator[Event]:
        return self._log.follow(after)

    def end(self) -> None:
        self._ending = True

    async def join(self, speaker: str, offer: str) -> str:
        """Seat someone, and give the answer to their WebRTC offer."""
        receiver = Receiver(self.clock)
        answer = await receiver.answer(offer)
        if refusal := self._refusal(speaker):
            await receiver.close()
            raise UserError(refusal)
        self._receivers[speaker] = receiver
        self._channels[speaker] = Channel(round(self._pipeline.time * SAMPLE_RATE))
        self._pipeline.join(speaker)
        self._tasks.create_task(self._attend(speaker))
        return answer

    async def run(self) -> None:
        """Runs until `end` is called and all that was said has been analysed."""
        try:
            async with self._tasks:
                while not self._ending or self._receivers:
                    await self._tick()
                    if self._ending:
                        for receiver in self._receivers.values():
                            receiver.hang_up()
            self._pipeline.stop()
            self._log.extend(await asyncio.to_thread(self._pipeline.finish))
        finally:
            self._ending = True
            self._log.close()

    def _refusal(self, speaker: str) -> str | None:
        if self._ending:
            return "This meeting has ended."
        if speaker in self._receivers:
            return f"Someone called {speaker} is already here. Add an initial to your name."
        if len(self._receivers) >= MOST_PEOPLE:
            return f"The room is full: it has {MOST_PEOPLE} people."
        return None

    async def _attend(self, speaker: str) -> None:
        see = partial(self._pipeline.see, speaker)
        await self._receivers[speaker].run(self._channels[speaker], see)
        await asyncio.sleep(_DRAIN_SECONDS)  # their last words are still on the way through
        del self._receivers[speaker], self._channels[speaker]
        self._pipeline.leave(speaker)

    async def _tick(self) -> None:
        await asyncio.sleep(FRAME_SECONDS)
        while self._frame_is_due():
            self._pipeline.hear({name: channel.read() for name, channel in self._channels.items()})
        if findings := self._pipeline.collect():
            self._log.extend(await asyncio.to_thread(self._pipeline.digest, findings))

    def _frame_is_due(self) -> bool:
        overdue = self.clock() - AUDIO_HELD_SECONDS - self._pipeline.time - FRAME_SECONDS
        all_came = all(channel.has_frame for channel in self._channels.values())
        return overdue >= (0 if all_came else _PATIENCE_SECONDS)
