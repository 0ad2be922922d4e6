"""Who a token belongs to, and what they may open."""

import asyncio
from dataclasses import dataclass
from typing import Literal

from fastapi import HTTPException

from hearhear.store.catalogue import Catalogue
from hearhear.store.tables import HostRow, RoomRow, SeatRow
from hearhear.web.tokens import display_token, hashed, matches, new_token
from hearhear.wording import N_

_MOST_PASSES = 1000

Role = Literal["host", "facilitator", "invitee", "participant", "display"]
"""Within one room. The admin is a host of every room."""


def refusal(
    status: int, detail: str, reason: Literal["unknown", "removed", "ended", "would-erase"]
) -> HTTPException:
    """A refusal with a reason header, which a page can recognise in any language."""
    return HTTPException(status, detail, {"Hearhear-Reason": reason})


@dataclass(frozen=True, slots=True)
class Visitor:
    role: Role
    room: RoomRow
    seat: SeatRow | None = None


class Gate:
    def __init__(self, catalogue: Catalogue, admin_token: str) -> None:
        self._catalogue = catalogue
        self._admin_token = admin_token
        self._tickets: set[str] = set()
        self._passes: dict[str, tuple[str, str]] = {}
        self._revoked = asyncio.Event()
        self._watched: dict[tuple[str, str], Visitor] = {}

    def host(self, token: str) -> HostRow | None:
        """The host who holds the token, or None for the admin."""
        if matches(token, self._admin_token):
            return None
        if host := self._catalogue.host_with(hashed(token)):
            return host
        raise HTTPException(401, N_("This token is wrong, or has been revoked."))

    def visitor(self, room_id: str, token: str, roles: tuple[Role, ...]) -> Visitor:
        room = self._catalogue.get(RoomRow, room_id)
        # A stranger is not told whether the room exists.
        if not (visitor := room and self._identify(room, token)):
            detail = N_("This link does not open a room. Ask the host for a new one.")
            raise refusal(404, detail, "unknown")
        if visitor.seat and visitor.seat.removed:
            raise refusal(404, "The facilitator removed you from this meeting.", "removed")
        if visitor.role not in roles:
            raise HTTPException(403, f"This needs the link or token of a {' or '.join(roles)}.")
        return visitor

    def new_ticket(self) -> str:
        """A ticket works only once, so it is safe on a browser's command line, which others see."""
        self._tickets.add(hashed(ticket := new_token()))
        return ticket

    def redeem(self, ticket: str) -> str:
        if hashed(ticket) not in self._tickets:
            raise HTTPException(
                401, N_("This sign-in link has been used. Enter your token instead.")
            )
        self._tickets.remove(hashed(ticket))
        return self._admin_token

    def new_pass(self, token: str, meeting_id: str) -> str:
        """A cookie value that opens only this meeting's media, until the server stops."""
        self._passes[hashed(new := new_token())] = token, meeting_id
        for oldest in list(self._passes)[:-_MOST_PASSES]:
            self._passes.pop(oldest, None)
        return new

    def token_behind(self, given: str, meeting_id: str) -> str:
        token, opens = self._passes.get(hashed(given), ("", ""))
        if opens != meeting_id:
            raise HTTPException(401, "Reload the page to play this recording.")
        return token

    def note_revocation(self) -> None:
        self._watched.clear()
        self._revoked.set()
        self._revoked = asyncio.Event()

    async def watch(self, visitor: Visitor, token: str) -> None:
        """Raises once the token no longer opens the room."""
        room_id, key = visitor.room.id, hashed(token)
        try:
            while True:
                revoked = self._revoked
                seen = await asyncio.to_thread(self.visitor, room_id, token, (visitor.role,))
                if seen.seat and not revoked.is_set():
                    self._watched[room_id, key] = seen
                await revoked.wait()
        finally:
            self._watched.pop((room_id, key), None)

    def watched_seat(self, room_id: str, token: str) -> Visitor | None:
        """One whose page is following the meeting. Its rows are as they were when that began."""
        return self._watched.get((room_id, hashed(token)))

    def _identify(self, room: RoomRow, token: str) -> Visitor | None:
        if matches(token, room.invite_token):
            return Visitor("invitee", room)
        if matches(token, room.facilitator_token):
            return Visitor("facilitator", room)
        if matches(token, display_token(room.facilitator_token)):
            return Visitor("display", room)
        if seat := self._catalogue.seat_with(hashed(token), room.id):
            return Visitor("participant", room, seat)
        host = self._catalogue.host_with(hashed(token))
        if matches(token, self._admin_token) or (host and host.id == room.host_id):
            return Visitor("host", room)
        return None
