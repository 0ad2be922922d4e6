"""The websockets: a meeting's events, and the signalling of a remote room."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

from fastapi import APIRouter, HTTPException, WebSocket, WebSocketDisconnect, status
from pydantic import ValidationError

from hearhear.errors import UserError
from hearhear.events import BaseEvent
from hearhear.rooms.backend import UnavailableError
from hearhear.rtc.token_bucket import TokenBucket
from hearhear.web.access import Role, Visitor
from hearhear.web.messages import Signal, Subscription, Visibility
from hearhear.web.routes.context import Server, identify
from hearhear.web.routes.following import Page, Work, first_of, follow

log = logging.getLogger(__name__)
router = APIRouter(prefix="/api/rooms/{room_id}")

MOST_MESSAGES_PER_SECOND = 50
STALLED_SECONDS = 30

_BURST_SECONDS = 10  # someone who joins a full remote room sends seven calls' candidates at once
_SUBSCRIBE_SECONDS = 10
_CLOSE_SECONDS = 2
_EVENTS_IN_A_TURN = 100


@router.websocket("/events")
async def events(room_id: str, socket: WebSocket, server: Server) -> None:
    async def talk(visitor: Visitor, subscription: Subscription) -> None:
        page = Page()
        sending = follow(server, visitor, subscription, partial(_send_all, socket), page)
        await first_of(sending, _follow_visibility(socket, page))

    await _converse(socket, server, room_id, ("host", "facilitator", "participant"), talk)


@router.websocket("/peers")
async def peers(room_id: str, socket: WebSocket, server: Server) -> None:
    """A seat sends `Signal`s here, and receives `peers`, `signal` and `left` messages."""

    async def talk(visitor: Visitor, _: Subscription) -> None:
        seat, running = visitor.seat, await server.meetings.current(visitor.room)
        if not (seat and running and running.row.id == seat.meeting_id):
            return
        if running.row.terms["kind"] != "remote":
            raise HTTPException(403, "People do not call each other in this kind of room.")
        if not await (await running.session.room()).is_connected(seat.name):
            raise UserError("Nobody joins the call without showing on the dashboard.")

        async def pass_on() -> None:
            async for text in _messages(socket):
                if text:  # an empty message is a heartbeat
                    signal = Signal.model_validate_json(text)
                    running.signalling.send(seat.name, signal.peer, signal.data)

        async def deliver() -> None:
            while True:
                await socket.send_json(await inbox.get())

        with running.signalling.plugged_in(seat.name) as inbox:
            await first_of(pass_on(), deliver(), running.over.wait())

    await _converse(socket, server, room_id, ("participant",), talk)


async def _converse(
    socket: WebSocket,
    server: Server,
    room_id: str,
    roles: tuple[Role, ...],
    talk: Callable[[Visitor, Subscription], Work],
) -> None:
    """Runs `talk` on the socket, which closes normally only when the meeting has ended."""
    if not _is_from_own_page(socket, server):
        await socket.close(status.WS_1008_POLICY_VIOLATION)
        return
    await socket.accept()
    code, reason = status.WS_1008_POLICY_VIOLATION, ""
    try:
        text = await asyncio.wait_for(socket.receive_text(), _SUBSCRIBE_SECONDS)
        subscription = Subscription.model_validate_json(text)
        visitor = await asyncio.to_thread(
            identify, server, socket, room_id, subscription.token, roles
        )
        await first_of(talk(visitor, subscription), server.gate.watch(visitor, subscription.token))
        code = status.WS_1000_NORMAL_CLOSURE
    except WebSocketDisconnect:
        return
    except (KeyError, ValidationError):
        reason = 'Send JSON text, starting with {"token": "..."}.'
    except HTTPException as error:
        reason = error.detail
        if error.status_code == status.HTTP_429_TOO_MANY_REQUESTS:
            code = status.WS_1013_TRY_AGAIN_LATER
    # A slow page or network must not cost someone their seat.
    except (TimeoutError, UserError, UnavailableError):
        code = status.WS_1013_TRY_AGAIN_LATER
    # The other end may have closed first, or may not be reading.
    with suppress(RuntimeError, WebSocketDisconnect, TimeoutError):
        await asyncio.wait_for(socket.close(code, reason), _CLOSE_SECONDS)


async def _send_all(socket: WebSocket, events: Sequence[BaseEvent]) -> None:
    """A reader that has stalled is dropped. It catches up when it subscribes again."""
    for first in range(0, len(events), _EVENTS_IN_A_TURN):
        if first:
            await asyncio.sleep(0)  # a long catch-up must not hold up the rooms' sound
        try:
            async with asyncio.timeout(STALLED_SECONDS):
                for event in events[first : first + _EVENTS_IN_A_TURN]:
                    await socket.send_text(event.model_dump_json())
        except TimeoutError:
            log.warning("A subscriber stopped reading its events, and was dropped.")
            raise


def _is_from_own_page(socket: WebSocket, server: Server) -> bool:
    """Only browsers send an origin."""
    origin = socket.headers.get("origin")
    own = socket.headers.get("host"), urlsplit(server.policy.url).netloc
    return origin is None or origin.partition("://")[2] in own


async def _messages(socket: WebSocket) -> AsyncIterator[str]:
    bucket = TokenBucket(MOST_MESSAGES_PER_SECOND, _BURST_SECONDS)
    while bucket.take():
        yield await socket.receive_text()
    raise HTTPException(429, f"Send at most {MOST_MESSAGES_PER_SECOND} messages a second.")


async def _follow_visibility(socket: WebSocket, page: Page) -> None:
    async for text in _messages(socket):
        with suppress(ValidationError):  # anything else is a heartbeat
            page.is_hidden = Visibility.model_validate_json(text).hidden
            page.changed.set()
