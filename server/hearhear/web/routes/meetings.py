"""A room's meetings, running and kept."""

from asyncio import to_thread
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import FileResponse

from hearhear.events import Event
from hearhear.store.tables import MeetingRow, SeatRow
from hearhear.web.access import Visitor
from hearhear.web.messages import Attendee, KeptMeeting
from hearhear.web.routes.context import Facilitator, RoomHost, Server

router = APIRouter(prefix="/api/rooms/{room_id}/meetings", tags=["meetings"])


@router.get("")
def list_meetings(visitor: RoomHost, server: Server) -> list[KeptMeeting]:
    """Newest first, with what each person agreed to."""
    return [_kept(server, meeting) for meeting in server.catalogue.meetings(visitor.room.id)]


@router.get("/{meeting_id}/events")
async def list_events(
    meeting_id: str,
    visitor: Facilitator,
    server: Server,
    omit: Annotated[tuple[str, ...], Query(description="Types to leave out.")] = (),
) -> list[Event]:
    """The latest event of each type and id, in order. Subscribe after the last one's `seq`."""
    meeting = await to_thread(find_meeting, server, visitor, meeting_id)
    return [event for event in await server.meetings.events(meeting) if event.type not in omit]


@router.get("/{meeting_id}/sound/{person_id}", response_class=FileResponse)
def download_sound(
    meeting_id: str, person_id: str, visitor: RoomHost, server: Server
) -> FileResponse:
    """One person's recording as WAV, from the meeting's start."""
    meeting = find_meeting(server, visitor, meeting_id)
    seat = server.catalogue.get(SeatRow, person_id)
    if not (seat and seat.meeting_id == meeting.id and seat.recording_consent):
        raise HTTPException(404, "That person was not recorded.")
    if not meeting.ended:
        raise HTTPException(409, "The recording is ready once the meeting has ended.")
    if not (file := server.catalogue.sound_file(seat)).is_file():
        raise HTTPException(404, "No sound came from that person.")
    return FileResponse(file, media_type="audio/wav")


@router.delete("/{meeting_id}", status_code=204)
async def delete_meeting(meeting_id: str, visitor: RoomHost, server: Server) -> None:
    meeting = await to_thread(find_meeting, server, visitor, meeting_id)
    if not meeting.ended:
        await server.meetings.end(visitor.room)
    await to_thread(server.catalogue.erase, meeting)


def find_meeting(server: Server, visitor: Visitor, meeting_id: str) -> MeetingRow:
    """A facilitator link does not open the meetings before the latest."""
    meetings = server.catalogue.meetings(visitor.room.id)
    for meeting in meetings[:1] if visitor.role == "facilitator" else meetings:
        if meeting.id == meeting_id:
            return meeting
    raise HTTPException(404, "That meeting is no longer kept, or this link does not open it.")


def _kept(server: Server, meeting: MeetingRow) -> KeptMeeting:
    people = [
        Attendee(
            id=seat.id,
            name=seat.name,
            recording=bool(seat.recording_consent),
            training=bool(seat.training_consent),
        )
        for seat in server.catalogue.seats(meeting.id)
    ]
    return KeptMeeting(**dict(server.meetings.info(meeting)), people=people)
