"""One person's recorded camera: an MPEG transport stream on the meeting's clock.

It is a row of self-contained pieces, so it is valid after every write and any piece can be wiped.
"""

import io
import os
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageOps

from hearhear.signals import Pixels
from hearhear.sources.media import open_media
from hearhear.store.database import create_private

FRAME_SECONDS = 0.06  # up to about 15 frames a second, which is enough to see a nod

_WIDTH, _HEIGHT = 640, 360
_TICK = Fraction(1, 90_000)
_QUICK = {"preset": "superfast", "tune": "zerolatency", "crf": "28", "threads": "1"}
_NULL_PACKET = b"\x47\x1f\xff\x10".ljust(188, b"\xff")


def append_piece(path: Path, piece: bytes) -> None:
    """The piece must start after everything already in the file."""
    create_private(path)
    with path.open("r+b") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(size - size % len(_NULL_PACKET))  # a full disk may have torn the last one
        if not file.tell():
            # Players count time from a file's first frame.
            file.write(encode_piece([(0, np.zeros((_HEIGHT, _WIDTH, 3), np.uint8))]))
        file.write(piece)


def wipe(path: Path, start: float, end: float) -> None:
    """Overwrites each piece that shows any of that time."""
    if path.stat().st_size == 0:
        return
    pieces: list[tuple[int, list[float]]] = []
    with open_media(path) as container:
        for packet in container.demux(video=0):
            if packet.is_keyframe and packet.pos is not None:
                pieces.append((packet.pos, []))
            if pieces and packet.pts:
                pieces[-1][1].append(float(packet.pts * _TICK))
    with path.open("r+b") as file:
        for (first, times), (last, _) in pairwise([*pieces, (file.seek(0, os.SEEK_END), [])]):
            if times and times[0] <= end and times[-1] >= start:
                file.seek(first)
                file.write(_NULL_PACKET * -((first - last) // len(_NULL_PACKET)))


def copy_as_mp4(path: Path, copy: Path) -> None:
    """Remuxes the video for browsers, without encoding it again."""
    with open_media(path) as source, av.open(copy, "w", format="mp4") as output:
        stream, latest = output.add_stream_from_template(source.streams.video[0]), -1
        for packet in source.demux(video=0):
            if packet.dts is not None and packet.dts > latest:
                packet.stream, latest = stream, packet.dts
                output.mux(packet)


def encode_piece(frames: Iterable[tuple[float, Pixels]]) -> bytes:
    piece = io.BytesIO()
    with av.open(piece, "w", format="mpegts") as output:
        stream = output.add_stream("libx264", round(1 / FRAME_SECONDS), dict(_QUICK))
        stream.width, stream.height, stream.codec_context.time_base = _WIDTH, _HEIGHT, _TICK
        for time, pixels in frames:
            fitted = ImageOps.pad(
                Image.fromarray(pixels), (_WIDTH, _HEIGHT), Image.Resampling.BILINEAR
            )
            frame = av.VideoFrame.from_ndarray(np.asarray(fitted), "rgb24")
            frame.pts, frame.time_base = round(time / _TICK), _TICK
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return piece.getvalue()
