"""The actor: it holds the models once, and several rooms."""

import asyncio
import io
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import psutil
from prometheus_client import Metric
from pydantic import TypeAdapter

from hearhear.errors import UserError
from hearhear.logs import log_as_json
from hearhear.meeting.log import Observed
from hearhear.memory import trim_for_ever
from hearhear.models.device import DeviceChoice
from hearhear.pipeline import Models
from hearhear.pipeline.workers import Workers, usable_cores
from hearhear.rooms.admission import rooms_carried
from hearhear.rooms.backend import Setup, UnavailableError
from hearhear.rooms.cluster.gauges import own_metrics
from hearhear.rooms.local import LocalBackend
from hearhear.rooms.room import LiveRoom
from hearhear.rtc.ice import MediaNetwork

log = logging.getLogger(__name__)

CORES = 2  # with one, a short response would wait for someone's monologue
MOST_ROOMS = 3  # of four people with cameras, on those cores. A slow machine takes fewer
MEMORY_BYTES = 25 * 10**8  # loading every language's models peaks at 1.9 GB; the rest is for rooms

_NETWORK_VARIABLE = "HEARHEAR_WORKER_NETWORK"
_NETWORK = TypeAdapter(tuple[str, tuple[int, int] | None, str | None])
_MOST_BATCHES = 100


@dataclass(frozen=True, slots=True)
class ModelChoice:
    """Any folders have to be at the same paths on every machine."""

    bundle: Path | None
    language: str
    recogniser: str | None
    device: DeviceChoice

    @classmethod
    def of(
        cls, bundle: Path | None, language: str, recogniser: str | None, device: DeviceChoice
    ) -> Self:
        if recogniser and Path(recogniser).is_dir():
            recogniser = str(Path(recogniser).absolute())
        return cls(bundle and bundle.absolute(), language, recogniser, device)


@dataclass(frozen=True, slots=True)
class Report:
    metrics: list[Metric]
    log: str


def cores_to_lend(asked: int | None) -> int:
    """A machine with too few still runs one worker."""
    cores = max(usable_cores(), CORES) if asked is None else asked
    free = psutil.virtual_memory().available
    if cores >= CORES and free < MEMORY_BYTES:  # Ray would wait for ever, and say nothing
        raise UserError(
            f"A cluster's actor needs {MEMORY_BYTES / 10**9} GB of memory, and this machine has "
            f"{free / 10**9:.1f} GB free. Free some, or run without a cluster."
        )
    return cores


def receive_media_on(network: MediaNetwork) -> None:
    """Sets the media network for this node's actors. Other actors use the server's."""
    ports = (network.ports.start, network.ports.stop) if network.ports else None
    settings = network.host, ports, network.public_address
    os.environ[_NETWORK_VARIABLE] = _NETWORK.dump_json(settings).decode()


class _Hosted:
    def __init__(self, room: LiveRoom) -> None:
        self.room = room
        self.batches: asyncio.Queue[Sequence[Observed] | None] = asyncio.Queue(_MOST_BATCHES)
        self.task = asyncio.create_task(self._run())

    async def _run(self) -> bool:
        try:
            return await self.room.run(self.batches.put)
        finally:
            await self.batches.put(None)


class Worker:
    """Its tasks end with its process, which Ray stops when the server goes."""

    def __init__(self) -> None:
        self._rooms: dict[int, _Hosted] = {}
        self._log = io.StringIO()
        log_as_json()
        (handler,) = logging.getLogger().handlers
        assert isinstance(handler, logging.StreamHandler)
        handler.setStream(self._log)

    async def load(self, choice: ModelChoice) -> tuple[str, int]:
        """Gives the device that the models run on, and how many rooms they keep up with here."""
        models = await asyncio.to_thread(_load, choice)
        places = min(await asyncio.to_thread(rooms_carried, models, CORES), MOST_ROOMS)
        self._backend = LocalBackend(models, places)
        self._trimmer = asyncio.create_task(trim_for_ever())
        return self._backend.device, places

    async def report(self) -> Report:
        lines = self._log.getvalue()
        self._log.seek(self._log.truncate(0))
        return Report(own_metrics(), lines)

    async def open(self, number: int, setup: Setup) -> None:
        if settings := os.environ.get(_NETWORK_VARIABLE):
            host, ports, public = _NETWORK.validate_json(settings)
            setup = replace(setup, network=MediaNetwork(host, ports and range(*ports), public))
        self._rooms[number] = _Hosted(await self._backend.open(setup))

    async def call(self, number: int, method: str, *arguments: Any) -> Any:
        if number not in self._rooms:
            raise UnavailableError
        return await getattr(self._rooms[number].room, method)(*arguments)

    async def news(self, number: int) -> list[Observed] | bool:
        """The room's new facts or, once it has stopped, whether the meeting has ended."""
        hosted = self._rooms[number]
        batches = [await hosted.batches.get()]
        batches += (hosted.batches.get_nowait() for _ in range(hosted.batches.qsize()))
        if facts := [fact for batch in batches for fact in batch or ()]:
            if batches[-1] is None:
                hosted.batches.put_nowait(None)
            return facts
        del self._rooms[number]
        try:
            return await hosted.task
        except Exception:
            log.exception("A room failed in a worker.")
            raise UnavailableError from None


def _load(choice: ModelChoice) -> Models:
    models = Models.load(choice.bundle, choice.language, choice.recogniser, choice.device)
    if models.device.name == "cpu":
        models = replace(models, workers=Workers(CORES))
    models.warm_up()
    return models
