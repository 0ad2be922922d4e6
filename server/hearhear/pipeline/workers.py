"""The threads that run the models, shared fairly between meetings."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from threading import Condition, Thread
from typing import Any, TypeVar

from hearhear import metrics

Result = TypeVar("Result")

HUNG_SECONDS = 15  # the longest utterance, which a model that can keep up reads in far less
_BUSY_SECONDS = 10
_CREDIT_SECONDS = 0.5  # the most priority that a meeting can save up while it is quiet


def usable_cores() -> int:
    """Fewer than the machine's, if this process is pinned to some."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Priority(IntEnum):
    SPEECH = 0
    VIDEO = 1
    PARTIAL_CAPTION = 2
    REPLAY = 3


@dataclass(eq=False, slots=True)
class _Job:
    owner: "Jobs"
    priority: Priority
    work: Callable[[], Any]
    asked: float
    due: float
    began: float = 0
    future: Future[Any] = field(default_factory=Future)

    @property
    def rank(self) -> tuple[Priority, float, float]:
        return self.priority, self.owner.used_seconds, self.due


class Workers:
    """The most urgent kind of job goes first, and then the meeting that has used least time."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._changed = Condition()
        self._waiting: list[_Job] = []
        self._running: set[_Job] = set()
        self._worked: deque[tuple[float, float]] = deque()  # when each live job ended, and its time
        self._started = self._idle = 0
        self._usual_used = 0.0

    @property
    def backlog(self) -> float:
        """The seconds for which live speech has been waiting for a thread."""
        return self.backlog_of(None)

    @property
    def busy(self) -> float:
        """The share of the threads' recent time that live meetings took."""
        with self._changed:
            self._forget_old_work()
            return sum(seconds for _, seconds in self._worked) / _BUSY_SECONDS / self.threads

    def backlog_of(self, owner: "Jobs | None") -> float:
        with self._changed:
            speech = (job for job in self._waiting if job.priority == Priority.SPEECH)
            asked = [job.asked for job in speech if owner in (None, job.owner)]
        return time.monotonic() - min(asked) if asked else 0

    def add(self, job: _Job) -> None:
        metrics.QUEUE_DEPTH.labels(job.priority.name.lower()).inc()
        with self._changed:
            job.owner.used_seconds = max(job.owner.used_seconds, self._usual_used - _CREDIT_SECONDS)
            self._waiting.append(job)
            self._staff()

    def abandon_hung(self) -> None:
        """A thread cannot be killed, so its job is failed and another takes its place."""
        with self._changed:
            since = time.monotonic() - HUNG_SECONDS
            hung = {j for j in self._running if j.priority != Priority.REPLAY and j.began < since}
            for job in hung:
                self._running.remove(job)
                self._started -= 1
                self._staff()
        for job in hung:
            with suppress(InvalidStateError):
                job.future.set_exception(TimeoutError())

    def _staff(self) -> None:
        if len(self._waiting) > self._idle and self._started < self.threads:
            self._started += 1
            Thread(target=self._work, name="model", daemon=True).start()
        self._changed.notify()

    def _work(self) -> None:
        while self._run(self._take()):
            pass

    def _take(self) -> _Job:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._waiting)
            self._idle -= 1
            job = min(self._waiting, key=lambda job: job.rank)
            self._waiting.remove(job)
            job.began = time.monotonic()
            self._running.add(job)
        metrics.QUEUE_DEPTH.labels(job.priority.name.lower()).dec()
        return job

    def _run(self, job: _Job) -> bool:
        """Whether this thread is still wanted."""
        if job.future.set_running_or_notify_cancel():
            with suppress(InvalidStateError):  # it was given up as hung
                try:
                    job.future.set_result(job.work())
                except Exception as error:
                    job.future.set_exception(error)
                except BaseException as death:
                    job.future.set_exception(RuntimeError(repr(death)))
        with self._changed:
            if job not in self._running:
                return False
            self._running.remove(job)
            if job.priority != Priority.REPLAY:
                self._account(job, time.monotonic())
            return True

    def _account(self, job: _Job, now: float) -> None:
        self._usual_used = max(self._usual_used, job.owner.used_seconds)
        job.owner.used_seconds += now - job.began
        self._worked.append((now, now - job.began))
        self._forget_old_work()
        if not job.future.cancelled():
            kind = job.priority.name.lower()
            metrics.DELAY.labels(f"{kind}_queue").observe(job.began - job.asked)
            metrics.DELAY.labels(f"{kind}_model").observe(now - job.began)

    def _forget_old_work(self) -> None:
        while self._worked and self._worked[0][0] < time.monotonic() - _BUSY_SECONDS:
            self._worked.popleft()


class Jobs:
    """Submits one meeting's jobs to the workers. Its pipeline bounds how many are waiting."""

    def __init__(
        self, workers: Workers, *, live: bool, on_speech: Callable[[], None] = lambda: None
    ) -> None:
        self._workers = workers
        self.live = live
        self._on_speech = on_speech
        self.used_seconds = 0.0

    @property
    def backlog(self) -> float:
        return self._workers.backlog_of(self)

    def submit(
        self,
        priority: Priority,
        work: Callable[[], Result],
        *,
        after: Future[Any] | None = None,
        patience: float = 0,
    ) -> Future[Result]:
        """It starts once `after` is done. Jobs asked for within `patience` seconds may pass it."""
        now = time.monotonic()
        job = _Job(self, priority if self.live else Priority.REPLAY, work, now, now + patience)
        if priority != Priority.VIDEO:
            job.future.add_done_callback(lambda done: done.cancelled() or self._on_speech())
        if after:
            # A future keeps its callbacks, which would chain each job to all those before it.
            held = [job]
            after.add_done_callback(lambda _: self._workers.add(held.pop()))
        else:
            self._workers.add(job)
        return job.future
