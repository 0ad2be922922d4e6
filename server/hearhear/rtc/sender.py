"""Plays one person's files over WebRTC, as a browser would."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, repeat
from typing import Any

import av
import numpy as np
from aiortc import MediaStreamTrack
from av.video.frame import PictureType

from hearhear.rtc.receiver import OPUS_BITS_PER_SECOND, PACKET_MILLISECONDS
from hearhear.signals import SAMPLE_RATE, Samples
from hearhear.sources.folder import Person
from hearhear.sources.media import audio_frames, upright_pixels, video_frames

Packets = list[tuple[float, bytes]]
"""Encoded media, each with its seconds from the recording's start."""

_PACKET_SAMPLES = SAMPLE_RATE * PACKET_MILLISECONDS // 1000
# What the join page asks of a browser.
_VIDEO_BITS_PER_SECOND = 300_000
_LONGEST_SIDE = 320
_FRAMES_PER_SECOND = 12
_KEYFRAME_SECONDS = 1  # the video is encoded ahead, so it cannot make one on request
_RTP_TICK = Fraction(1, 48_000)
_SILENCE = np.zeros(_PACKET_SAMPLES, np.float32)


class Playhead:
    """The recording's clock, which starts once everyone is connected."""

    def __init__(self) -> None:
        self.started = asyncio.Event()
        self._origin = 0.0

    def start(self) -> None:
        self._origin = time.monotonic()
        self.started.set()

    @property
    def time(self) -> float:
        return time.monotonic() - self._origin


class PacketTrack(MediaStreamTrack):
    def __init__(self, kind: str, packets: Packets, playhead: Playhead) -> None:
        super().__init__()
        self.kind = kind
        # One that rejoins goes on from now.
        since = playhead.time if playhead.started.is_set() else 0
        self._packets = (packet for packet in packets if packet[0] >= since)
        self._playhead = playhead

    async def recv(self) -> "av.Packet[Any]":
        await self._playhead.started.wait()
        upcoming = next(self._packets, None)
        if upcoming is None:
            return await asyncio.Future()  # ending the track would hang up on the room
        due, payload = upcoming
        await asyncio.sleep(due - self._playhead.time)
        packet: av.Packet[Any] = av.Packet(payload)
        packet.pts, packet.time_base = round(due / _RTP_TICK), _RTP_TICK
        return packet


def encode(person: Person) -> dict[str, Packets]:
    """Everything that the person sends, by kind of track."""
    sound = audio_frames(person.audio, _PACKET_SAMPLES) if person.audio else ()
    # A second of silence lets the last utterance close as any other would.
    tracks = {"audio": list(opus(chain(sound, repeat(_SILENCE, 1000 // PACKET_MILLISECONDS))))}
    if person.video:
        tracks["video"] = list(_vp8(video_frames(person.video)))
    return tracks


def opus(frames: Iterable[Samples], loss_percent: int = 0) -> Iterator[tuple[float, bytes]]:
    """Each frame is one packet long. Told of loss, it adds error correction, as a browser does."""
    codec = av.CodecContext.create("libopus", "w")
    codec.sample_rate, codec.layout, codec.format = SAMPLE_RATE, "mono", "flt"
    codec.bit_rate = OPUS_BITS_PER_SECOND
    codec.options = {
        "application": "voip",
        "frame_duration": str(PACKET_MILLISECONDS),
        "fec": "1",
        "packet_loss": str(loss_percent),
    }
    for number, samples in enumerate(frames, start=1):
        frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
        frame.sample_rate = SAMPLE_RATE
        # A microphone has a frame to send only once it is over.
        due = number * PACKET_MILLISECONDS / 1000
        yield from ((due, bytes(packet)) for packet in codec.encode(frame))


def _vp8(frames: Iterable[tuple[float, av.VideoFrame]]) -> Iterator[tuple[float, bytes]]:
    codec = av.CodecContext.create("libvpx", "w")
    codec.pix_fmt, codec.time_base, codec.bit_rate = "yuv420p", _RTP_TICK, _VIDEO_BITS_PER_SECOND
    codec.options = {"deadline": "realtime", "cpu-used": "8", "lag-in-frames": "0"}
    keyed = slot = float("-inf")
    for due, source in frames:
        if slot == (slot := int(due * _FRAMES_PER_SECOND + 0.01)):
            continue
        frame = av.VideoFrame.from_ndarray(upright_pixels(source, _LONGEST_SIDE), format="rgb24")
        if not codec.is_open:
            codec.width, codec.height = frame.width, frame.height
        frame = frame.reformat(codec.width, codec.height, "yuv420p")
        frame.pts, frame.time_base = round(due / _RTP_TICK), _RTP_TICK
        if due - keyed >= _KEYFRAME_SECONDS:
            keyed, frame.pict_type = due, PictureType.I
        yield from ((due, bytes(packet)) for packet in codec.encode(frame))
