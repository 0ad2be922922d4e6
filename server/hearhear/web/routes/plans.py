"""What a room shows between and during meetings: the next agenda, open items and the display."""

from asyncio import to_thread
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException

from hearhear.meeting.commands import AgendaItem, Review
from hearhear.recordings.corrections import correct
from hearhear.recordings.meeting import StoredMeeting
from hearhear.store.open_items import delete_open_item, open_items
from hearhear.store.tables import MeetingRow, OpenItemRow
from hearhear.web.messages import Agenda, OpenItem, Plan, Tick
from hearhear.web.public_view import Display, display
from hearhear.web.routes.context import Facilitator, Presenter, Server

router = APIRouter(prefix="/api/rooms/{room_id}", tags=["rooms"])


def _open_item(item_id: str, visitor: Facilitator, server: Server) -> OpenItemRow:
    row = server.catalogue.get(OpenItemRow, item_id)
    if not (row and row.text and row.room_id == visitor.room.id):
        raise HTTPException(404, "That item is no longer open in this room.")
    return row


Carried = Annotated[OpenItemRow, Depends(_open_item)]


@router.get("/plan")
def describe_plan(visitor: Facilitator, server: Server) -> Plan:
    return Plan(
        topics=[AgendaItem(**topic) for topic in visitor.room.agenda or ()],
        open_items=[
            OpenItem.model_validate(vars(row) | {"meeting": row.meeting_id, "started": row.raised})
            for row in open_items(server.catalogue, visitor.room.id)
        ],
    )


@router.put("/plan")
def change_plan(agenda: Agenda, visitor: Facilitator, server: Server) -> Plan:
    """Set the agenda, which the next meeting takes when its first person joins."""
    server.catalogue.change(visitor.room, agenda=agenda.model_dump()["topics"])
    return describe_plan(visitor, server)


@router.patch("/open-items/{item_id}", status_code=204)
async def tick_open_item(tick: Tick, row: Carried, server: Server) -> None:
    """Tick an open item, also in the minutes of its own meeting while that is kept."""
    if meeting := await to_thread(server.catalogue.get, MeetingRow, row.meeting_id):
        kept = StoredMeeting(server.catalogue, meeting)
        await to_thread(correct, kept, Review(item=row.item, done=tick.done), None)
    await to_thread(server.catalogue.change, row, done=tick.done)


@router.delete("/open-items/{item_id}", status_code=204)
def remove_open_item(row: Carried, server: Server) -> None:
    """Remove an open item from the room. It stays in the minutes of its own meeting."""
    delete_open_item(server.catalogue, row)


@router.get("/display/state")
async def show_display(visitor: Presenter, server: Server) -> Display:
    """All that a projector shows. It holds no estimate."""
    running = await server.meetings.current(visitor.room)
    return display(running.session.feed.since(0) if running else [])
