"""What a subscriber is sent of a meeting, whether a socket or a stream carries it."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from typing import Any

from hearhear.errors import UserError
from hearhear.events import BaseEvent, Event
from hearhear.rooms.session import Session
from hearhear.web.access import Visitor
from hearhear.web.messages import Pulse, Subscription
from hearhear.web.own_view import OwnView
from hearhear.web.routes.context import Server, find_meeting
from hearhear.web.running import Running

_PULSE_SECONDS = 0.5
# Voters come in hundreds, and every caption and ballot would otherwise wake them all.
_VOTER_PULSE_SECONDS, _VOTER_BATCH_SECONDS = 1, 0.4

Work = Coroutine[Any, Any, object]
Deliver = Callable[[Sequence[BaseEvent]], Awaitable[None]]


class Page:
    """Whether a subscriber is in view. One that never says so is."""

    def __init__(self) -> None:
        self.is_hidden = False
        self.changed = asyncio.Event()


async def follow(
    server: Server, visitor: Visitor, subscription: Subscription, deliver: Deliver, page: Page
) -> None:
    """Delivers the meeting's events to a subscriber, and returns only when it has ended."""
    meetings, room, seat = server.meetings, visitor.room, visitor.seat
    meeting_id, after = (seat.meeting_id, 0) if seat else (subscription.meeting, subscription.after)
    name, is_voter = (seat.name, seat.vote_only) if seat else (None, False)
    shown: Callable[[list[Event]], list[BaseEvent]] = OwnView(name).filter if name else list
    pulse_seconds = _VOTER_PULSE_SECONDS if is_voter else _PULSE_SECONDS

    async def follow_live(running: Running) -> None:
        async for batch, is_due in _with_pulses(running.session, after, pulse_seconds, name):
            pulses = [Pulse(ended=running.session.ended)] if is_due and subscription.pulse else []
            await deliver([*shown(batch), *pulses])
            if is_voter:
                await asyncio.sleep(_VOTER_BATCH_SECONDS)
        await running.over.wait()
        if not running.row.ended:
            raise UserError("The meeting was cut off.")

    running = await (meetings.current(room) if meeting_id else meetings.current_or_next(room))
    if running and meeting_id in (None, running.row.id):
        session = running.session
        presence = _attend(session, name) if name and is_voter else _watch(session, name, page)
        await first_of(follow_live(running), presence)
    elif meeting_id:
        meeting = await asyncio.to_thread(find_meeting, server, visitor, meeting_id)
        await deliver(shown([each for each in await meetings.events(meeting) if each.seq > after]))
    if subscription.pulse:
        await deliver([Pulse(ended=True)])


async def first_of(*works: Work) -> None:
    """Run them until one ends, and raise what it raised."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _with_pulses(
    session: Session, after: int, seconds: float, seat: str | None
) -> AsyncIterator[tuple[list[Event], bool]]:
    """Each batch, and whether a pulse should follow it. One always follows the first."""
    due = 0.0

    def until_due() -> float:
        return due - time.monotonic()

    async for batch in session.feed.follow(after, until_due, seat):
        if is_due := until_due() <= 0:
            due = time.monotonic() + seconds
        yield batch, is_due


async def _watch(session: Session, seat: str | None, page: Page) -> None:
    try:
        while True:
            page.changed.clear()
            await session.watch(page, seat, is_looking=not page.is_hidden)
            await page.changed.wait()
    finally:
        await session.watch(page, seat, is_looking=False)


async def _attend(session: Session, voter: str) -> None:
    """Keeps marking a voter as present, since a restart or an older connection may undo that."""
    try:
        while True:
            await session.check_in(voter, "connected")
            await asyncio.sleep(_VOTER_PULSE_SECONDS)
    finally:
        await session.check_in(voter, "lost")
