"""Decodes audio and video, from files and from the network, into the pipeline's signals."""

import errno
import mmap
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, zip_longest
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from hearhear.errors import UserError
from hearhear.signals import SAMPLE_RATE, Pixels, Samples
from hearhear.sources.endings import has_unlisted_sound
from hearhear.sources.packets import SoundReader, decoded, end_time, packets
from hearhear.sources.timing import Loss, Piece, origin, timed_sound

_LONGEST_SIDE = 640  # the face model works from a 192-pixel crop
_GATHERED_SECONDS = 0.5
_POLARITY_SECONDS = 2
_OPPOSED = -0.5  # the correlation of two channels that would cancel each other
_SEEK_SECONDS = 4  # a transport stream has no index, and decoding resumes at its next keyframe
# A playlist dressed as a recording must not make FFmpeg open what it names.
_PLAYLISTS = {"concat", "dash", "hls", "imf", "sdp", "vobsub", "webm_dash_manifest"}
# FFmpeg's "tty" format would open a text file as a video.
_OPTIONS = {
    "protocol_whitelist": "file",
    "format_whitelist": ",".join(av.formats_available - _PLAYLISTS - {"tty"}),
}

OnLoss = Callable[[Path, Loss], None]
"""Told what a file lacks, in the meeting's time."""


@dataclass(frozen=True, slots=True)
class Track:
    """One sound or picture in a file. `offset` is the file's time at the meeting's start.

    `more` are added to it: the later parts of a recording, or the other tracks of a mix.
    """

    path: Path
    stream: int = 0
    channel: int | None = None
    offset: float = 0
    more: tuple["Track", ...] = ()

    @property
    def parts(self) -> list["Track"]:
        return [replace(self, more=()), *self.more]


def joined(tracks: Iterable[Track | None]) -> Track | None:
    parts = [part for track in tracks if track for part in track.parts]
    return replace(parts[0], more=tuple(parts[1:])) if parts else None


class Downmixer:
    """Turns one stream's frames into mono at the pipeline's sample rate."""

    def __init__(self, channel: int | None = None) -> None:
        self._channels = slice(None) if channel is None else slice(channel, channel + 1)
        self._resampler = av.AudioResampler("flt", rate=SAMPLE_RATE)
        self._shape: tuple[str, str, int] | None = None
        self._products = np.zeros((0, 0))
        self._signs = np.ones(0, np.float32)

    def convert(self, frame: av.AudioFrame | None) -> Samples:
        """None flushes the resampler."""
        if frame and (shape := _shape(frame)) != self._shape:
            self._shape, self._resampler = shape, av.AudioResampler("flt", rate=SAMPLE_RATE)
        parts = [self._mono(part) for part in self._resampler.resample(frame)]
        return np.concatenate([np.empty(0), *parts], dtype=np.float32)

    def _mono(self, part: av.AudioFrame) -> Samples:
        channels = np.nan_to_num(part.to_ndarray().reshape(part.samples, -1)[:, self._channels])
        count = channels.shape[1]
        signs = self._polarity(channels) if count > 1 else np.ones(count, np.float32)
        return np.asarray(channels @ (signs / (count or 1)), np.float32)

    def _polarity(self, channels: Samples) -> Samples:
        """A balanced microphone on a stereo plug gives one voice twice, once upside down."""
        count, wide = channels.shape[1], channels.astype(np.float64)
        if count != len(self._signs):
            self._products, self._signs = np.zeros((count, count)), np.ones(count, np.float32)
        self._products *= np.exp(-len(channels) / SAMPLE_RATE / _POLARITY_SECONDS)
        self._products += wide.T @ wide
        for at in range(1, count):
            before, products = self._signs[:at], self._products
            powers = abs(before @ products[:at, :at] @ before) * products[at, at]
            if self._signs[at] * (before @ products[:at, at]) < _OPPOSED * powers**0.5:
                self._signs[at] *= -1
        return self._signs


def _shape(piece: Piece) -> tuple[str, str, int] | None:
    """A stream may change its rate or channels as it goes."""
    if isinstance(piece, av.AudioFrame):
        return piece.format.name, piece.layout.name, piece.sample_rate
    return None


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
def open_media(path: Path, **options: str) -> Iterator[InputContainer]:
    try:
        name = str(path.absolute())
        with av.open(name, options=_OPTIONS | options, metadata_errors="ignore") as container:
            yield container
    except av.FFmpegError as error:
        is_empty = isinstance(error, av.EOFError) or error.errno == errno.EIO
        if path.is_file() and (is_empty or not path.stat().st_size):
            raise holds_nothing(path) from error
        raise UserError(
            f"Cannot read {path}: {error.strerror}. "
            "Check that it plays in a media player, and replace or remove it."
        ) from error


def holds_nothing(path: Path) -> UserError:
    return UserError(
        f"{path} holds no sound: it is empty, or was cut off before any. Replace or remove it."
    )


def audio_frames(
    source: Track | Path, size: int, on_loss: OnLoss = lambda *_: None
) -> Iterator[Samples]:
    """A track's audio in frames of `size` samples, the last one padded."""
    return _framed(_audio_chunks(_track(source), on_loss), size)


def mix(sounds: Sequence[Samples]) -> Samples:
    """Adds the sounds, to the length of the longest. Peaks are rounded off, and not clipped."""
    total = np.zeros(max(map(len, sounds)), np.float32)
    for sound in sounds:
        total[: len(sound)] += sound
    return np.tanh(total, out=total)


def read_audio(source: Track | Path) -> Samples:
    return np.concatenate(list(_audio_chunks(_track(source), lambda *_: None)))


def measured_seconds(path: Path) -> float:
    """The file's length by its packets, since its header may be missing or wrong."""
    with open_media(path) as container:
        return max(max(map(end_time, packets(container)), default=0) - origin(container), 0)


def video_frames(source: Track | Path, start: float = 0) -> Iterator[tuple[float, av.VideoFrame]]:
    """Each frame with its meeting time, from `start` or a little before."""
    for track in _track(source).parts:
        with open_media(track.path) as container:
            zero = origin(container) + track.offset
            if start + track.offset > 0:
                earlier = max(start - _SEEK_SECONDS, 0, -track.offset)
                container.seek(round((zero + earlier) * av.time_base))
            for packet in packets(container, container.streams.video[track.stream]):
                for frame in decoded(packet) or ():
                    if isinstance(frame, av.VideoFrame) and (frame.time or 0) >= zero - 0.001:
                        yield max((frame.time or 0) - zero, 0), frame


def _track(source: Track | Path) -> Track:
    return Track(source) if isinstance(source, Path) else source


def _framed(chunks: Iterable[Samples], size: int) -> Iterator[Samples]:
    parts: list[Samples] = []
    held = 0
    for chunk in chunks:
        parts.append(chunk)
        if (held := held + len(chunk)) >= size:
            samples, whole = np.concatenate(parts), held - held % size
            yield from samples[:whole].reshape(-1, size)
            parts, held = [samples[whole:]], held - whole
    if held:
        yield np.pad(np.concatenate(parts), (0, size - held))


def _audio_chunks(track: Track, on_loss: OnLoss) -> Iterator[Samples]:
    """Back-to-back audio from the meeting's start, with silence where the file has none."""
    if track.more:
        parts = [audio_frames(part, SAMPLE_RATE // 10, on_loss) for part in track.parts]
        for frames in zip_longest(*parts):
            yield np.clip(np.sum([each for each in frames if each is not None], axis=0), -1, 1)
        return
    skipped = round(track.offset * SAMPLE_RATE)
    yield from _silence(-skipped)
    for chunk in _whole_file(track, on_loss):
        yield chunk[max(skipped, 0) :]
        skipped -= len(chunk)


def _whole_file(track: Track, on_loss: OnLoss) -> Iterator[Samples]:
    downmixer = Downmixer(track.channel)
    for piece in _gathered(timed_sound(partial(_open_sound, track))):
        if isinstance(piece, Loss):
            end = piece.end and piece.end - track.offset
            on_loss(track.path, replace(piece, start=piece.start - track.offset, end=end))
        elif isinstance(piece, av.AudioFrame):
            yield downmixer.convert(piece)
        else:
            yield from _silence(round(piece * SAMPLE_RATE))
    yield downmixer.convert(None)


def _gathered(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Joins frames, since a long one costs little more to convert than a short one."""
    for _, run in groupby(pieces, _shape):
        held = av.AudioFifo()
        for piece in run:
            if not isinstance(piece, av.AudioFrame):
                yield piece
                continue
            piece.pts = None  # or the queue would refuse a jump in the timestamps
            held.write(piece)
            if held.samples >= _GATHERED_SECONDS * piece.sample_rate:
                yield from filter(None, [held.read()])
        yield from filter(None, [held.read()])


@contextmanager
def _open_sound(track: Track) -> Iterator[SoundReader]:
    with ExitStack() as stack:
        container = stack.enter_context(open_media(track.path))
        file = stack.enter_context(track.path.open("rb"))
        content = stack.enter_context(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        if has_unlisted_sound(content):
            container = stack.enter_context(open_media(track.path, ignore_length="1"))
        yield SoundReader(container, track.stream, content)


def _silence(length: int) -> Iterator[Samples]:
    for at in range(0, length, SAMPLE_RATE):
        yield np.zeros(min(SAMPLE_RATE, length - at), np.float32)
