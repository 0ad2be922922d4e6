"""Decodes audio and video, from files and from the network, into the pipeline's signals."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from hearhear.errors import UserError
from hearhear.signals import SAMPLE_RATE, Pixels, Samples

_LONGEST_SIDE = 640  # the face model works from a 192-pixel crop
_GAP_SAMPLES = SAMPLE_RATE // 20  # containers round their timestamps, so less is not a gap


class Downmixer:
    """Turns one stream's frames into mono at the pipeline's sample rate."""

    def __init__(self) -> None:
        self._resampler = av.AudioResampler("fltp", rate=SAMPLE_RATE)

    def convert(self, frame: av.AudioFrame | None) -> Samples:
        """None flushes the resampler."""
        parts = [part.to_ndarray().mean(axis=0) for part in self._resampler.resample(frame)]
        return np.nan_to_num(np.concatenate([np.empty(0), *parts], dtype=np.float32))


def upright_pixels(frame: av.VideoFrame) -> Pixels:
    scale = min(1, _LONGEST_SIDE / max(frame.width, frame.height))
    width, height = round(frame.width * scale), round(frame.height * scale)
    pixels = frame.reformat(width, height, "rgb24").to_ndarray()
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)), np.uint8)


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    try:
        # A playlist dressed as a recording must not make FFmpeg fetch what it names.
        options = {"protocol_whitelist": "file"}
        with av.open(str(path.absolute()), options=options, metadata_errors="ignore") as container:
            yield container
    except av.FFmpegError as error:
        raise UserError(
            f"Cannot read {path}: {error.strerror}. "
            "Check that it plays in a media player, and replace or remove it."
        ) from error


def _audio_chunks(path: Path) -> Iterator[Samples]:
    """Back-to-back audio from the file's start, with silence where its timestamps jump."""
    with open_media(path) as container:
        downmixer = Downmixer()
        position = 0.0
        for frame in container.decode(audio=0):
            if frame.time is not None:
                gap = round((frame.time - _start(container) - position) * SAMPLE_RATE)
                if gap > _GAP_SAMPLES:
                    for at in range(0, gap, SAMPLE_RATE):
                        yield np.zeros(min(SAMPLE_RATE, gap - at), np.float32)
                    position += gap / SAMPLE_RATE
            position += frame.samples / frame.sample_rate
            yield downmixer.convert(frame)
        yield downmixer.convert(None)


def audio_frames(path: Path, size: int) -> Iterator[Samples]:
    """A file's audio in frames of `size` samples, the last one padded."""
    rest = np.empty(0, np.float32)
    for chunk in _audio_chunks(path):
        samples = np.concatenate([rest, chunk])
        whole = len(samples) - len(samples) % size
        yield from samples[:whole].reshape(-1, size)
        rest = samples[whole:]
    if len(rest):
        yield np.pad(rest, (0, size - len(rest)))


def read_audio(path: Path) -> Samples:
    return np.concatenate(list(_audio_chunks(path)))


def video_frames(path: Path) -> Iterator[tuple[float, av.VideoFrame]]:
    """Each frame, with its seconds from the file's start."""
    with open_media(path) as container:
        for frame in container.decode(video=0):
            if frame.time is not None:
                yield frame.time - _start(container), frame


def _start(container: InputContainer) -> float:
    return (container.start_time or 0) / av.time_base
