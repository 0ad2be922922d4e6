"""Joining the meeting that is running, and telling it things."""

import time
from asyncio import to_thread

from fastapi import APIRouter

from hearhear.errors import UserError
from hearhear.live.commands import Command, Remove
from hearhear.live.room import FACILITATOR
from hearhear.store.tables import MeetingRow, SeatRow
from hearhear.web.access import Visitor
from hearhear.web.meetings import Running
from hearhear.web.messages import Answer, Consent, NewSeat, Offer, SeatInfo
from hearhear.web.routes.context import InMeeting, Invitee, OwnSeat, Participant, Server
from hearhear.web.routes.rooms import describe_room
from hearhear.web.tokens import hashed, new_token

router = APIRouter(prefix="/api/rooms/{room_id}", tags=["meeting"])


@router.post("/seats", status_code=201)
async def take_seat(consent: Consent, visitor: Invitee, server: Server) -> NewSeat:
    """Store a person's consent, and start a meeting if none is running.

    The token stands for that person until the meeting is erased.
    """
    if consent.terms != (await describe_room(visitor, server)).terms:
        raise UserError("The room's settings have changed. Reload the page and read them again.")
    if consent.recording and not consent.terms.recording:
        raise UserError("This room does not record.")
    if consent.training and not consent.recording:
        raise UserError("Training uses the recording, so agree to both or to neither.")
    if consent.name.casefold() == FACILITATOR.casefold():
        raise UserError(f"The name {FACILITATOR} marks typed questions. Join under your own.")
    meeting = (await server.meetings.current_or_new(visitor.room)).row
    token, now = new_token(), time.time()
    seat = SeatRow(
        meeting_id=meeting.id,
        name=consent.name,
        token_hash=hashed(token),
        analysis_consent=now,
        recording_consent=now if consent.recording else None,
        training_consent=now if consent.training else None,
    )
    await to_thread(server.catalogue.take_seat, seat, hashed(consent.earlier_token))
    server.gate.note_revocation()  # of the earlier token
    return NewSeat(**dict(_info(server, seat, meeting)), token=token)


@router.get("/seat")
def describe_seat(seat: OwnSeat, server: Server) -> SeatInfo:
    meeting = server.catalogue.get(MeetingRow, seat.meeting_id)
    assert meeting, "a seat is erased with its meeting"
    return _info(server, seat, meeting)


@router.put("/media")
async def connect(offer: Offer, visitor: Participant, seat: OwnSeat, server: Server) -> Answer:
    """Answer a WebRTC offer. It replaces the person's earlier connection, if they had one."""
    running = await _running(server, visitor)
    recorded = bool(seat.recording_consent) and server.meetings.info(running.row).terms.recording
    sdp = await running.room.connect(
        seat.name, offer.sdp, muted=offer.muted, camera=offer.camera, recorded=recorded
    )
    return Answer(sdp=sdp)


@router.post("/commands", status_code=202)
async def command(command: Command, visitor: InMeeting, server: Server) -> None:
    """Its effect comes as events. A participant can act only on what is their own."""
    running = await _running(server, visitor)
    running.room.command(command, by=visitor.seat.name if visitor.seat else None)
    if isinstance(command, Remove):
        seats = await to_thread(server.catalogue.seats, running.row.id)
        seat = next(seat for seat in seats if seat.name == command.speaker)
        await to_thread(server.catalogue.change, seat, removed=True)
        server.gate.note_revocation()


async def _running(server: Server, visitor: Visitor) -> Running:
    running = await server.meetings.current(visitor.room)
    if not running or (visitor.seat and visitor.seat.meeting_id != running.row.id):
        raise UserError("This meeting has ended.")
    return running


def _info(server: Server, seat: SeatRow, meeting: MeetingRow) -> SeatInfo:
    return SeatInfo(
        name=seat.name,
        meeting=server.meetings.info(meeting),
        ice_servers=[] if meeting.ended else server.policy.ice_servers(seat.id),
    )
