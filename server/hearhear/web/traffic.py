"""Counts and times the requests, and logs those that change who has access or what is kept."""

import logging
import time

from prometheus_client import Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger(__name__)

_REQUESTS = Counter("hearhear_requests", "HTTP requests answered.", ["route", "status"])
_SECONDS = Histogram(
    "hearhear_request_seconds",
    "The time until an answer began.",
    ["route"],
    buckets=(0.01, 0.1, 1, 10, 100),
)
_LOGGED = {
    "add_host": "A host was added.",
    "revoke_host": "A host was revoked.",
    "replace_link": "A link was replaced.",
    "delete_room": "A room was deleted.",
    "delete_meeting": "A meeting was deleted.",
    "erase_person": "A person's part was erased.",
    "export_person": "A person's part was exported.",
}


class Traffic:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.monotonic()

        def note(status: int) -> None:
            # The label is the route's name. Raw paths could make any number of metric series.
            route = getattr(scope.get("route"), "name", None) or "pages"
            _REQUESTS.labels(route, status).inc()
            _SECONDS.labels(route).observe(time.monotonic() - began)
            if status < 300 and route in _LOGGED:
                log.info(_LOGGED[route], extra=scope["path_params"])

        async def noting(message: Message) -> None:
            if message["type"] == "http.response.start":
                note(message["status"])
            await send(message)

        try:
            await self._app(scope, receive, noting)
        except Exception:
            note(500)
            raise
