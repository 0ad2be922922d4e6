"""Slow work on kept meetings: one job at a time, with progress, and a way to cancel."""

import asyncio
import logging
import secrets
import shutil
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Semaphore
from typing import Literal

from hearhear.errors import UserError
from hearhear.sources.replay import Progress

log = logging.getLogger(__name__)

MOST_JOBS = 20
MOST_EXPORTS = 2  # each keeps a core busy while someone waits

_IDLE_SECONDS = 600  # an upload that has stopped, or a failure that nobody dismissed
_SWEEP_SECONDS = 60

State = Literal["uploading", "waiting", "working", "failed"]
Work = Callable[[Progress], None]


class _CancelledError(Exception):
    pass


@dataclass
class Job:
    room_id: str
    title: str
    folder: Path
    meeting_id: str | None = None
    state: State = "uploading"
    progress: float = 0
    problem: str = ""
    files: int = 0
    size: int = 0
    touched: float = field(default_factory=time.monotonic)
    is_cancelled: bool = False
    task: asyncio.Task[None] | None = None

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def upload(self) -> Path:
        return self.folder / "upload"


class Jobs:
    """`folder` holds what is half done, and is emptied when the server starts and stops."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._jobs: dict[str, Job] = {}
        self._turn = asyncio.Lock()
        self._exports = Semaphore(MOST_EXPORTS)
        self._tasks = asyncio.TaskGroup()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        await _remove(self._folder)
        async with self._tasks:
            sweeper = self._tasks.create_task(self._sweep_for_ever())
            yield
            sweeper.cancel()
            await self.cancel_all(lambda _: True)
        await _remove(self._folder)

    def of(self, room_id: str) -> list[Job]:
        return [job for job in self._jobs.values() if job.room_id == room_id]

    def new_folder(self) -> Path:
        """It is not made yet."""
        if self._folder is None:
            raise UserError("This server keeps nothing. Use `hearhear replay` instead.")
        return self._folder / secrets.token_hex(6)

    @contextmanager
    def exporting(self) -> Iterator[None]:
        if not self._exports.acquire(blocking=False):
            raise UserError(f"The server is making {MOST_EXPORTS} exports. Try again shortly.")
        try:
            yield
        finally:
            self._exports.release()

    def add(self, room_id: str, title: str, meeting_id: str | None = None) -> Job:
        if len(self._jobs) >= MOST_JOBS:
            raise UserError(f"The server has {MOST_JOBS} recordings in hand. Try again later.")
        job = Job(room_id, title, self.new_folder(), meeting_id)
        self._jobs[job.id] = job
        return job

    def start(self, job: Job, work: Work) -> None:
        job.state, job.task = "waiting", self._tasks.create_task(self._run(job, work))

    async def cancel_all(self, which: Callable[[Job], bool]) -> None:
        """Returns once they have stopped, and their files are gone."""
        jobs = list(filter(which, self._jobs.values()))
        for job in jobs:
            job.is_cancelled = True
            if job.task and job.state == "waiting":
                job.task.cancel()
        for job in jobs:
            if job.task:
                await asyncio.wait([job.task])
            self._jobs.pop(job.id, None)
            await _remove(job.folder)

    async def _run(self, job: Job, work: Work) -> None:
        def progress(done: float, total: float) -> None:
            if job.is_cancelled:
                raise _CancelledError
            job.progress = min(done / total, 1) if total else 0

        async with self._turn:
            job.state = "working"
            try:
                await asyncio.to_thread(work, progress)
            except _CancelledError:
                pass
            except Exception as error:
                job.problem = _explained(error, job)
            await _remove(job.folder)
        if job.problem:
            job.state, job.touched = "failed", time.monotonic()
        else:
            del self._jobs[job.id]

    async def _sweep_for_ever(self) -> None:
        def is_abandoned(job: Job) -> bool:
            is_idle = job.state in ("uploading", "failed")
            return is_idle and time.monotonic() - job.touched > _IDLE_SECONDS

        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            await self.cancel_all(is_abandoned)


def _explained(error: Exception, job: Job) -> str:
    if isinstance(error, UserError):
        inside = str(job.upload / "x").removesuffix("x")
        return str(error).replace(inside, "").replace(str(job.upload), "that you gave")
    if isinstance(error, OSError):
        return f"The server cannot keep it: {error.strerror}."
    # The error's own words may quote the recording.
    log.error("A recording could not be analysed (%s).", type(error).__name__)
    return f"It could not be analysed ({type(error).__name__}). Try `hearhear replay` to see why."


async def _remove(folder: Path | None) -> None:
    if folder:
        await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
