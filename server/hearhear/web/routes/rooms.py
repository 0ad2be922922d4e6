"""Rooms, which keep their links and settings from meeting to meeting."""

from asyncio import to_thread
from typing import Literal

import segno
from fastapi import APIRouter

from hearhear.errors import UserError
from hearhear.store.tables import HostRow, MeetingRow, RoomRow
from hearhear.web.messages import HostedRoom, Invite, Link, RoomInfo, RoomSettings
from hearhear.web.routes.context import (
    AnyVisitor,
    Facilitator,
    HostOrAdmin,
    Presenter,
    RoomHost,
    Server,
)
from hearhear.web.tokens import display_token, new_token

router = APIRouter(prefix="/api/rooms", tags=["rooms"])

MOST_ROOMS = 1000  # for each host, so that one cannot crowd out the others


@router.get("")
def list_rooms(host: HostOrAdmin, server: Server) -> list[HostedRoom]:
    """List the caller's rooms. The admin sees all of them."""
    return [_hosted(server, room) for room in server.catalogue.rooms(host.id if host else None)]


@router.post("", status_code=201)
async def add_room(settings: RoomSettings, host: HostOrAdmin, server: Server) -> HostedRoom:
    """Create a room. The first in another language waits while its models are fetched."""
    await server.meetings.models(settings.language)
    room = RoomRow(
        host_id=host.id if host else None,
        settings=settings.model_dump(),
        invite_token=new_token(),
        facilitator_token=new_token(),
    )

    def add() -> None:
        with server.catalogue.transaction() as session:
            if session.query(RoomRow).filter_by(host_id=room.host_id).count() >= MOST_ROOMS:
                raise UserError(f"A host can keep {MOST_ROOMS} rooms. Delete one first.")
            session.add(room)

    await to_thread(add)
    return await to_thread(_hosted, server, room)


@router.get("/{room_id}")
async def describe_room(visitor: AnyVisitor, server: Server) -> RoomInfo:
    settings = RoomSettings(**visitor.room.settings)
    await server.meetings.current(visitor.room)
    latest = await server.meetings.latest(visitor.room)
    meeting = server.meetings.info(latest) if latest else None
    earlier = None
    if latest and latest.earlier_id and visitor.role in ("host", "facilitator"):
        earlier = await to_thread(server.catalogue.get, MeetingRow, latest.earlier_id)
    models = await server.meetings.models(None)
    language = settings.language or models.language
    return RoomInfo(
        id=visitor.room.id,
        name=settings.name,
        seating=settings.seating,
        language=language,
        indicators=list(models.bundle.indicators(language)),
        terms=meeting.terms if meeting and not meeting.ended else server.policy.terms(settings),
        meeting=meeting,
        earlier=earlier.id if earlier else None,
    )


@router.put("/{room_id}")
async def change_room(settings: RoomSettings, visitor: RoomHost, server: Server) -> HostedRoom:
    """Change a room's settings. A running meeting keeps the terms to which its people agreed."""
    await server.meetings.models(settings.language)
    await to_thread(server.catalogue.change, visitor.room, settings=settings.model_dump())
    return await to_thread(_hosted, server, visitor.room)


@router.delete("/{room_id}", status_code=204)
async def delete_room(visitor: RoomHost, server: Server) -> None:
    """Delete a room and all of its meetings."""
    await server.meetings.drop(visitor.room)
    await server.jobs.cancel_all(lambda job: job.room_id == visitor.room.id)
    await to_thread(server.catalogue.erase, visitor.room)
    server.gate.note_revocation()


@router.get("/{room_id}/invite")
def describe_invite(visitor: Presenter, server: Server) -> Invite:
    link = _invite(server, visitor.room)
    code = segno.make_qr(link.url).svg_data_uri(scale=4, light="#fff", omitsize=True)
    return Invite(token=link.token, url=link.url, reach=server.policy.reach, qr=code)


@router.get("/{room_id}/display")
def describe_display(visitor: Facilitator, server: Server) -> Link:
    """Get the link for a projector. It is replaced along with the facilitator's link."""
    return _display(server, visitor.room)


@router.post("/{room_id}/links/{link}")
async def replace_link(
    link: Literal["invite", "facilitator"], visitor: RoomHost, server: Server
) -> HostedRoom:
    """Revoke a link and make a new one. People who have joined keep their seats."""
    await to_thread(server.catalogue.change, visitor.room, **{f"{link}_token": new_token()})
    server.gate.note_revocation()
    return await to_thread(_hosted, server, visitor.room)


def _invite(server: Server, room: RoomRow) -> Link:
    return server.policy.link("join.html", room.invite_token, room=room.id)


def _display(server: Server, room: RoomRow) -> Link:
    return server.policy.link("display.html", display_token(room.facilitator_token), room=room.id)


def _hosted(server: Server, room: RoomRow) -> HostedRoom:
    settings = RoomSettings(**room.settings)
    host = server.catalogue.get(HostRow, room.host_id) if room.host_id else None
    return HostedRoom(
        id=room.id,
        host=host.name if host else None,
        settings=settings,
        terms=server.policy.terms(settings),
        invite=_invite(server, room),
        facilitator=server.policy.link("dashboard.html", room.facilitator_token, room=room.id),
        display=_display(server, room),
        live=server.meetings.is_live(room),
    )
