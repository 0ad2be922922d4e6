"""Writes media files as recorders do."""

import av
import numpy as np

from hearhear.signals import SAMPLE_RATE

_SOUND = {".webm": "libopus", ".mka": "libopus", ".opus": "libopus", ".flac": "flac", ".mp3": "mp3"}


def corner_picture(shade=255):
    """Dark, with a lit top left corner."""
    pixels = np.zeros((48, 64, 3), np.uint8)
    pixels[:16, :16] = shade
    return pixels


def write_media(path, *tracks, film=False, titles=(), rotation=0, options=None, picture=None):
    """Each track is mono samples. `picture` gives the pixels at a time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    suffix = path.suffix.lower()
    with av.open(path, "w", options=options) as container:
        codec = _SOUND.get(suffix, "aac")
        sounds = [container.add_stream(codec, SAMPLE_RATE, layout="mono") for _ in tracks]
        for sound, title in zip(sounds, titles, strict=False):
            sound.metadata["title"] = title
        if film:
            codec = "libvpx" if suffix == ".webm" else "mpeg4"
            video = container.add_stream(codec, 10, width=64, height=48)
            if rotation:
                video.set_display_rotation(rotation)
            for number in range(len(tracks[0]) * 10 // SAMPLE_RATE):
                pixels = picture(number / 10) if picture else corner_picture()
                container.mux(video.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
            container.mux(video.encode())
        for sound, samples in zip(sounds, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, 0
            container.mux(sound.encode(frame) + sound.encode())
    return path
