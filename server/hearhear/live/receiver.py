"""The server's end of one participant's WebRTC connection. It only receives."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import av
from aiortc import MediaStreamTrack, RTCSessionDescription
from aiortc.mediastreams import MediaStreamError

from hearhear.errors import UserError
from hearhear.live.channel import Channel
from hearhear.live.ice import MediaNetwork, peer_connection, without_candidates
from hearhear.signals import Picture
from hearhear.sources.media import Downmixer, upright_pixels

# aiortc's jitter buffer holds audio back for this long.
AUDIO_HELD_SECONDS = 0.08

_CONNECT_SECONDS = 20  # aiortc itself would wait for more candidates for ever
_MOST_VIDEO_LAG_SECONDS = 0.5


class Receiver:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.last_packet = clock()
        self._peer = peer_connection()
        self._settled = asyncio.Event()
        self._over = asyncio.Event()
        self._tracks: list[MediaStreamTrack] = []
        self._peer.on("track", self._tracks.append)
        self._peer.on("connectionstatechange", self._note_state)

    @property
    def has_camera(self) -> bool:
        return len(self._tracks) > 1

    async def answer(self, offer: str, network: MediaNetwork, *, words_only: bool) -> str:
        try:
            description = RTCSessionDescription(without_candidates(offer), "offer")
            await self._peer.setRemoteDescription(description)
            if sorted(track.kind for track in self._tracks) not in (["audio"], ["audio", "video"]):
                raise ValueError("it must send one microphone, and at most one camera")
            if words_only and self.has_camera:
                raise ValueError("this room is words only, and takes no camera")
            return await network.describe(self._peer, await self._peer.createAnswer(), offer)
        # aiortc's parser meets bad input with assertions and lookup errors too.
        except Exception as error:
            await self.close()
            if isinstance(error, UserError):
                raise
            cause = str(error) or "it is not valid SDP"
            raise UserError(f"The WebRTC offer cannot be used: {cause}.") from error

    async def connect(self) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._settled.wait(), _CONNECT_SECONDS)
        return self._settled.is_set() and not self._over.is_set()

    async def deliver(self, channel: Channel, see: Callable[[float, Picture], None]) -> None:
        """Until the peer goes, or `hang_up` is called."""
        async with asyncio.TaskGroup() as group:
            readers = [
                group.create_task(
                    self._listen(track, channel)
                    if track.kind == "audio"
                    else self._watch(track, see)
                )
                for track in self._tracks
            ]
            await self._over.wait()
            for reader in readers:
                reader.cancel()

    async def close(self) -> None:
        await self._peer.close()

    def hang_up(self) -> None:
        self._over.set()
        self._settled.set()

    def _note_state(self) -> None:
        if self._peer.connectionState == "connected":
            self.last_packet = self._clock()
            self._settled.set()
        elif self._peer.connectionState in ("failed", "closed"):
            self.hang_up()

    async def _listen(self, track: MediaStreamTrack, channel: Channel) -> None:
        downmixer = Downmixer()
        with suppress(MediaStreamError):
            while isinstance(frame := await track.recv(), av.AudioFrame):
                now = self._clock() - AUDIO_HELD_SECONDS
                self.last_packet = now
                channel.write(downmixer.convert(frame), frame.time or 0, now)
        self.hang_up()

    async def _watch(self, track: MediaStreamTrack, see: Callable[[float, Picture], None]) -> None:
        offset = float("inf")
        with suppress(MediaStreamError):
            while isinstance(frame := await track.recv(), av.VideoFrame):
                # Timestamps space the frames better than arrivals do, unless the clock restarts.
                stamp = frame.time or 0
                arrival = self._clock() - stamp
                if not 0 <= arrival - offset < _MOST_VIDEO_LAG_SECONDS:
                    offset = arrival
                see(stamp + offset, partial(upright_pixels, frame))
