"""Cuts a meeting's highlights into one captioned video, or sound alone where there is no camera."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice, pairwise, repeat, zip_longest
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer

from hearhear.errors import UserError
from hearhear.events import Utterance
from hearhear.report.highlight_selection import Cut
from hearhear.report.outcomes import certainty
from hearhear.report.pseudonyms import without_names
from hearhear.report.record import Record
from hearhear.report.slides import HEIGHT, WIDTH, Caption, captions, draw_slide
from hearhear.signals import SAMPLE_RATE, Pixels, Samples
from hearhear.sources.media import Track, audio_frames, mix, upright_pixels, video_frames
from hearhear.sources.recording import Recording

CODECS = {
    ".mp4": ("aac", "libx264"),
    ".mkv": ("aac", "libx264"),
    ".webm": ("libopus", "libvpx"),
    ".m4a": ("aac", None),
    ".mp3": ("libmp3lame", None),
    ".opus": ("libopus", None),
    ".wav": ("pcm_s16le", None),
}

_RATE = 20  # frames a second. Sound moves in the same steps, so the two cannot drift apart
_STEP = SAMPLE_RATE // _RATE
_STALE_SECONDS = 1  # a camera with no newer frame than this is off
_QUICK = {"libx264": {"preset": "veryfast"}, "libvpx": {"deadline": "realtime", "b": "1M"}}
_FADE = np.minimum(np.arange(_STEP, dtype=np.float32) / 80, 1)  # 5 ms, so that no cut clicks


def write_highlights(
    path: Path,
    record: Record,
    recording: Recording,
    cuts: list[Cut],
    progress: Callable[[float, float], None] = lambda *_: None,
    *,
    names: bool = True,
) -> None:
    """Without names, no camera is shown, and a line that names someone is only captioned."""
    if not cuts:
        raise UserError("No statement was rated, so there are no highlights to cut.")
    sound_codec, picture_codec = CODECS[path.suffix.lower()]
    has_camera = any(person.video for person in recording.media)
    naming: list[Utterance] = []
    if not names:
        named, record = record.said, without_names(record)
        naming = [line for line in record.said.values() if line.text != named[line.id].text]
    cameras = recording if names else Recording()
    silenced = {step for line in naming for step in _steps(line.start, line.end)}
    spans = [_steps(cut.start, cut.end) for cut in cuts]
    heard, reached, written = _mixed(recording.sounds), 0, 0
    steps, said, answers = sum(map(len, spans)), list(record.said.values()), _answers(record)
    with av.open(path, "w") as output:
        writer = _Writer(output, sound_codec, picture_codec if has_camera else None)
        for cut, span in zip(cuts, spans, strict=True):
            lines = _within(cut, said)
            pages = [page for u in lines for page in captions(u, *answers.get(u.id, ("", None)))]
            writer.add_subtitles(pages, shift=(written - span.start) / _RATE)
            pictures = _pictures(lines, cameras, span) if writer.video else repeat(("", None))
            sounds = islice(heard, span.start - reached, None)
            for step, samples, (name, picture) in zip(span, sounds, pictures, strict=False):
                samples = samples * (step not in silenced)
                samples = samples * (_FADE if step == span.start else 1)
                samples = samples * (_FADE[::-1] if step == span[-1] else 1)
                shown = tuple(page for page in pages if page.start <= step / _RATE < page.end + 0.1)
                writer.add(written, samples, picture, name, shown)
                progress(written := written + 1, steps)
            reached = span.stop if span else reached
        writer.flush()


class _Writer:
    def __init__(self, output: OutputContainer, sound: str, picture: str | None) -> None:
        self._output = output
        self.video: Any = None
        if picture:
            self.video = output.add_stream(picture, _RATE, _QUICK[picture])
            self.video.width, self.video.height = WIDTH, HEIGHT
            # libvpx's threads spin as they wait, and on a busy machine take ten times as long.
            self.video.codec_context.thread_count = 1 if picture == "libvpx" else 0
        self._sound: Any = output.add_stream(sound, SAMPLE_RATE, layout="mono")
        # A video has its captions drawn in, and players would show a second set over them.
        can_hold_text = output.format.name in ("mp4", "ipod")
        self._text = output.add_mux_stream("mov_text") if can_hold_text and not picture else None

    def add(
        self,
        step: int,
        samples: Samples,
        picture: Pixels | None,
        name: str,
        shown: tuple[Caption, ...],
    ) -> None:
        sound = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        sound.sample_rate, sound.pts = SAMPLE_RATE, step * _STEP
        self._output.mux(self._sound.encode(sound))
        if self.video:
            slide = np.asarray(draw_slide(picture, name, shown))
            frame = av.VideoFrame.from_ndarray(slide, "rgb24")
            frame.pts = step
            self._output.mux(self.video.encode(frame))

    def add_subtitles(self, pages: list[Caption], shift: float) -> None:
        if self._text is None:
            return
        moments = sorted({round(time * _RATE) for page in pages for time in page[:2]})
        for start, end in pairwise(moments):
            middle = (start + end) / 2 / _RATE
            rows = [row for page in pages if page.start <= middle < page.end for row in page.lines]
            text = "\n".join(rows).encode()
            packet: av.Packet[Any] = av.Packet(len(text).to_bytes(2, "big") + text)
            packet.stream, packet.time_base = self._text, Fraction(1, _RATE)
            packet.pts = packet.dts = start + round(shift * _RATE)
            packet.duration = end - start
            self._output.mux(packet)

    def flush(self) -> None:
        for stream in filter(None, [self._sound, self.video]):
            self._output.mux(stream.encode())


def _steps(start: float, end: float) -> range:
    return range(round(start * _RATE), round(end * _RATE))


def _mixed(tracks: list[Track]) -> Iterator[Samples]:
    for seconds in zip_longest(*(audio_frames(track, SAMPLE_RATE) for track in tracks)):
        yield from mix([each for each in seconds if each is not None]).reshape(_RATE, _STEP)
    yield from repeat(np.zeros(_STEP, np.float32))


def _answers(record: Record) -> dict[str, tuple[str, str | None]]:
    _ = record.translation.gettext
    verbs = {"support": _("supports"), "oppose": _("opposes")}
    return {
        reply.id: (f" {verbs[side.label]} ({certainty(side.source, _)})", side.label)
        for point in record.points
        for side, reply in point.sides
        if reply and side.label in verbs
    }


def _within(cut: Cut, said: list[Utterance]) -> list[Utterance]:
    first, last = (bisect_left(said, time, key=lambda line: line.start) for time in cut)
    return [line for line in said[first:last] if line.start < line.end <= cut.end]


def _pictures(
    lines: list[Utterance], recording: Recording, span: range
) -> Iterator[tuple[str, Pixels | None]]:
    """For each frame, the person who has been speaking longest, and their camera or the room's."""
    cameras = {person.name: person.video for person in recording.people}
    room = recording.room.video if recording.room else None
    track: Track | None = None
    frames: Iterator[Pixels | None] = iter(())
    speaker = lines[0].speaker
    for step in span:
        time = step / _RATE
        speaker = next((line.speaker for line in lines if line.start <= time < line.end), speaker)
        if (wanted := cameras.get(speaker) or room) != track:
            track, frames = wanted, _steady(wanted, step) if wanted else iter(())
        yield speaker, next(frames, None)


def _steady(track: Track, step: int) -> Iterator[Pixels | None]:
    """The track at `_RATE` from `step` on."""
    held: tuple[float, av.VideoFrame] | None = None
    for time, frame in video_frames(track, step / _RATE):
        while step / _RATE < time:
            is_fresh = held and step / _RATE - held[0] < _STALE_SECONDS
            yield upright_pixels(held[1]) if held and is_fresh else None
            step += 1
        held = time, frame
