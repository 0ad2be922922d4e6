"""A room's meetings, running and kept."""

from asyncio import to_thread
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from hearhear.events import Event
from hearhear.recordings.meeting import StoredMeeting
from hearhear.spelling import searchable
from hearhear.store.tables import MeetingRow
from hearhear.web.messages import Attendee, Found, KeptMeeting, MeetingStatus, Search, Title
from hearhear.web.routes.context import Facilitator, RoomHost, Server, find_meeting

router = APIRouter(prefix="/api/rooms/{room_id}/meetings", tags=["meetings"])

_MOST_LINES = 100


@router.get("")
def list_meetings(visitor: RoomHost, server: Server) -> list[KeptMeeting]:
    """List the room's meetings, newest first, with what each person agreed to."""
    return [_kept(server, meeting) for meeting in server.catalogue.meetings(visitor.room.id)]


@router.post("/search")
def search_meetings(search: Search, visitor: RoomHost, server: Server) -> list[Found]:
    """Search by title, name or words spoken. It is a POST so that no proxy logs the words."""
    sought, found = searchable(search.words), []
    for row in server.catalogue.meetings(visitor.room.id):
        said = StoredMeeting(server.catalogue, row).captions() if row.ended else []
        lines = sorted((c for c in said if sought in searchable(c.text)), key=lambda c: c.start)
        meeting = _kept(server, row)
        labels = [meeting.title, *(person.name for person in meeting.people)]
        if lines or any(sought in searchable(label) for label in labels):
            shown = [line.as_event() for line in lines[:_MOST_LINES]]
            found.append(Found(meeting=meeting, lines=shown, total=len(lines)))
    return found


@router.get("/{meeting_id}")
def describe_meeting(meeting_id: str, visitor: Facilitator, server: Server) -> MeetingStatus:
    """An open page asks this, to learn that the meeting or someone in it has been erased."""
    meeting = find_meeting(server, visitor, meeting_id)
    people = len(server.catalogue.seats(meeting.id))
    return MeetingStatus(**dict(server.meetings.info(meeting)), title=meeting.title, people=people)


@router.get("/{meeting_id}/events")
async def list_events(
    meeting_id: str,
    visitor: Facilitator,
    server: Server,
    gaze: Annotated[Literal["all", "latest"], Query(description="Of each person.")] = "all",
    after: Annotated[int, Query(description="The last `seq` seen.")] = 0,
) -> list[Event]:
    """The latest event of each type and id, in order. Subscribe after the last one's `seq`."""
    meeting = await to_thread(find_meeting, server, visitor, meeting_id)
    events = [each for each in await server.meetings.events(meeting) if each.seq > after]
    if gaze == "all":
        return events
    latest = {event.speaker: event for event in events if event.type == "gaze"}
    return [event for event in events if event.type != "gaze" or event is latest[event.speaker]]


@router.patch("/{meeting_id}", status_code=204)
def rename_meeting(meeting_id: str, new: Title, visitor: Facilitator, server: Server) -> None:
    server.catalogue.change(find_meeting(server, visitor, meeting_id), title=new.title)
    server.catalogue.scrub()


@router.delete("/{meeting_id}", status_code=204)
async def delete_meeting(meeting_id: str, visitor: RoomHost, server: Server) -> None:
    meeting = await to_thread(find_meeting, server, visitor, meeting_id)
    if not meeting.ended:
        await server.meetings.drop(visitor.room)
    await server.jobs.cancel_all(lambda job: job.meeting_id == meeting.id)
    await to_thread(server.catalogue.erase, meeting)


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
    info = dict(server.meetings.info(meeting))
    expires = meeting.expiry(server.policy.limits.retention_days) if meeting.ended else None
    return KeptMeeting(
        **info, title=meeting.title, imported=meeting.imported, expires=expires, people=people
    )
