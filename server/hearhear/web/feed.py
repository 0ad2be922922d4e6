"""A client of the API that plays recordings into a room, one WebRTC participant a person."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import httpx
import websockets
from aiortc import RTCPeerConnection, RTCRtpSender, RTCSessionDescription

from hearhear.errors import UserError
from hearhear.live.ice import peer_connection
from hearhear.live.sender import Packets, PacketTrack, Playhead
from hearhear.web.messages import Answer, NewRoom, Offer, RoomInfo, RoomLinks, Subscription
from hearhear.web.tokens import ADMIN_TOKEN_VARIABLE

Recording = dict[str, dict[str, Packets]]
"""Each person's packets, by kind of track."""

_CONNECT_SECONDS = 20
_CODECS = {"audio": "audio/opus", "video": "video/VP8"}
_TIME_FIELDS = "start", "end", "last_heard"


class Feeder:
    def __init__(self, http: httpx.AsyncClient, links: RoomLinks) -> None:
        self._http = http
        self._path = f"/api/rooms/{links.id}"
        self._playhead = Playhead()
        self._origin = 0.0  # the meeting's time at which the recording starts
        self.links = links

    async def play(self, recording: Recording) -> None:
        async with AsyncExitStack() as peers:
            for name, tracks in recording.items():
                peer = peer_connection()
                peers.push_async_callback(peer.close)
                await self._join(peer, name, tracks)
            room = RoomInfo.model_validate_json((await self._http.get(self._path)).content)
            self._origin = room.clock
            self._playhead.start()
            await asyncio.sleep(max(tracks["audio"][-1][0] for tracks in recording.values()))

    async def end(self) -> None:
        await self._http.post(f"{self._path}/end")

    async def report(self, emit: Callable[[dict[str, Any]], None]) -> None:
        """Each event until the meeting ends, on the recording's clock and with `received`."""
        url = self._http.base_url.join(f"{self._path}/events")
        async with websockets.connect(str(url).replace("http", "ws", 1), proxy=None) as socket:
            await socket.send(Subscription(token=self.links.facilitator_token).model_dump_json())
            await self._playhead.started.wait()
            async for message in socket:
                event = json.loads(message)
                for field in _TIME_FIELDS:
                    if event.get(field) is not None:
                        event[field] = round(max(event[field] - self._origin, 0), 3)
                emit(event | {"received": round(self._playhead.time, 3), "room": self.links.id})

    async def _join(self, peer: RTCPeerConnection, name: str, tracks: dict[str, Packets]) -> None:
        for kind, packets in tracks.items():
            sender = peer.addTransceiver(PacketTrack(kind, packets, self._playhead), "sendonly")
            codecs = RTCRtpSender.getCapabilities(kind).codecs
            sender.setCodecPreferences([c for c in codecs if c.mimeType == _CODECS[kind]])
        connected = asyncio.Event()
        peer.on(
            "connectionstatechange",
            lambda: connected.set() if peer.connectionState == "connected" else None,
        )
        await peer.setLocalDescription(await peer.createOffer())
        offer = Offer.model_construct(name=name, sdp=peer.localDescription.sdp)
        response = await self._http.post(f"{self._path}/participants", json=offer.model_dump())
        answer = Answer.model_validate_json(response.content)
        await peer.setRemoteDescription(RTCSessionDescription(answer.sdp, "answer"))
        try:
            await asyncio.wait_for(connected.wait(), _CONNECT_SECONDS)
        except TimeoutError:
            raise UserError(
                f"Media cannot reach {self._http.base_url}. Let UDP through to that machine."
            ) from None


@asynccontextmanager
async def new_room(server: str, token: str, name: str) -> AsyncIterator[Feeder]:
    http = httpx.AsyncClient(
        base_url=server,
        headers={"Authorization": f"Bearer {token}"},
        event_hooks={"response": [_check]},
        timeout=_CONNECT_SECONDS,
        trust_env=False,  # media cannot go through a proxy, so nothing else should
    )
    try:
        async with http:
            response = await http.post("/api/rooms", json=NewRoom(name=name).model_dump())
            yield Feeder(http, RoomLinks.model_validate_json(response.content))
    except* (httpx.TransportError, websockets.WebSocketException) as errors:
        raise UserError(
            f"No answer from {server} ({errors.exceptions[0]}). "
            "Start it with `hearhear serve`, or correct --server."
        ) from errors


async def _check(response: httpx.Response) -> None:
    if response.status_code == httpx.codes.UNAUTHORIZED:
        raise UserError(
            f"The server refused the admin token. Set {ADMIN_TOKEN_VARIABLE} to its own."
        )
    if not response.is_success:
        await response.aread()
        raise UserError(f"{response.url} answered {response.status_code}: {response.text[:200]}")
