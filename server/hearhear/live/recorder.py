"""Gathers the sound and pictures of those who agreed, and has them kept once a second."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from hearhear.events import Health
from hearhear.signals import Picture, Samples

log = logging.getLogger(__name__)

_BATCH_SECONDS = 0.8  # with the time to write it, this is what a crash can lose
_MOST_SOUNDS = 16 * 50 * 30  # half a minute of a full room
_MOST_PICTURES = 500

Sound = tuple[str, float, Samples]
"""A speaker, a time, and their audio from then on."""

Sight = tuple[str, float, Picture]


class MediaKeeper(Protocol):
    def record(self, sounds: Sequence[Sound], sights: Sequence[Sight]) -> None:
        """It may block, and raises if it cannot."""


class Recorder:
    def __init__(self, keeper: MediaKeeper, announce: Callable[[Health], None]) -> None:
        self._keeper = keeper
        self._announce = announce
        self._sounds: deque[Sound] = deque(maxlen=_MOST_SOUNDS)
        self._sights: deque[Sight] = deque(maxlen=_MOST_PICTURES)
        self._writing = asyncio.Lock()
        self._stopped = asyncio.Event()
        self._is_failing = False

    def hear(self, time: float, frames: Mapping[str, Samples]) -> None:
        self._sounds += [(speaker, time, frame) for speaker, frame in frames.items()]

    def see(self, speaker: str, time: float, picture: Picture) -> None:
        self._sights.append((speaker, time, picture))

    def stop(self) -> None:
        self._stopped.set()

    async def run(self) -> None:
        """Apart from the room's own loop, so that encoding delays no caption."""
        while not self._stopped.is_set():
            try:
                await asyncio.wait_for(self._stopped.wait(), _BATCH_SECONDS)
            except TimeoutError:
                await self.flush()
        await self.flush()

    async def flush(self) -> None:
        async with self._writing:
            sounds, sights = list(self._sounds), list(self._sights)
            self._sounds.clear()
            self._sights.clear()
            if not (sounds or sights):
                return
            try:
                await asyncio.to_thread(self._keeper.record, sounds, sights)
            except Exception as error:
                self._note(error)
            else:
                self._note(None)

    def _note(self, error: Exception | None) -> None:
        if self._is_failing == bool(error):
            return
        self._is_failing = bool(error)
        if error:
            log.error("Cannot record a meeting: %s", error)
            message = "Recording has stopped: the server's disk may be full. The meeting goes on."
            self._announce(Health(id="recording", state="broken", message=message))
        else:
            self._announce(Health(id="recording", state="ok", message="Recording has resumed."))
