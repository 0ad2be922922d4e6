"""Runs the app on a port."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import uvicorn
from fastapi import FastAPI

from hearhear.errors import UserError
from hearhear.live.ice import bind_media_to, resolve

_LARGEST_MESSAGE = 64 * 1024


def listen(host: str, port: int) -> socket.socket:
    """Taken before the models load, so that a port in use is known at once."""
    try:
        address = resolve(host)
        family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
        listener = socket.create_server((str(address), port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(
                f"Port {port} on {host} is in use. Stop what holds it, or give another --port."
            ) from error
        raise UserError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Check --host and --port."
        ) from error
    bind_media_to(host)
    return listener


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if resolve(host).is_unspecified:
        host = "localhost"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@asynccontextmanager
async def serving(app: FastAPI, listener: socket.socket) -> AsyncIterator[asyncio.Task[None]]:
    """Gives the task that serves, which ends on Ctrl-C or SIGTERM."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws_max_size=_LARGEST_MESSAGE,
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(config)
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield task
    finally:
        server.should_exit = True
        await task
