"""A client of the API that plays recordings into a room, one WebRTC participant a person."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import httpx
import websockets
from aiortc import RTCPeerConnection, RTCRtpSender, RTCSessionDescription
from pydantic import BaseModel, ValidationError

from hearhear.errors import UserError, first_problem
from hearhear.rtc.ice import MediaNetwork, peer_connection
from hearhear.rtc.sender import Packets, PacketTrack, Playhead
from hearhear.web.messages import Answer, HostedRoom, NewSeat, RoomInfo, RoomSettings, Subscription
from hearhear.web.tokens import ADMIN_TOKEN_VARIABLE

Recording = dict[str, dict[str, Packets]]
"""Each person's packets, by kind of track."""

Reply = TypeVar("Reply", bound=BaseModel)

_CONNECT_SECONDS = 20
_REDIAL_SECONDS = 0.5
_MUTE_SECONDS = 0.5
_CODECS = {"audio": "audio/opus", "video": "video/VP8"}
_TIME_FIELDS = "start", "end", "last_heard", "joined"


class Feeder:
    def __init__(self, http: httpx.AsyncClient, room: HostedRoom) -> None:
        self._http = http
        self._path = f"api/rooms/{room.id}"
        self._network = MediaNetwork.towards(str(http.base_url))
        self._playhead = Playhead()
        self._origin = 0.0  # the meeting's time at which the recording starts
        self._meeting: str | None = None
        self._peers: dict[str, RTCPeerConnection] = {}
        self._lost: dict[str, asyncio.Event] = {}
        self._seats: dict[str, str] = {}
        self.room = room

    async def play(self, recording: Recording) -> None:
        try:
            seats = self._seats
            for name, tracks in recording.items():
                seats[name] = await self._take_seat(name)
                await self._dial(name, seats[name], tracks)
            meeting = _read(RoomInfo, await self._http.get(self._path)).meeting
            assert meeting, "taking a seat starts one"
            self._meeting, self._origin = meeting.id, meeting.clock
            self._playhead.start()
            async with asyncio.TaskGroup() as group:
                tasks = [
                    group.create_task(work(name, seats[name], recording[name]))
                    for name in seats
                    for work in (self._redial, self._mute_when_done)
                ]
                await asyncio.sleep(max(tracks["audio"][-1][0] for tracks in recording.values()))
                for task in tasks:
                    task.cancel()
            for name, token in seats.items():
                await self._tell({"type": "leave", "speaker": name}, token)
        finally:
            for peer in self._peers.values():
                await peer.close()

    async def end(self) -> None:
        await self.command("end")

    async def wait_until(self, seconds: float) -> None:
        """Waits until the recording has played for that long."""
        await self._playhead.started.wait()
        await asyncio.sleep(seconds - self._playhead.time)

    async def command(self, type: str, by: str | None = None, **fields: object) -> None:
        """Sends a command as the facilitator, unless it is `by` one of the recording's people."""
        token = self._seats[by] if by else self.room.facilitator.token
        await self._tell({"type": type, **fields}, token)

    async def events(self, type: str) -> list[dict[str, Any]]:
        listed = await self._http.get(f"{self._path}/meetings/{self._meeting}/events")
        return [event for event in listed.json() if event["type"] == type]

    async def report(self, emit: Callable[[dict[str, Any]], None]) -> None:
        """Each event until the meeting ends, on the recording's clock and with `received`."""
        await self._playhead.started.wait()
        url = str(self._http.base_url.join(f"{self._path}/events")).replace("http", "ws", 1)
        subscription = Subscription(token=self.room.facilitator.token, meeting=self._meeting)
        async with websockets.connect(url, proxy=None) as socket:
            await socket.send(subscription.model_dump_json())
            async for message in socket:
                event = json.loads(message)
                if event["type"] == "seat" and (lost := self._lost.get(event["id"])):
                    lost.set() if event["connection"] == "lost" else lost.clear()
                for field in _TIME_FIELDS:
                    if event.get(field) is not None:
                        event[field] = round(max(event[field] - self._origin, 0), 3)
                emit(event | {"received": round(self._playhead.time, 3), "room": self.room.id})

    async def _tell(self, command: dict[str, object], token: str) -> None:
        with suppress(UserError):  # the meeting never began, or someone has ended it
            await self._http.post(f"{self._path}/commands", json=command, headers=_bearer(token))

    async def _take_seat(self, name: str) -> str:
        terms = self.room.terms
        consent = {"name": name, "terms": terms.model_dump(), "recording": terms.recording}
        invitee = _bearer(self.room.invite.token)
        seat = await self._http.post(f"{self._path}/seats", json=consent, headers=invitee)
        return _read(NewSeat, seat).token

    async def _redial(self, name: str, token: str, tracks: dict[str, Packets]) -> None:
        """Reconnects, as a page does, whenever the server reports the connection lost."""
        lost = self._lost[name] = asyncio.Event()
        while await lost.wait():
            await asyncio.sleep(_REDIAL_SECONDS)
            if lost.is_set():
                with suppress(UserError):
                    await self._dial(name, token, tracks)

    async def _mute_when_done(self, name: str, token: str, tracks: dict[str, Packets]) -> None:
        """Mutes at the recording's end, or the server would report that the sound has stopped."""
        await asyncio.sleep(tracks["audio"][-1][0] + _MUTE_SECONDS)
        devices = {"muted": True, "camera": "video" in tracks}
        await self._tell({"type": "devices", "speaker": name, **devices}, token)

    async def _dial(self, name: str, token: str, tracks: dict[str, Packets]) -> None:
        if name in self._peers:
            await self._peers[name].close()
        peer = self._peers[name] = peer_connection()
        for kind, packets in tracks.items():
            if kind == "audio" or not self.room.terms.words_only:
                sender = peer.addTransceiver(PacketTrack(kind, packets, self._playhead), "sendonly")
                codecs = RTCRtpSender.getCapabilities(kind).codecs
                sender.setCodecPreferences([c for c in codecs if c.mimeType == _CODECS[kind]])
        connected = asyncio.Event()
        peer.on(
            "connectionstatechange",
            lambda: connected.set() if peer.connectionState == "connected" else None,
        )
        offer = {"sdp": await self._network.describe(peer, await peer.createOffer())}
        answer = await self._http.put(f"{self._path}/media", json=offer, headers=_bearer(token))
        await peer.setRemoteDescription(RTCSessionDescription(_read(Answer, answer).sdp, "answer"))
        try:
            await asyncio.wait_for(connected.wait(), _CONNECT_SECONDS)
        except TimeoutError:
            raise UserError(
                f"Media cannot reach {self._http.base_url}. Let UDP through to that machine."
            ) from None


@asynccontextmanager
async def new_room(server: str, token: str, settings: RoomSettings) -> AsyncIterator[Feeder]:
    http = httpx.AsyncClient(
        base_url=server,
        headers=_bearer(token),
        event_hooks={"response": [_check]},
        timeout=_CONNECT_SECONDS,
        # Media cannot go through a proxy, so nothing else should. SSL_CERT_FILE still applies.
        transport=httpx.AsyncHTTPTransport(),
    )
    try:
        async with http:
            room = _read(HostedRoom, await http.post("api/rooms", json=settings.model_dump()))
            yield Feeder(http, room)
    except* websockets.ConnectionClosed as errors:
        raise UserError(f"The server at {server} went away before the recording ended.") from errors
    except* (httpx.TransportError, websockets.WebSocketException) as errors:
        raise UserError(
            f"No answer from {server} ({errors.exceptions[0]}). "
            "Start it with `hearhear serve`, or correct --server."
        ) from errors


def _bearer(token: str) -> dict[bytes, bytes]:
    return {b"Authorization": f"Bearer {token}".encode()}


def _read(reply: type[Reply], response: httpx.Response) -> Reply:
    try:
        return reply.model_validate_json(response.content)
    except ValidationError as error:
        raise UserError(
            f"{response.url} is not this version of hearhear ({first_problem(error)})."
        ) from error


async def _check(response: httpx.Response) -> None:
    if response.status_code == httpx.codes.UNAUTHORIZED:
        raise UserError(
            f"The server refused the admin token. Set {ADMIN_TOKEN_VARIABLE} to its own."
        )
    if not response.is_success:
        await response.aread()
        with suppress(ValueError, KeyError, TypeError):
            if response.status_code == httpx.codes.CONFLICT:
                raise UserError(f"The server refused: {response.json()['detail']}")
        raise UserError(f"{response.url} answered {response.status_code}: {response.text[:200]}")
