"""A seat's events over plain HTTP, for a browser whose websocket does not open."""

from collections.abc import Sequence
from contextlib import suppress

from fastapi import APIRouter, HTTPException, Response
from starlette.types import Receive, Scope, Send

from hearhear.errors import UserError
from hearhear.events import BaseEvent
from hearhear.web.access import Visitor
from hearhear.web.messages import Subscription
from hearhear.web.routes.context import Bearer, Participant, Server
from hearhear.web.routes.following import Page, first_of, follow

router = APIRouter(prefix="/api/rooms/{room_id}", tags=["meeting"])

_MEDIA_TYPE = "text/event-stream"  # which proxies know not to hold back


@router.get(
    "/seat/events", response_class=Response, responses={200: {"content": {_MEDIA_TYPE: {}}}}
)
async def stream_events(visitor: Participant, bearer: Bearer, server: Server) -> Response:
    """What the events socket sends with `pulse`, as server-sent events."""
    return _EventStream(server, visitor, bearer.credentials)


class _EventStream(Response):
    """Starlette's own takes a generator, which cannot run tasks beside itself."""

    def __init__(self, server: Server, visitor: Visitor, token: str) -> None:
        super().__init__()
        self._server, self._visitor, self._token = server, visitor, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def deliver(events: Sequence[BaseEvent]) -> None:
            if text := "".join(f"data: {event.model_dump_json()}\n\n" for event in events):
                await send({"type": "http.response.body", "body": text.encode(), "more_body": True})

        async def until_closed() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass

        headers = [(b"content-type", _MEDIA_TYPE.encode()), (b"x-accel-buffering", b"no")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        subscription = Subscription(token=self._token, pulse=True)
        with suppress(HTTPException, UserError):  # the next request is told why
            await first_of(
                follow(self._server, self._visitor, subscription, deliver, Page()),
                self._server.gate.watch(self._visitor, self._token),
                until_closed(),
            )
        await send({"type": "http.response.body"})
