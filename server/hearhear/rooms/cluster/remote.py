"""The server's side of an actor, and of each room in it."""

import asyncio
from collections.abc import Sequence
from itertools import count
from typing import Any

import ray
from prometheus_client import Metric
from ray.exceptions import RayError, RayTaskError

from hearhear.errors import UserError
from hearhear.events import SeatKind
from hearhear.meeting.commands import End, SeatCommand
from hearhear.meeting.log import Fact
from hearhear.rooms.backend import Publish, Setup, UnavailableError
from hearhear.rooms.seats import VoterConnection


class RemoteWorker:
    def __init__(self, actor: Any, name: str) -> None:
        self._actor = actor
        self._numbers = count()
        self._is_lost = False
        self._calls: set[asyncio.Future[Any]] = set()
        self.name = name
        self.device = ""
        self.rooms = self.places = 0
        self.metrics: list[Metric] = []

    async def ask(self, method: str, *arguments: Any) -> Any:
        """It raises what the actor raised for its user, and otherwise `UnavailableError`."""
        if self._is_lost:
            raise UnavailableError
        call = asyncio.wrap_future(getattr(self._actor, method).remote(*arguments).future())
        self._calls.add(call)
        try:
            await asyncio.wait([call])
            if call.cancelled():
                raise UnavailableError
            return call.result()
        except RayError as error:
            if isinstance(error, RayTaskError) and isinstance(error.cause, UserError):
                raise error.cause from None
            raise UnavailableError from error
        finally:
            self._calls.discard(call)
            call.cancel()

    async def open(self, setup: Setup) -> "RemoteRoom":
        number = next(self._numbers)
        self.rooms += 1
        try:
            await self.ask("open", number, setup)
        except BaseException:
            self.rooms -= 1
            raise
        return RemoteRoom(self, number)

    def dismiss(self) -> None:
        """Calls to a machine that has vanished would wait until Ray gives up on it."""
        self._is_lost = True
        ray.kill(self._actor)
        for call in self._calls:
            call.cancel()


class RemoteRoom:
    def __init__(self, worker: RemoteWorker, number: int) -> None:
        self._worker = worker
        self._number = number

    async def run(self, publish: Publish) -> bool:
        try:
            while not isinstance(news := await self._worker.ask("news", self._number), bool):
                await publish(news)
            return news
        finally:
            self._worker.rooms -= 1

    async def connect(
        self, speaker: str, offer: str, muted: bool, camera: bool, kind: SeatKind = "person"
    ) -> str:
        return str(await self._call("connect", speaker, offer, muted, camera, kind))

    async def check_in(self, voter: str, connection: VoterConnection) -> None:
        await self._call("check_in", voter, connection)

    async def is_connected(self, speaker: str) -> bool:
        return bool(await self._call("is_connected", speaker))

    async def command(self, command: SeatCommand | End) -> None:
        await self._call("command", command)

    async def follow(self, acts: Sequence[Fact]) -> None:
        await self._call("follow", acts)

    async def watch(self, viewers: frozenset[str | None]) -> None:
        await self._call("watch", viewers)

    async def flush(self) -> None:
        await self._call("flush")

    async def record(self, speaker: str, owner: str | None) -> None:
        await self._call("record", speaker, owner)

    async def suspend(self) -> None:
        await self._call("suspend")

    async def _call(self, method: str, *arguments: object) -> object:
        return await self._worker.ask("call", self._number, method, *arguments)
