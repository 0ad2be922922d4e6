"""Runs a server under measurement."""

import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil


class Server:
    def __init__(self, process: psutil.Process, ready_seconds: float) -> None:
        self._process = process
        self.ready_seconds = ready_seconds

    @property
    def _family(self) -> list[psutil.Process]:
        return [self._process, *self._process.children(recursive=True)]

    @property
    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:4]) for process in self._family)

    @property
    def peak_megabytes(self) -> float:
        """Linux alone keeps this figure."""
        statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in self._family)
        return sum(int(status.split("VmHWM:")[1].split()[0]) for status in statuses) / 1000


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command: Sequence[str], ready_url: str, env: Mapping[str, str]) -> Iterator[Server]:
    began = time.monotonic()
    with psutil.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            while not _answers(ready_url):
                if process.poll() is not None:
                    raise SystemExit(f"{command[0]} stopped before it was ready")
                time.sleep(0.05)
            yield Server(process, time.monotonic() - began)
        finally:
            process.terminate()


def _answers(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(url, timeout=60, trust_env=False, verify=False).is_success
    return False
