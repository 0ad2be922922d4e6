"""What the routes are given: the server's parts, and who is calling."""

from asyncio import to_thread
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, HTTPException
from fastapi.requests import HTTPConnection
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from hearhear.recordings.meeting import StoredMeeting
from hearhear.store.catalogue import Catalogue
from hearhear.store.tables import HostRow, MeetingRow, SeatRow
from hearhear.web.access import Gate, Role, Visitor
from hearhear.web.jobs import Jobs
from hearhear.web.meetings import Meetings
from hearhear.web.policy import Policy
from hearhear.web.throttle import Throttle
from hearhear.wording import N_


@dataclass(frozen=True, slots=True)
class Parts:
    policy: Policy
    catalogue: Catalogue
    gate: Gate
    meetings: Meetings
    jobs: Jobs
    throttle: Throttle


async def _parts(connection: HTTPConnection) -> Parts:
    parts: Parts = connection.app.state.parts
    return parts


Server = Annotated[Parts, Depends(_parts)]
Bearer = Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]


def _host(server: Server, bearer: Bearer, connection: HTTPConnection) -> HostRow | None:
    with server.throttle.checking(connection, bearer.credentials):
        return server.gate.host(bearer.credentials)


HostOrAdmin = Annotated[HostRow | None, Depends(_host)]


async def admin_only(host: HostOrAdmin) -> None:
    if host:
        raise HTTPException(403, "Only the admin can do that.")


def identify(
    server: Server, connection: HTTPConnection, room_id: str, token: str, roles: tuple[Role, ...]
) -> Visitor:
    with server.throttle.checking(connection, token):
        return server.gate.visitor(room_id, token, roles)


def _visiting_as(*roles: Role) -> Any:
    def visitor(room_id: str, server: Server, bearer: Bearer, asking: HTTPConnection) -> Visitor:
        return identify(server, asking, room_id, bearer.credentials, roles)

    return Depends(visitor)


RoomHost = Annotated[Visitor, _visiting_as("host")]
Facilitator = Annotated[Visitor, _visiting_as("host", "facilitator")]
Invitee = Annotated[Visitor, _visiting_as("invitee")]
Participant = Annotated[Visitor, _visiting_as("participant")]
AnyVisitor = Annotated[
    Visitor, _visiting_as("host", "facilitator", "invitee", "participant", "display")
]
Presenter = Annotated[Visitor, _visiting_as("host", "facilitator", "display")]


async def _in_meeting(
    room_id: str, server: Server, bearer: Bearer, asking: HTTPConnection
) -> Visitor:
    """Hundreds of ballots come at once, and a lookup would cost more than counting one does."""
    token = bearer.credentials
    if visitor := server.gate.watched_seat(room_id, token):
        with server.throttle.checking(asking, token):
            return visitor
    roles: tuple[Role, ...] = "host", "facilitator", "participant"
    return await to_thread(identify, server, asking, room_id, token, roles)


InMeeting = Annotated[Visitor, Depends(_in_meeting)]


async def _seat(visitor: Participant) -> SeatRow:
    assert visitor.seat
    return visitor.seat


OwnSeat = Annotated[SeatRow, Depends(_seat)]


def find_meeting(server: Server, visitor: Visitor, meeting_id: str) -> MeetingRow:
    """A facilitator link opens only the latest meeting, and the one that it left to review."""
    meeting = server.catalogue.get(MeetingRow, meeting_id)
    if visitor.role == "facilitator":
        latest = server.catalogue.latest(visitor.room.id)
        meeting = meeting if latest and meeting_id in (latest.id, latest.earlier_id) else None
    if meeting and meeting.room_id == visitor.room.id:
        return meeting
    raise HTTPException(404, N_("That meeting is no longer kept, or this link does not open it."))


def ended_meeting(meeting_id: str, visitor: RoomHost, server: Server) -> StoredMeeting:
    meeting = find_meeting(server, visitor, meeting_id)
    server.meetings.check_saved(meeting)
    if not (meeting.ended and meeting.retention_days):
        raise HTTPException(409, "This can be done once the meeting has ended, if it is kept.")
    return StoredMeeting(server.catalogue, meeting)


def _reviewed_meeting(meeting_id: str, visitor: Facilitator, server: Server) -> StoredMeeting:
    return ended_meeting(meeting_id, visitor, server)


Ended = Annotated[StoredMeeting, Depends(ended_meeting)]
InReview = Annotated[StoredMeeting, Depends(_reviewed_meeting)]
"""The facilitator's link opens it too."""
