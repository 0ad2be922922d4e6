"""Keeps an actor on every pair of cores that Ray has, and opens each room in the emptiest."""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import count

import ray
from prometheus_client import Gauge

from hearhear.errors import UserError
from hearhear.rooms.backend import FullError, Setup, UnavailableError
from hearhear.rooms.cluster import gauges, node
from hearhear.rooms.cluster.remote import RemoteRoom, RemoteWorker
from hearhear.rooms.cluster.worker import (
    CORES,
    MEMORY_BYTES,
    ModelChoice,
    Report,
    Worker,
    cores_to_lend,
)

log = logging.getLogger(__name__)

_REPORT_SECONDS = 1
_SILENT_SECONDS = 10  # Ray itself takes half a minute to give up on a machine
_RETRY_SECONDS = 10
_HIRING_SECONDS = 0.5  # an actor that cannot start frees its cores at once, to be asked for again

_WORKERS = Gauge("hearhear_workers", "Actors that are ready for rooms.")
_PLACES = Gauge("hearhear_room_places", "Meetings that the cluster can hold.")


class Cluster:
    def __init__(self, choice: ModelChoice) -> None:
        self._choice = choice
        self._workers: list[RemoteWorker] = []
        self._first: asyncio.Future[UserError | None] = asyncio.Future()

    @property
    def device(self) -> str:
        return ", ".join(sorted({worker.device for worker in self._workers}))

    async def open(self, setup: Setup) -> RemoteRoom:
        """A meeting that has begun may overfill a worker, since slow is better than stopped."""
        for worker in sorted(self._workers, key=lambda each: each.rooms / each.places):
            if worker.rooms < worker.places * (2 if setup.earlier else 1):
                with suppress(FullError, UnavailableError):
                    return await worker.open(setup)
        raise FullError("The server has no capacity for another meeting. Try later.")

    @asynccontextmanager
    async def staffed(self) -> AsyncIterator[None]:
        """Keeps workers running. The context is entered once one has loaded its models."""
        _WORKERS.set_function(lambda: len(self._workers))
        _PLACES.set_function(lambda: sum(worker.places for worker in self._workers))
        hiring = asyncio.create_task(self._hire())
        try:
            with gauges.merged(lambda: {each.name: each.metrics for each in list(self._workers)}):
                if error := await self._first:
                    raise error
                yield
        finally:
            hiring.cancel()
            with suppress(asyncio.CancelledError):
                await hiring

    async def _hire(self) -> None:
        """Keeps one actor request pending, which Ray grants when cores come free or join."""
        actors = ray.remote(num_cpus=CORES, memory=MEMORY_BYTES)(Worker)
        async with asyncio.TaskGroup() as tasks:
            for number in count(1):
                worker = RemoteWorker(actors.remote(), str(number))
                with suppress(UnavailableError):  # loading will say so
                    await worker.ask("report")
                tasks.create_task(self._employ(worker))
                await asyncio.sleep(_HIRING_SECONDS)

    async def _employ(self, worker: RemoteWorker) -> None:
        try:
            worker.device, worker.places = await worker.ask("load", self._choice)
        except (UserError, UnavailableError) as error:
            log.error("A worker could not load the models: %s", error, exc_info=error.__cause__)
            self._settle(UserError(str(error) or "A worker could not load the models."))
            await asyncio.sleep(_RETRY_SECONDS)
        else:
            await self._watch(worker)
        worker.dismiss()

    async def _watch(self, worker: RemoteWorker) -> None:
        self._workers.append(worker)
        self._settle(None)
        log.info("A worker is ready.", extra={"worker": worker.name, "device": worker.device})
        with suppress(UnavailableError, TimeoutError):
            while True:
                report: Report = await asyncio.wait_for(worker.ask("report"), _SILENT_SECONDS)
                worker.metrics = report.metrics
                sys.stderr.write(report.log)
                await asyncio.sleep(_REPORT_SECONDS)
        log.error("A worker was lost.", extra={"worker": worker.name, "rooms": worker.rooms})
        self._workers.remove(worker)

    def _settle(self, error: UserError | None) -> None:
        if not self._first.done():
            self._first.set_result(error)


def check_cluster(host: str, port: int, cores: int | None) -> str:
    """What `start_cluster` would find, without starting anything."""
    node.check_address(host, port)
    actors = cores_to_lend(cores) // CORES
    return (
        f"Ray {ray.__version__} can listen on {host}:{port}. Actors on this machine: {actors}. "
        "The other checks are of this machine alone, so run them on each worker too."
    )


@asynccontextmanager
async def start_cluster(
    host: str, port: int, token: str, cores: int | None, choice: ModelChoice
) -> AsyncIterator[Cluster]:
    """Starts the cluster, with this machine as Ray's head node."""
    with (
        node.head(host, port, token, cores_to_lend(cores)) as head,
        ray.init(head.address, _node_ip_address=host, log_to_driver=False, configure_logging=False),
    ):
        async with (cluster := Cluster(choice)).staffed():
            yield cluster
