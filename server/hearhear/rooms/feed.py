"""A meeting's events, as its readers see them."""

import asyncio
from bisect import insort
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from itertools import takewhile

from hearhear.events import Event

_Latest = dict[tuple[str, str], Event]


class EventFeed:
    """Keeps the latest event of each type and id, in order of `seq`.

    Readers pull at their own pace, so a stalled one holds up nobody and costs no memory.
    """

    def __init__(self) -> None:
        self._latest: _Latest = {}
        self._but_voters: _Latest = {}
        self._changed = asyncio.Event()
        self._closed = False

    def extend(self, events: Sequence[Event]) -> None:
        for event in events:
            key = event.type, event.id
            self._latest.pop(key, None)
            self._but_voters.pop(key, None)
            self._latest[key] = event
            if not (event.type == "seat" and event.vote_only):
                self._but_voters[key] = event
        if events:
            self._wake()

    def close(self) -> None:
        self._closed = True
        self._wake()

    def since(self, seq: int, seat: str | None = None) -> list[Event]:
        """Voters come in hundreds, so whoever has a `seat` is spared the other voters' seats."""
        newest_first = reversed((self._but_voters if seat else self._latest).values())
        events = list(takewhile(lambda event: event.seq > seq, newest_first))[::-1]
        own = self._latest.get(("seat", seat)) if seat else None
        if own and own.seq > seq and ("seat", seat) not in self._but_voters:
            insort(events, own, key=lambda event: event.seq)
        return events

    async def follow(
        self,
        after: int = 0,
        patience: Callable[[], float | None] = lambda: None,
        seat: str | None = None,
    ) -> AsyncIterator[list[Event]]:
        """In batches, every event past `after` that has not been replaced, until it is closed.

        `patience` gives the seconds after which a batch is wanted, even an empty one.
        """
        while True:
            changed, closed = self._changed, self._closed
            if (events := self.since(after, seat)) or patience() is not None:
                after = events[-1].seq if events else after
                yield events
            if closed:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(patience()):
                    await changed.wait()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
