"""Runs a server under measurement."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import httpx
import psutil

from hearhear.errors import UserError
from hearhear.web.tokens import ADMIN_TOKEN_VARIABLE

HEARHEAR = [sys.executable, "-m", "hearhear"]


@dataclass(frozen=True, slots=True)
class Server:
    process: psutil.Process
    ready_seconds: float

    @property
    def family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    @property
    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:4]) for process in self.family)

    @property
    def loop_seconds(self) -> float:
        """The CPU time of its first thread, which receives every room's media."""
        first = self.process.threads()[0]
        return float(first.user_time + first.system_time)

    @property
    def megabytes(self) -> float:
        return sum(process.memory_info().rss for process in self.family) / 1e6


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running(command: Sequence[str], ready_url: str, env: Mapping[str, str]) -> Iterator[Server]:
    began = time.monotonic()
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            while not _answers(ready_url):
                if process.poll() is not None:
                    raise UserError("The server stopped before it was ready, for the reason above.")
                time.sleep(0.05)
            yield Server(psutil.Process(process.pid), time.monotonic() - began)
        finally:
            process.terminate()


@contextmanager
def serving(*options: str) -> Iterator[tuple[Server, str]]:
    """`hearhear serve` with an empty data folder, and its address. `feed` inherits its token."""
    os.environ[ADMIN_TOKEN_VARIABLE] = secrets.token_hex()
    url = f"http://127.0.0.1:{(port := free_port())}"
    with tempfile.TemporaryDirectory() as data:
        serve = [*HEARHEAR, "serve", "--no-browser", "--port", str(port), "--data", data, *options]
        environment = os.environ | {"HEARHEAR_LOG_LEVEL": "WARNING"}
        with running(serve, f"{url}/healthz", environment) as server:
            yield server, url


def _answers(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(url, timeout=60, trust_env=False, verify=False).is_success
    return False
