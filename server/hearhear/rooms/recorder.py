"""Buffers the sound and video of those who agreed to be recorded, and writes them in batches."""

import asyncio
import errno
import logging
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Generic, Protocol, TypeVar

from hearhear.events import Health
from hearhear.signals import Picture, Samples

log = logging.getLogger(__name__)

_BATCH_SECONDS = 0.8  # with the time to write it, this is what a crash can lose
_MOST_SOUNDS = 16 * 50 * 30  # half a minute of a full room
_MOST_PICTURES = 500

Sound = tuple[str, float, Samples]
"""The owner of a file, a time, and their audio from then on."""

TimedPicture = tuple[str, float, Picture]
Piece = TypeVar("Piece")


class MediaKeeper(Protocol):
    """Its methods may block, and raise if they cannot keep what they are given."""

    def record_sound(self, sounds: Sequence[Sound]) -> None: ...

    def record_video(self, pictures: Sequence[TimedPicture]) -> None: ...


class _Reel(Generic[Piece]):
    def __init__(self, write: Callable[[Sequence[Piece]], None], most: int) -> None:
        self.waiting: deque[Piece] = deque(maxlen=most)
        self.error: Exception | None = None
        self._write = write
        self._writing = asyncio.Lock()

    async def flush(self) -> None:
        async with self._writing:
            if pieces := list(self.waiting):
                self.waiting.clear()
                try:
                    await asyncio.to_thread(self._write, pieces)
                    self.error = None
                except Exception as error:
                    self.error = error


class Recorder:
    """`owners` names the files of each person who agrees. With no keeper there can be none."""

    def __init__(
        self,
        keeper: MediaKeeper | None,
        owners: Mapping[str, str],
        announce: Callable[[Health], None],
    ) -> None:
        self._announce = announce
        self._keeper = keeper
        self._owners = dict(owners) if keeper else {}
        self._sound: _Reel[Sound] = _Reel(keeper.record_sound if keeper else _discard, _MOST_SOUNDS)
        self._video: _Reel[TimedPicture] = _Reel(
            keeper.record_video if keeper else _discard, _MOST_PICTURES
        )
        self._stopped = asyncio.Event()
        self._is_failing = False

    def __contains__(self, speaker: str) -> bool:
        return speaker in self._owners

    async def set_owner(self, speaker: str, owner: str | None) -> None:
        if owner and self._keeper:
            self._owners[speaker] = owner
        elif self._owners.pop(speaker, None):
            await self.flush()  # so that no write can follow the erasure

    def hear(self, time: float, frames: Mapping[str, Samples]) -> None:
        for speaker in self._owners.keys() & frames.keys():
            self._sound.waiting.append((self._owners[speaker], time, frames[speaker]))

    def see(self, speaker: str, time: float, picture: Picture) -> None:
        if speaker in self._owners:
            self._video.waiting.append((self._owners[speaker], time, picture))

    def stop(self) -> None:
        self._stopped.set()

    async def run(self) -> None:
        """Sound and video are written by separate loops, so that encoding delays nothing else."""
        if not self._keeper:
            return
        async with asyncio.TaskGroup() as group:
            group.create_task(self._turn(self._sound))
            group.create_task(self._turn(self._video))
        await self.flush()

    async def flush(self) -> None:
        await self._sound.flush()
        await self._video.flush()

    async def _turn(self, reel: _Reel[Sound] | _Reel[TimedPicture]) -> None:
        while not self._stopped.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopped.wait(), _BATCH_SECONDS)
            if reel is self._video and not reel.waiting:
                reel.error = None  # with every camera off, only the sound can be failing
            await reel.flush()
            self._note(self._sound.error or self._video.error)

    def _note(self, error: Exception | None) -> None:
        if self._is_failing == bool(error):
            return
        self._is_failing = bool(error)
        if error:
            log.error("Cannot record a meeting.", exc_info=error)
            is_full = isinstance(error, OSError) and error.errno == errno.ENOSPC
            why = "the server's disk is full" if is_full else "the server cannot write it"
            message = f"Recording has stopped: {why}. The meeting goes on."
            self._announce(Health(id="recording", state="broken", message=message))
        else:
            self._announce(Health(id="recording", state="ok", message="Recording has resumed."))


def _discard(_: object) -> None:
    pass
