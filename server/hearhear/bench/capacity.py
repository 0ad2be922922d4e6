"""How many rooms a machine holds, from what a few of them cost."""

import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from hearhear.bench.processes import HEARHEAR, Server
from hearhear.errors import UserError
from hearhear.pipeline.workers import usable_cores
from hearhear.rooms.admission import MOST_LOAD

_SETTLING_SECONDS = 3


@dataclass(frozen=True, slots=True)
class Cost:
    """Cores and memory are for one room."""

    cores: float
    loop_cores: float
    megabytes: float
    delay: tuple[float, float]
    troubles: list[str]

    @property
    def rooms(self) -> int:
        """How many rooms the machine holds, with one process for each core."""
        by_memory = psutil.virtual_memory().available / 1e6 / max(self.megabytes, 1)
        return int(min(MOST_LOAD * usable_cores() / self.cores, by_memory))

    @property
    def rooms_in_one_process(self) -> int:
        return min(self.rooms, int(MOST_LOAD / self.loop_cores))


def measure(server: Server, url: str, recording: Path, rooms: int, seconds: float) -> Cost:
    """Plays the recording's first `seconds` into some rooms at once."""
    idle_megabytes = server.megabytes
    feed = [*HEARHEAR, "feed", str(recording), "--server", url, "--rooms", str(rooms)]
    delays, troubles, samples = [], set(), []
    with subprocess.Popen(feed, stdout=subprocess.PIPE) as feeding:
        for event in map(json.loads, feeding.stdout or ()):
            if event["received"] > _SETTLING_SECONDS:
                samples.append((time.monotonic(), server.cpu_seconds, server.loop_seconds))
            if event["type"] == "utterance" and event["final"] and event["text"]:
                delays.append(event["received"] - event["end"])
            if event["type"] == "health" and event["state"] != "ok":
                troubles.add(event["message"])
            if event["received"] > seconds:
                break
        megabytes = (server.megabytes - idle_megabytes) / rooms
        feeding.terminate()
    if len(delays) < 2 or len(samples) < 2:
        raise UserError(f"Too little of {recording} was heard to measure anything.")
    elapsed, cpu, loop = np.subtract(samples[-1], samples[0])
    usual, slow = np.percentile(delays, [50, 95])
    return Cost(
        cpu / elapsed / rooms, loop / elapsed / rooms, megabytes, (usual, slow), sorted(troubles)
    )
