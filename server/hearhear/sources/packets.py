"""Decodes a file's sound packet by packet, and keeps the signs of damage that FFmpeg ignores."""

import mmap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import av
from av.container import InputContainer

# These are bare runs of frames, none longer than this, and FFmpeg times them by counting.
BARE_FORMATS = {"mp3": 1792, "aac": 8191, "ac3": 3840, "eac3": 4096, "amr": 61}
_TAGS = b"ID3", b"TAG", b"APETAGEX", b"LYRICS"  # between files that were joined, and at the end
_MOST_OVERHEAD = 300  # bytes of a container's own between two packets: an Ogg page's header
_MOST_RETRIES = 10_000


@dataclass(frozen=True, slots=True)
class Decoded:
    """A frame, its packet's size, and how many bytes before it gave no sound."""

    frame: av.AudioFrame
    size: int
    skipped: int

    @property
    def seconds(self) -> float:
        return self.frame.samples / self.frame.sample_rate


class SoundReader:
    """Iterate it once. `reached` and `ends_badly` then tell how the file ended."""

    def __init__(self, container: InputContainer, stream: int, content: mmap.mmap) -> None:
        self.container = container
        self.stream = container.streams.audio[stream]
        self.content = content
        self.format = container.format.name.partition(",")[0]
        self.first_byte: int | None = None
        self.reached = 0.0
        """The latest time in any of the file's streams."""
        self.ends_badly = False
        self.sizes: set[int] = set()
        """The sizes of every sound packet but the last."""
        self.last_size = 0
        self._end = 0
        self._mp3_sizes: dict[bytes, int] = {}  # by the header's bytes that fix a frame's size

    def __iter__(self) -> Iterator[Decoded]:
        skipped = 0
        for packet in packets(self.container):
            skipped += self._bytes_before(packet)
            self.reached = max(self.reached, end_time(packet))
            if packet.stream is not self.stream:
                continue
            is_too_long = packet.size > BARE_FORMATS.get(self.format, packet.size)
            frames = None if is_too_long else decoded(packet)
            if frames is None and self.format in BARE_FORMATS and bytes(packet).startswith(_TAGS):
                continue
            if packet.size:
                self.sizes |= {self.last_size} if self.last_size else set()
                self.last_size = 0 if frames is None else packet.size
                self.ends_badly = frames is None or self._is_incomplete(packet)
            skipped += packet.size if frames is None else 0
            for frame in frames or ():
                if isinstance(frame, av.AudioFrame) and frame.sample_rate:
                    yield Decoded(frame, packet.size // len(frames or ()), skipped)
                    skipped = 0

    def _is_incomplete(self, packet: "av.Packet[Any]") -> bool:
        if self.format == "mp3":  # its decoder takes half a frame
            usual = self._mp3_sizes.setdefault(bytes(memoryview(packet)[1:3]), packet.size)
            return packet.size < usual
        return packet.is_corrupt and self.format != "wav"

    def _bytes_before(self, packet: "av.Packet[Any]") -> int:
        """The bytes that FFmpeg skipped to find this packet."""
        position = packet.pos
        if self.format == "aac" and packet.size:  # its positions do not count what was skipped
            position = self.content.find(bytes(packet), self._end)
        if position is None or position < 0 or not packet.size:
            self._end += packet.size
            return 0
        is_first, gap = self.first_byte is None, position - self._end
        is_tag = self.content[self._end : self._end + 8].startswith(_TAGS)
        self.first_byte = position if is_first else self.first_byte
        self._end = max(self._end, position) + packet.size  # packets may share a position
        # An MP4's packets are found by its index, in any order.
        return 0 if is_first or is_tag or self.format == "mov" or gap <= _MOST_OVERHEAD else gap


def packets(container: InputContainer, *streams: av.stream.Stream) -> Iterator["av.Packet[Any]"]:
    for _ in range(_MOST_RETRIES):
        try:
            yield from container.demux(*streams)
        except av.BlockingIOError:
            continue  # a transport stream is looking for its next packet
        except (av.InvalidDataError, av.EOFError):
            pass  # the rest of a cut-off file
        return


def end_time(packet: "av.Packet[Any]") -> float:
    if packet.pts is None or not (unit := packet.time_base):
        return 0
    return (packet.pts + (packet.duration or 0)) * unit.numerator / unit.denominator


def decoded(packet: "av.Packet[Any]") -> list[object] | None:
    """None for a damaged packet, which decoders refuse with all kinds of error."""
    try:
        return list(packet.decode())
    except av.FFmpegError:
        return None
