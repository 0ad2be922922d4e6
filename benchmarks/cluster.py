"""What a cluster adds to the delay, how soon a room fails over, and what the front can carry.

python -m benchmarks.cluster delay | failover | front
"""

import asyncio
import json
import multiprocessing
import os
import re
import secrets
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from itertools import count, groupby, pairwise
from pathlib import Path
from unittest.mock import patch

import httpx
import numpy as np
import typer
import websockets
from websockets.sync.client import connect

from hearhear import shipped
from hearhear.bench.processes import HEARHEAR, free_port, serving
from hearhear.events import EVENT, Event
from hearhear.meeting.log import Caption, Observed, Score
from hearhear.pipeline import Models
from hearhear.rooms.cluster import backend
from hearhear.rooms.cluster.worker import ModelChoice, Worker
from hearhear.store.catalogue import Catalogue
from hearhear.web.access import Gate
from hearhear.web.app import create_app
from hearhear.web.policy import Policy
from hearhear.web.server import listen, url_of, web_server
from hearhear.web.tokens import ADMIN_TOKEN_VARIABLE

app = typer.Typer(help=__doc__, add_completion=False)

_PEOPLE = "Ana", "Ben", "Cleo", "Dan"


@contextmanager
def _demo_room(url: str) -> Iterator[list[dict]]:
    """Gives the events so far, once everyone is in."""
    command, events = [*HEARHEAR, "feed", shipped.folder("demo"), "--server", url], []
    with subprocess.Popen(command, stdout=subprocess.PIPE) as feed:
        events.append(json.loads(feed.stdout.readline()))
        reader = threading.Thread(target=lambda: events.extend(map(json.loads, feed.stdout)))
        reader.start()
        try:
            yield events
        finally:
            feed.terminate()
            reader.join()


def _cluster(cores: int) -> tuple[str, ...]:
    return "--cluster", f"127.0.0.1:{free_port()}", "--cores", str(cores)


def _api(url: str, token: str) -> httpx.Client:
    return httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, trust_env=False)


@app.command()
def delay(seconds: int = 40) -> None:
    """While the demo plays, from a command until its event. That crosses to the room and back."""
    figures = []
    for name, options in ("one process", ()), ("cluster", _cluster(2)):
        with serving(*options) as (_, url), _demo_room(url) as events:
            token, path, trips = os.environ[ADMIN_TOKEN_VARIABLE], events[0]["room"], []
            address = f"{url}/api/rooms/{path}/events".replace("http", "ws", 1)
            with _api(url, token) as http, connect(address, proxy=None, max_queue=None) as socket:
                socket.send(json.dumps({"token": token}))
                for number in range(1, 10 * seconds):
                    time.sleep(0.1)
                    began, command = time.monotonic(), {"type": "seating", "order": [str(number)]}
                    http.post(f"/api/rooms/{path}/commands", json=command).raise_for_status()
                    while json.loads(socket.recv()).get("seating") != command["order"]:
                        pass
                    trips.append(time.monotonic() - began)
        said = [e["received"] - e["end"] for e in events if e.get("text") and e["final"]]
        figures.append(1000 * np.percentile(trips, [50, 95]))
        print(
            f"{name}: there and back p50 / p95 {figures[-1].round(1)} ms; "
            f"{len(said)} final captions {1000 * np.percentile(said, [50, 95]).round(3)} ms"
        )
    print(f"added, p50 / p95: {(figures[1] - figures[0]).round(1)} ms")


@app.command()
def failover() -> None:
    """An actor is killed, and then one is frozen, as if its machine had vanished."""
    with serving(*_cluster(4)) as (server, url), _demo_room(url) as events:
        for fault in "kill", "suspend":
            time.sleep(15)
            actors = [each for each in server.family if each.name().startswith("ray::Worker")]
            (host,) = (each for each in actors if each.net_connections("udp"))
            began, seen = time.monotonic(), len(events)
            getattr(host, fault)()
            while len({e["id"] for e in events[seen:] if e.get("connection") == "connected"}) < 4:
                time.sleep(0.05)
            print(f"{fault}: all four were back in {time.monotonic() - began:.1f} s")
        host.kill()


class _Echo:
    """A room that tells a real room's facts again and again, and runs no model."""

    def __init__(self, batches: list[tuple[float, list]]) -> None:
        self._batches = batches
        self._is_stopped = False

    async def open(self, _: object) -> "_Echo":
        return _Echo(self._batches)

    async def run(self, publish) -> bool:
        for lap, (pause, batch) in ((lap, each) for lap in count() for each in self._batches):
            await asyncio.sleep(pause)
            if self._is_stopped:
                break
            await publish([fact for event in batch for fact in _facts(_renamed(event, lap))])
        return False

    async def record(self, *_: object) -> None:
        pass

    async def follow(self, _: object) -> None:
        pass

    async def suspend(self) -> None:
        self._is_stopped = True


def _facts(event: Event) -> list[Observed]:
    """What the room found. The front's own fold makes the rest."""
    match event.type:
        case "utterance":
            return [Caption.model_validate(dict(event, type="caption"))]
        case "importance":
            return [
                Score(id=event.id, score=event.score, threshold=not event.important, tag=event.tag)
            ]
        case "stance" | "gesture" | "gaze" | "seat" | "health":
            return [event]
    return []


def _renamed(event: Event, lap: int) -> Event:
    """Each lap has its own utterances."""
    return EVENT.validate_json(re.sub(r'"u(\d+)', rf'"u{lap}.\1', event.model_dump_json()))


def _subscribe(url: str, token: str, rooms: int, ready, dashboards) -> None:
    """A dashboard and four people's pages for each room."""

    async def read(socket, is_dashboard: bool) -> None:
        async for _ in socket:
            dashboards.value += is_dashboard

    async def main() -> None:
        async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
            for _ in range(rooms):
                room = _api(url, token).post("/api/rooms", json={}).json()
                invitee, path = _api(url, room["invite"]["token"]), f"/api/rooms/{room['id']}"
                seats = (
                    invitee.post(f"{path}/seats", json={"name": name, "terms": room["terms"]})
                    for name in _PEOPLE
                )
                for number, key in enumerate([token, *(seat.json()["token"] for seat in seats)]):
                    address = f"{url}{path}/events".replace("http", "ws", 1)
                    socket = await stack.enter_async_context(
                        websockets.connect(address, proxy=None)
                    )
                    await socket.send(json.dumps({"token": key}))
                    group.create_task(read(socket, not number))
            ready.set()

    asyncio.run(main())


@app.command()
def front(rooms: int = 50, seconds: int = 20, sample_seconds: int = 40) -> None:
    """This process is the front. One actor echoes the demo's events for all of the rooms."""
    with serving() as (_, url), _demo_room(url) as events:
        time.sleep(sample_seconds)
    moments = groupby(events, lambda event: round(event["received"] * 200) / 200)
    timed = [(at, [EVENT.validate_python(each) for each in batch]) for at, batch in moments]
    batches = [(at - before, batch) for (before, _), (at, batch) in pairwise(timed)]
    told = [event for _, batch in batches for event in batch]
    pace = len(told) / sum(pause for pause, _ in batches)
    print(f"a room of four: {pace:.1f} events a second")

    class EchoingWorker(Worker):
        async def load(self, _: ModelChoice) -> tuple[str, int]:
            self._backend = _Echo(batches)
            return "none", rooms

    async def measure(data: Path) -> None:
        token, listener, catalogue = secrets.token_hex(), listen("127.0.0.1", 0), Catalogue(data)
        choice, url = ModelChoice(None, "en", None, "cpu"), url_of(listener)
        async with backend.start_cluster("127.0.0.1", free_port(), token, 2, choice) as cluster:
            gate = Gate(catalogue, token)
            server = web_server(create_app(Models.load(), catalogue, gate, Policy(url), cluster))
            serve = asyncio.create_task(server.serve([listener]))
            spawn = multiprocessing.get_context("spawn")
            ready, sent = spawn.Event(), spawn.Value("q", 0, lock=False)
            pages = spawn.Process(
                target=_subscribe, args=(url, token, rooms, ready, sent), daemon=True
            )
            pages.start()
            assert await asyncio.to_thread(ready.wait, rooms), "the pages did not all subscribe"
            await asyncio.sleep(1)
            cpu, before = time.process_time(), sent.value
            await asyncio.sleep(seconds)
            cpu, total = time.process_time() - cpu, sent.value - before
            print(
                f"{rooms} rooms: {total / seconds:.0f} events a second took {cpu / seconds:.0%} of "
                f"a core, so one core carries {total / cpu:.0f} ({total / cpu / pace:.0f} rooms)"
            )
            pages.terminate()
            server.should_exit = True
            await serve

    with (
        tempfile.TemporaryDirectory() as data,
        patch.object(backend, "Worker", EchoingWorker),
    ):
        asyncio.run(measure(Path(data)))


if __name__ == "__main__":
    app()
