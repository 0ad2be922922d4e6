"""An animated still: a portrait whose head is bent over a dome, so that it seems to turn.

The portrait is the public-domain one of Grace Hopper that comes with Matplotlib.
"""

from fractions import Fraction
from functools import cache
from importlib.metadata import distribution

import av
import cv2
import numpy as np
from PIL import Image

WIDTH, HEIGHT = 320, 240
WALL = 190
_SAMPLES = "matplotlib/mpl-data/sample_data"
_SIZE = 170, 200
_HEAD = 88, 72, 48, 62  # its middle and its half-axes


@cache
def _portrait():
    file = distribution("matplotlib").locate_file(f"{_SAMPLES}/grace_hopper.jpg")
    pixels = np.array(Image.open(file).resize(_SIZE, Image.LANCZOS))
    x, y = np.meshgrid(*(np.arange(length, dtype=np.float32) for length in _SIZE))
    out = ((x - _HEAD[0]) / _HEAD[2]) ** 2 + ((y - _HEAD[1]) / _HEAD[3]) ** 2
    return pixels, x, y, (1.4 * _HEAD[2] * np.exp(-out)).astype(np.float32)


def head(pitch=0, yaw=0):
    pixels, x, y, depth = _portrait()
    across, down = np.sin(np.radians([yaw, pitch])).tolist()
    return cv2.remap(
        pixels, x - across * depth, y - down * depth, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )


def view(*heads, width=WIDTH):
    """Each is (left edge, pixels). With none, it is a bare wall."""
    pixels = np.full((HEIGHT, width, 3), WALL, np.uint8)
    for left, portrait in heads:
        pixels[HEIGHT - len(portrait) :, left : left + portrait.shape[1]] = portrait
    return pixels


def swing(time, start, degrees=10, hertz=2, seconds=1.5):
    return degrees * np.sin(2 * np.pi * hertz * (time - start)) * (start < time < start + seconds)


def write_film(path, picture_at, seconds, rate=15, codec="libvpx"):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, {"deadline": "realtime"})
        stream.height, stream.width, _ = picture_at(0).shape
        stream.pix_fmt, stream.bit_rate = "yuv420p", 300_000
        for number in range(round(seconds * rate)):
            frame = av.VideoFrame.from_ndarray(picture_at(number / rate), "rgb24")
            frame.pts, frame.time_base = number, Fraction(1, rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
