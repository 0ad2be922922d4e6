"""Opens many rooms at once, and shows which were admitted, what each kept and what it was told."""

import asyncio
import os
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Annotated

import httpx
import typer

from benchmarks import scoring
from benchmarks.scoring import Row
from hearhear.bench.processes import serving
from hearhear.errors import UserError
from hearhear.feeder.client import Recording, new_room
from hearhear.rtc.sender import encode
from hearhear.sources.folder import find_people
from hearhear.web.messages import RoomSettings
from hearhear.web.tokens import ADMIN_TOKEN_VARIABLE


def main(
    folder: Path,
    rooms: int = 10,
    admit: Annotated[int | None, typer.Option(help="Overrule the server's own limit.")] = None,
) -> None:
    people = find_people(folder)
    recording = {person.name: encode(person) for person in people}
    with serving(*[f"--rooms={admit}"] * bool(admit)) as (server, url):
        idle, token = server.cpu_seconds, os.environ[ADMIN_TOKEN_VARIABLE]
        admitted = [each for each in asyncio.run(_play_all(url, token, recording, rooms)) if each]
        cores = (server.cpu_seconds - idle) / max(person.seconds for person in people)
        print(f"{len(admitted)} of {rooms} admitted, on {cores:.2f} cores")
        bearer = {"Authorization": f"Bearer {token}"}
        counts = httpx.get(f"{url}/metrics", headers=bearer, trust_env=False).text.splitlines()
    print(*(line for line in counts if line.startswith("hearhear_shed_total")), sep="\n")
    rates = [scoring.error_rate([(folder, scoring.finals(events))]) for events in admitted]
    delays = [late for events in admitted for late in scoring.delays(events)["final words"]]
    print("WER:", *(f"{rate:.1%}" for rate in sorted(rates)))
    print(f"final words, p50 / p95: {scoring.percentiles(delays)}")
    for message, count in Counter(chain.from_iterable(map(_faults, admitted))).items():
        print(f"told in {count}: {message}")


def _faults(events: list[Row]) -> set[str]:
    return {e["message"] for e in events if e["type"] == "health" and e["state"] != "ok"}


async def _play_all(url: str, token: str, recording: Recording, rooms: int) -> list[list[Row]]:
    async def play() -> list[Row]:
        events: list[Row] = []
        async with new_room(url, token, RoomSettings(name="Overload")) as room:
            reporting = asyncio.create_task(room.report(events.append))
            try:
                await room.play(recording)
            except UserError as refusal:
                print(refusal)
                reporting.cancel()
                return []
            await room.end()
            await reporting
        return events

    return await asyncio.gather(*(play() for _ in range(rooms)))


if __name__ == "__main__":
    typer.run(main)
