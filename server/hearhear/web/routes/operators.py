"""The health check and the metrics."""

import asyncio
import os
import threading

from fastapi import APIRouter, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, generate_latest

from hearhear.web.messages import Readiness
from hearhear.web.routes.context import Bearer, Server, admin_only
from hearhear.web.tokens import METRICS_TOKEN_VARIABLE, matches

router = APIRouter(tags=["operators"])

_TASKS = Gauge("hearhear_tasks", "The web process's asyncio tasks.")
_THREADS = Gauge("hearhear_threads", "The web process's Python threads.")


@router.get("/healthz")
async def describe_health(server: Server) -> Readiness:
    """Check the server's health. It answers once the models are loaded."""
    if not (device := server.meetings.backend.device):
        raise HTTPException(503, "The cluster has no worker that is ready.")
    return Readiness(device=device)


@router.get("/metrics", response_class=Response)
async def list_metrics(server: Server, bearer: Bearer, request: Request) -> Response:
    """For Prometheus, with the admin's token or the one in HEARHEAR_METRICS_TOKEN."""
    token, own = bearer.credentials, os.environ.get(METRICS_TOKEN_VARIABLE)
    with server.throttle.checking(request, token):
        if not (own and matches(token, own)):
            await admin_only(await asyncio.to_thread(server.gate.host, token))
    _TASKS.set(len(asyncio.all_tasks()))
    _THREADS.set(threading.active_count())
    return Response(await asyncio.to_thread(generate_latest), media_type=CONTENT_TYPE_LATEST)
