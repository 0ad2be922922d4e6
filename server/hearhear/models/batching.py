"""Turns calls from several threads at once into one call."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from threading import Condition
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """No call waits for a batch to fill: a batch is whatever came while the last one ran."""

    def __init__(self, run: Callable[[Sequence[Item]], Sequence[Result]]) -> None:
        self._run = run
        self._changed = Condition()
        self._waiting: list[tuple[Item, Future[Result]]] = []
        self._is_running = False

    def __call__(self, item: Item) -> Result:
        future: Future[Result] = Future()
        with self._changed:
            self._waiting.append((item, future))
            self._changed.wait_for(lambda: future.done() or not self._is_running)
            if future.done():
                return future.result()
            batch, self._waiting, self._is_running = self._waiting, [], True
        items, futures = zip(*batch, strict=True)
        try:
            for each, result in zip(futures, self._run(items), strict=True):
                each.set_result(result)
        except Exception as error:
            for each in futures:
                each.set_exception(error)
        finally:
            with self._changed:
                self._is_running = False
                self._changed.notify_all()
        return future.result()
