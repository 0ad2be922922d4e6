"""Slow work on kept meetings: one job at a time, with progress, and a way to cancel."""

import asyncio
import logging
import secrets
import shutil
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Semaphore
from typing import Literal

from sqlalchemy import select

from hearhear.errors import UserError
from hearhear.sources.replay import Progress
from hearhear.store.catalogue import Catalogue
from hearhear.store.disk import DiskFullError, refusal
from hearhear.store.tables import JobRow

log = logging.getLogger(__name__)

MOST_JOBS = 20
MOST_EXPORTS = 2  # each keeps a core busy while someone waits

_IDLE_SECONDS = 600  # then an upload that has stopped, or a failure, gives up its place
_SWEEP_SECONDS = 60
_INTERRUPTED = "The server stopped before this was finished, so nothing of it was kept. Try again."
_STALLED = "The upload stopped before it was complete. Try again."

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

    @property
    def row(self) -> JobRow:
        """The job as it is stored, in case the server stops now."""
        return JobRow(
            id=self.id,
            room_id=self.room_id,
            meeting_id=self.meeting_id,
            title=self.title,
            problem=self.problem or _INTERRUPTED,
        )


class Jobs:
    """The work folder holds what is half done, and is emptied when the server starts and stops.

    Each job stays in the catalogue until it succeeds or is dismissed, so none fails unreported.
    """

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._folder = catalogue.work_folder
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
            await self._stop(list(self._jobs.values()))
        await _remove(self._folder)

    async def of(self, room_id: str) -> list[Job]:
        stored = select(JobRow).filter_by(room_id=room_id).order_by(JobRow.created)
        # Taken first, so that one which ends meanwhile is not mistaken for an interrupted one.
        in_hand = dict(self._jobs)
        rows = await asyncio.to_thread(self._catalogue.all, stored)
        in_hand |= self._jobs
        return [in_hand.get(row.id) or self._failed(row) for row in rows]

    def new_folder(self) -> Path:
        """A path for a new work folder. The caller creates it."""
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

    async def add(self, room_id: str, title: str, meeting_id: str | None = None) -> Job:
        if len(self._jobs) >= MOST_JOBS:
            raise UserError(f"The server has {MOST_JOBS} recordings in hand. Try again later.")
        job = Job(room_id, title, self.new_folder(), meeting_id)
        self._jobs[job.id] = job
        try:
            await asyncio.to_thread(self._catalogue.add, job.row)
        except Exception:
            del self._jobs[job.id]
            raise
        return job

    def start(self, job: Job, work: Work) -> None:
        job.state, job.task = "waiting", self._tasks.create_task(self._run(job, work))

    async def cancel_all(self, which: Callable[[Job], bool]) -> None:
        await self.cancel(*filter(which, self._jobs.values()))

    async def cancel(self, *jobs: Job) -> None:
        """Returns once they have stopped, and their files are gone."""
        try:
            for job in jobs:
                job.is_cancelled = True
                await asyncio.to_thread(self._catalogue.erase, job.row)
        finally:
            await self._stop(jobs)  # on a full disk, this is what makes room

    def _failed(self, row: JobRow) -> Job:
        folder = self.new_folder().with_name(row.id)
        return Job(row.room_id, row.title, folder, row.meeting_id, "failed", problem=row.problem)

    async def _stop(self, jobs: Sequence[Job]) -> None:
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
                await asyncio.to_thread(self._catalogue.erase, job.row)
            except _CancelledError:
                pass
            except Exception as error:
                job.problem = _explained(error, job)
            await _remove(job.folder)
        if job.problem:
            await self._fail(job, job.problem)
        else:
            del self._jobs[job.id]

    async def _fail(self, job: Job, problem: str) -> None:
        job.state, job.problem, job.touched = "failed", problem, time.monotonic()
        with suppress(DiskFullError):
            await asyncio.to_thread(self._catalogue.change, job.row, problem=problem)

    async def _sweep_for_ever(self) -> None:
        def is_abandoned(job: Job) -> bool:
            is_idle = job.state in ("uploading", "failed")
            return is_idle and time.monotonic() - job.touched > _IDLE_SECONDS

        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            abandoned = list(filter(is_abandoned, self._jobs.values()))
            for job in abandoned:
                await self._fail(job, job.problem or _STALLED)
            await self._stop(abandoned)


def _explained(error: Exception, job: Job) -> str:
    if isinstance(error, UserError):
        inside = str(job.upload / "x").removesuffix("x")
        return str(error).replace(inside, "").replace(str(job.upload), "that you gave")
    if isinstance(error, OSError):
        return str(refusal(error, "keep it"))
    # The exception's message may quote the recording.
    log.error("A recording could not be analysed (%s).", type(error).__name__)
    return f"It could not be analysed ({type(error).__name__}). Try `hearhear replay` to see why."


async def _remove(folder: Path | None) -> None:
    if folder:
        await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
