"""Writes media files as recorders do."""

import zipfile
from xml.sax.saxutils import escape

import av
import numpy as np

from hearhear.signals import SAMPLE_RATE

_SOUND = {".webm": "libopus", ".mka": "libopus", ".opus": "libopus", ".flac": "flac", ".mp3": "mp3"}
_SOUND |= {".wav": "pcm_s16le", ".mp2": "mp2"}


def corner_picture(shade=255):
    """Dark, with a lit top left corner."""
    pixels = np.zeros((48, 64, 3), np.uint8)
    pixels[:16, :16] = shade
    return pixels


def write_media(
    path, *tracks, film=False, tags=(), rotation=0, options=None, picture=None, **encoder
):
    """Each track is mono samples, with its `tags`. `picture` gives the pixels at a time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    suffix = path.suffix.lower()
    with av.open(path, "w", options=options) as container:
        codec = _SOUND.get(suffix, "aac")
        sounds = [
            container.add_stream(codec, SAMPLE_RATE, layout="mono", **encoder) for _ in tracks
        ]
        for sound, own in zip(sounds, tags, strict=False):
            sound.metadata.update(own)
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


def retimed(source, path, time):
    """A copy of a file's sound in which a packet at t is at `time(t)`, or missing for None."""
    with av.open(source) as original, av.open(path, "w") as copy:
        streams = [copy.add_stream_from_template(each) for each in original.streams]
        for packet in original.demux():
            if packet.size and (at := time(float(packet.pts * packet.time_base))) is not None:
                packet.pts = packet.dts = round(at / packet.time_base)
                packet.stream = streams[packet.stream.index]
                copy.mux(packet)
    return path


def write_document(path, *paragraphs):
    """As Word stores them. A new line within a paragraph is a break."""

    def runs(text):
        return "<w:br/>".join(f"<w:t>{escape(line)}</w:t>" for line in text.split("\n"))

    body = "".join(f"<w:p><w:r>{runs(each)}</w:r></w:p>" for each in paragraphs)
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        xml = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", xml)
    return path
