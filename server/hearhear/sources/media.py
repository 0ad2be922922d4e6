"""Decodes audio and video, from files and from the network, into the pipeline's signals."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from hearhear.errors import UserError
from hearhear.signals import SAMPLE_RATE, Pixels, Samples
from hearhear.sources.endings import ends_early

_LONGEST_SIDE = 640  # the face model works from a 192-pixel crop
_GAP_SAMPLES = SAMPLE_RATE // 20  # containers round their timestamps, so less is not a gap
_SEEK_SECONDS = 4  # a transport stream has no index, and decoding resumes at its next keyframe
# A playlist dressed as a recording must not make FFmpeg open what it names.
_PLAYLISTS = {"concat", "dash", "hls", "imf", "sdp", "vobsub", "webm_dash_manifest"}
_OPTIONS = {
    "protocol_whitelist": "file",
    "format_whitelist": ",".join(av.formats_available - _PLAYLISTS),
}

CutOff = Callable[[float], None]
"""Told the second at which a file stops being readable."""


@dataclass(frozen=True, slots=True)
class Track:
    """One sound or picture in a file. `offset` is the file's time at the meeting's start."""

    path: Path
    stream: int = 0
    channel: int | None = None
    offset: float = 0


class Downmixer:
    """Turns one stream's frames into mono at the pipeline's sample rate."""

    def __init__(self, channel: int | None = None) -> None:
        self._channels = slice(None) if channel is None else slice(channel, channel + 1)
        self._resampler = av.AudioResampler("flt", rate=SAMPLE_RATE)
        self._shape: tuple[str, str, int] | None = None

    def convert(self, frame: av.AudioFrame | None) -> Samples:
        """None flushes the resampler."""
        if frame:
            shape = frame.format.name, frame.layout.name, frame.sample_rate
            if shape != self._shape:  # a stream may change its rate or channels as it goes
                self._shape, self._resampler = shape, av.AudioResampler("flt", rate=SAMPLE_RATE)
        parts = [self._mono(part) for part in self._resampler.resample(frame)]
        return np.nan_to_num(np.concatenate([np.empty(0), *parts], dtype=np.float32))

    def _mono(self, part: av.AudioFrame) -> Samples:
        channels = part.to_ndarray().reshape(part.samples, -1)[:, self._channels]
        count = channels.shape[1]
        return np.asarray(channels @ np.full(count, 1 / (count or 1), np.float32), np.float32)


class _Scalers(threading.local):
    """One for each thread, since the models and the recorder may convert one frame at once."""

    def __init__(self) -> None:
        self.scaler = VideoReformatter()


_SCALERS = _Scalers()


def upright_pixels(frame: av.VideoFrame, longest_side: int = _LONGEST_SIDE) -> Pixels:
    scale = min(1, longest_side / max(frame.width, frame.height))
    width, height = round(frame.width * scale), round(frame.height * scale)
    pixels = _SCALERS.scaler.reformat(frame, width, height, "rgb24", threads=1).to_ndarray()
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)), np.uint8)


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    try:
        name = str(path.absolute())
        with av.open(name, options=dict(_OPTIONS), metadata_errors="ignore") as container:
            yield container
    except av.FFmpegError as error:
        raise UserError(
            f"Cannot read {path}: {error.strerror}. "
            "Check that it plays in a media player, and replace or remove it."
        ) from error


def audio_frames(
    source: Track | Path, size: int, cut_off: CutOff = lambda _: None
) -> Iterator[Samples]:
    """A track's audio in frames of `size` samples, the last one padded."""
    parts: list[Samples] = []
    held = 0
    for chunk in _audio_chunks(_track(source), cut_off):
        parts.append(chunk)
        if (held := held + len(chunk)) >= size:
            samples, whole = np.concatenate(parts), held - held % size
            yield from samples[:whole].reshape(-1, size)
            parts, held = [samples[whole:]], held - whole
    if held:
        yield np.pad(np.concatenate(parts), (0, size - held))


def mix(sounds: Sequence[Samples]) -> Samples:
    """As long as the longest. Peaks are rounded off rather than clipped."""
    total = np.zeros(max(map(len, sounds)), np.float32)
    for sound in sounds:
        total[: len(sound)] += sound
    return np.tanh(total, out=total)


def read_audio(source: Track | Path) -> Samples:
    return np.concatenate(list(_audio_chunks(_track(source), lambda _: None)))


def video_frames(source: Track | Path, start: float = 0) -> Iterator[tuple[float, av.VideoFrame]]:
    """Each frame with its meeting time, from `start` or a little before."""
    track = _track(source)
    with open_media(track.path) as container:
        origin = _start(container) + track.offset
        if start + track.offset > 0:
            container.seek(round((origin + max(start - _SEEK_SECONDS, 0)) * av.time_base))
        for packet in _packets(container, container.streams.video[track.stream]):
            for frame in _decoded(packet):
                if isinstance(frame, av.VideoFrame) and (frame.time or 0) >= origin - 0.001:
                    yield max((frame.time or 0) - origin, 0), frame


def _track(source: Track | Path) -> Track:
    return Track(source) if isinstance(source, Path) else source


def _audio_chunks(track: Track, cut_off: CutOff) -> Iterator[Samples]:
    """Back-to-back audio from the meeting's start, with silence where the timestamps jump."""
    skipped = round(track.offset * SAMPLE_RATE)
    yield from _silence(-skipped)
    for chunk in _whole_file(track, cut_off):
        yield chunk[max(skipped, 0) :]
        skipped -= len(chunk)


def _whole_file(track: Track, cut_off: CutOff) -> Iterator[Samples]:
    with open_media(track.path) as container:
        stream, downmixer = container.streams.audio[track.stream], Downmixer(track.channel)
        position, origin = 0.0, _start(container)
        for packet in _packets(container, stream):
            for frame in _decoded(packet):
                assert isinstance(frame, av.AudioFrame)
                gap = round(((frame.time or 0) - origin - position) * SAMPLE_RATE)
                if gap > _GAP_SAMPLES:
                    yield from _silence(gap)
                    position += gap / SAMPLE_RATE
                position += frame.samples / frame.sample_rate
                yield downmixer.convert(frame)
        yield downmixer.convert(None)
        if ends_early(track.path, stream, position):
            cut_off(position - track.offset)


def _packets(container: InputContainer, stream: av.stream.Stream) -> Iterator["av.Packet[Any]"]:
    try:
        yield from container.demux(stream)
    except (av.InvalidDataError, av.EOFError):
        return  # the rest of a cut-off file


def _decoded(packet: "av.Packet[Any]") -> Iterable[object]:
    try:
        return list(packet.decode())
    except (av.InvalidDataError, av.EOFError):
        return ()  # a damaged packet leaves a gap, as a lost one does


def _silence(length: int) -> Iterator[Samples]:
    for at in range(0, length, SAMPLE_RATE):
        yield np.zeros(min(SAMPLE_RATE, length - at), np.float32)


def _start(container: InputContainer) -> float:
    return (container.start_time or 0) / av.time_base
