"""Joining the running meeting, and sending it commands."""

import time
from asyncio import to_thread
from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import APIRouter, BackgroundTasks, HTTPException

from hearhear.errors import UserError
from hearhear.events import FACILITATOR, UNKNOWN_SPEAKER
from hearhear.meeting.commands import Command, Remove
from hearhear.recordings.corrections import correct, estimate_again
from hearhear.recordings.meeting import StoredMeeting
from hearhear.rooms.backend import UnavailableError
from hearhear.sources.names import looks_like
from hearhear.store import seats
from hearhear.store.tables import MeetingRow, SeatRow
from hearhear.web.access import Visitor, refusal
from hearhear.web.messages import Answer, Consent, NewSeat, Offer, RoomSettings, SeatInfo
from hearhear.web.routes.context import (
    InMeeting,
    Invitee,
    OwnSeat,
    Participant,
    Server,
    find_meeting,
)
from hearhear.web.routes.rooms import describe_room
from hearhear.web.running import Running
from hearhear.web.tokens import hashed, new_token, seat_token
from hearhear.wording import N_

router = APIRouter(prefix="/api/rooms/{room_id}", tags=["meeting"])

_ENDED = "This meeting has ended."


@router.post("/seats", status_code=201)
async def take_seat(consent: Consent, visitor: Invitee, server: Server) -> NewSeat:
    """Store a person's consent, and start a meeting if none is running.

    The token stands for that person until the meeting is erased.
    """
    if consent.terms != (await describe_room(visitor, server)).terms:
        raise UserError(
            N_("The room's settings have changed. Reload the page and read them again.")
        )
    if consent.recording and not consent.terms.recording:
        raise UserError("This room does not record.")
    if consent.training and not consent.recording:
        raise UserError("Training uses the recording, so agree to both or to neither.")
    if consent.kind != "person":
        _check_shared(consent)
    if looks_like(consent.name, FACILITATOR):
        raise UserError(f"The name {FACILITATOR} marks typed questions. Join under your own.")
    if looks_like(consent.name, UNKNOWN_SPEAKER):
        raise UserError(
            f"The name {UNKNOWN_SPEAKER} marks speech with no clear owner. Join under your own."
        )
    running = await server.meetings.current_or_new(visitor.room)
    meeting, now = running.row, time.time()
    token = seat_token(consent.key, meeting.id, consent.name) if consent.key else new_token()
    seat = SeatRow(
        meeting_id=meeting.id,
        name=consent.name,
        token_hash=hashed(token),
        analysis_consent=now,
        recording_consent=now if consent.recording else None,
        training_consent=now if consent.training else None,
        vote_only=consent.vote_only,
        kind=consent.kind,
    )
    try:
        was_recorded = await to_thread(
            seats.take_seat,
            server.catalogue,
            seat,
            hashed(consent.earlier_token),
            may_erase=consent.may_erase,
        )
    except seats.WouldEraseError as error:
        raise refusal(409, str(error), "would-erase") from error
    await running.session.record(seat.name, seat.id if consent.recording else None)
    if was_recorded and not consent.recording:
        await to_thread(server.catalogue.erase_media, seat)
    if seat.vote_only:
        with _retried_if_unavailable():
            await (await running.session.room()).check_in(seat.name, "connecting")
    if consent.earlier_token:  # every socket on the server then checks its own token again
        server.gate.note_revocation()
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
    if running.session.ended:
        raise refusal(409, _ENDED, "ended")
    if seat.vote_only:
        raise UserError("You joined to vote only. Join again to use a microphone.")
    with _retried_if_unavailable():
        room = await running.session.room()
        return Answer(
            sdp=await room.connect(seat.name, offer.sdp, offer.muted, offer.camera, seat.kind)
        )


@router.post("/commands", status_code=202)
async def command(command: Command, visitor: InMeeting, server: Server) -> None:
    """Send a command, whose effect comes as events. A participant can act only for themselves."""
    await _tell(await _running(server, visitor), command, visitor, server)


@router.post("/meetings/{meeting_id}/commands", status_code=202)
async def command_meeting(
    meeting_id: str, command: Command, visitor: InMeeting, server: Server, later: BackgroundTasks
) -> None:
    """Send a command to any meeting. An ended or imported one takes only corrections."""
    if visitor.seat and visitor.seat.meeting_id != meeting_id:
        raise HTTPException(404, "This seat is in another meeting.")
    running = await server.meetings.current(visitor.room)
    if running and running.row.id == meeting_id:
        if not running.session.ended:
            return await _tell(running, command, visitor, server)
        await running.over.wait()
        server.meetings.check_saved(running.row)
    row = await to_thread(find_meeting, server, visitor, meeting_id)
    kept = StoredMeeting(server.catalogue, row)
    if not kept.row.ended:
        raise UserError(N_("This meeting is still being saved. Try again in a moment."))
    language = kept.row.language or RoomSettings(**visitor.room.settings).language
    models = await server.meetings.models(language)
    by = visitor.seat.name if visitor.seat else None
    for edited in await to_thread(correct, kept, command, by):
        later.add_task(estimate_again, kept, edited, models)
    return None


def _check_shared(consent: Consent) -> None:
    if not consent.told:
        raise UserError("First tell everyone who will be heard, and confirm that you have.")
    if consent.training or consent.vote_only:
        raise UserError("A seat that several people share cannot vote, or agree to training.")


async def _tell(running: Running, command: Command, visitor: Visitor, server: Server) -> None:
    with _retried_if_unavailable():
        await running.session.command(command, by=visitor.seat.name if visitor.seat else None)
    if isinstance(command, Remove):
        taken = await to_thread(server.catalogue.seats, running.row.id)
        seat = next(seat for seat in taken if seat.name == command.speaker)
        await to_thread(server.catalogue.change, seat, removed=True)
        server.gate.note_revocation()


@contextmanager
def _retried_if_unavailable() -> Iterator[None]:
    try:
        yield
    except UnavailableError as error:
        detail = N_("The server is restarting this room. Try again in a moment.")
        raise HTTPException(503, detail, {"Retry-After": "1"}) from error


async def _running(server: Server, visitor: Visitor) -> Running:
    running = await server.meetings.current(visitor.room)
    if not running or (visitor.seat and visitor.seat.meeting_id != running.row.id):
        raise refusal(409, _ENDED, "ended")
    return running


def _info(server: Server, seat: SeatRow, meeting: MeetingRow) -> SeatInfo:
    return SeatInfo(
        name=seat.name,
        vote_only=seat.vote_only,
        kind=seat.kind,
        meeting=server.meetings.info(meeting),
        ice_servers=[] if meeting.ended else server.policy.ice_servers(seat.id),
    )
