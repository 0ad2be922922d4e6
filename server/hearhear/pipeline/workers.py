"""The threads that run the models, most urgent job first."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from enum import IntEnum
from heapq import heappop, heappush
from itertools import count
from threading import Lock
from typing import Any, TypeVar

Result = TypeVar("Result")


class Priority(IntEnum):
    SPEECH = 0
    VIDEO = 1
    PARTIAL_CAPTION = 2


class Workers:
    """Each pipeline bounds the jobs that it has waiting here."""

    def __init__(self, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="model")
        self._waiting: list[tuple[Priority, int, float, Callable[[], Any], Future[Any]]] = []
        self._order = count()
        self._lock = Lock()

    def submit(self, priority: Priority, job: Callable[[], Result]) -> Future[Result]:
        future: Future[Result] = Future()
        with self._lock:
            heappush(self._waiting, (priority, next(self._order), time.monotonic(), job, future))
        self._pool.submit(self._run_most_urgent)
        return future

    @property
    def backlog(self) -> float:
        """The seconds for which speech has been waiting for a thread."""
        with self._lock:
            if self._waiting and self._waiting[0][0] == Priority.SPEECH:
                return time.monotonic() - self._waiting[0][2]
            return 0

    def _run_most_urgent(self) -> None:
        with self._lock:
            *_, job, future = heappop(self._waiting)
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)
