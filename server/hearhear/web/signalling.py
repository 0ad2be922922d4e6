"""Carries signalling between the browsers of a remote room. Their media never comes here."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

_MOST_WAITING = 500  # seven calls' worth of candidates

Inbox = asyncio.Queue[dict[str, Any]]


class Signalling:
    def __init__(self) -> None:
        self._inboxes: dict[str, Inbox] = {}

    @contextmanager
    def plugged_in(self, name: str) -> Iterator[Inbox]:
        """Only the newcomer makes offers, so two peers never offer to each other at once."""
        inbox: Inbox = asyncio.Queue(_MOST_WAITING)
        inbox.put_nowait({"type": "peers", "peers": sorted(self._inboxes.keys() - {name})})
        self._inboxes[name] = inbox
        try:
            yield inbox
        finally:
            if self._inboxes.get(name) is inbox:
                del self._inboxes[name]
                for other in self._inboxes:
                    self._deliver(other, {"type": "left", "peer": name})

    def send(self, sender: str, to: str, data: dict[str, Any]) -> None:
        self._deliver(to, {"type": "signal", "peer": sender, "data": data})

    def _deliver(self, to: str, message: dict[str, Any]) -> None:
        with suppress(KeyError, asyncio.QueueFull):
            self._inboxes[to].put_nowait(message)
