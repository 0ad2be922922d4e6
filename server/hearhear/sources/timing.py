"""Puts each frame of a file's sound at its true time, and says which stretches are missing."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice, tee
from typing import Literal

import av

from hearhear.sources.endings import ends_early, is_all_there, stated_seconds
from hearhear.sources.packets import BARE_FORMATS, Decoded, SoundReader
from hearhear.sources.pcm import PcmDamage

_ROUNDING_SECONDS = 0.05  # containers round their timestamps, so less is not a gap
_LOOK_AHEAD_FRAMES = 2000  # over 30 s, which is the most that one Matroska timestamp governs
_RESTART_SECONDS = 1  # a clock that goes back by more has started again, as in joined files
_FRAMES_PER_DROP = 100  # no sound card runs 1% fast
_FRAMES_PER_PAGE = 100
_MOST_HEADER_BYTES = 4096


@dataclass(frozen=True, slots=True)
class Loss:
    """A stretch that cannot be read. With no `end`, it is the rest of the file.

    `is_estimated` where the file does not tell its length, so that later times may be off.
    """

    start: float
    end: float | None = None
    is_estimated: bool = False


Opener = Callable[[], AbstractContextManager[SoundReader]]
Piece = av.AudioFrame | float | Loss
"""A frame, seconds of silence, or news of a loss."""


def timed_sound(open_sound: Opener) -> Iterator[Piece]:
    with open_sound() as reader:
        is_counted = reader.format in (*BARE_FORMATS, "avi")
        pieces = _by_bytes(reader, open_sound) if is_counted else _by_timestamps(reader)
        position, damage = 0.0, PcmDamage()
        is_pcm = reader.stream.codec_context.name.startswith("pcm_")
        for gap, loss, each in pieces:
            if gap > 0:
                yield gap
                if loss:
                    yield Loss(position, position + gap, loss == "estimated")
            position += gap
            if is_pcm and damage.is_noise(each, position):
                yield from (each.seconds, Loss(position, position + each.seconds))
            else:
                yield each.frame
            position += each.seconds
        yield from (Loss(*stretch) for stretch in damage.zeroed(reader.first_byte or 0))
        if not position or ends_early(reader, position):
            # Someone in a file of several tracks may have left long before the cut.
            is_shared = len(reader.container.streams.audio) > 1 and not reader.ends_badly
            reached = reader.reached - origin(reader.container) if is_shared and position else 0
            yield Loss(max(position, reached))


def origin(container: av.container.InputContainer) -> float:
    return (container.start_time or 0) / av.time_base


_Placed = tuple[float, Literal["exact", "estimated"] | None, Decoded]
"""The seconds of silence before a frame, and how well they are known if they were lost."""


def _by_bytes(reader: SoundReader, open_sound: Opener) -> Iterator[_Placed]:
    measure = cache(partial(_seconds_per_lost_byte, open_sound))
    for each in reader:
        rate, is_exact = measure() if each.skipped else (0, True)
        yield each.skipped * rate, "exact" if is_exact else "estimated", each


def _seconds_per_lost_byte(open_sound: Opener) -> tuple[float, bool]:
    """From the stated length if the file is all there, and else from its mean bit rate."""
    seconds, size, skipped, places = 0.0, 0, 0, set()
    with open_sound() as reader:
        for each in reader:
            places |= {round(seconds)} if each.skipped else set()
            seconds, size, skipped = (
                seconds + each.seconds,
                size + each.size,
                skipped + each.skipped,
            )
        stated = stated_seconds(reader) if is_all_there(reader) else None
    is_steady = len(reader.sizes) <= 2  # one size, and that with a byte of padding
    if stated and stated > seconds - 1:
        return max(stated - seconds, 0) / skipped, is_steady or max(places) - min(places) <= 1
    return seconds / max(size, 1), is_steady


def _by_timestamps(reader: SoundReader) -> Iterator[_Placed]:
    """Believes a jump only if the timestamps after it do not come back."""
    frames = _with_leads(reader)
    followed, credit, damaged = 0.0, 0, 0
    while step := next(frames, None):
        lead, each = step
        credit += 1
        # A timestamp may be a page's, so that the jump comes some frames after the damage.
        damaged = _FRAMES_PER_PAGE if each.skipped else damaged - 1
        jump = 0.0 if lead is None else lead - followed
        may_drop = credit >= _FRAMES_PER_DROP
        if jump > _ROUNDING_SECONDS or jump < -(
            _ROUNDING_SECONDS if may_drop else _RESTART_SECONDS
        ):
            frames, ahead = tee(frames)
            soon = islice(ahead, _LOOK_AHEAD_FRAMES)
            jump = _least(jump, (at - followed for at, _ in soon if at is not None))
            del ahead, soon  # or they would hold every frame from here on
        if jump > _ROUNDING_SECONDS:
            followed += jump
            yield jump, "exact" if damaged > 0 or reader.format == "flac" else None, each
        elif -_RESTART_SECONDS <= jump < -max(_ROUNDING_SECONDS, each.seconds) and may_drop:
            followed, credit = followed - each.seconds, 0
        else:
            followed += jump if jump < -_RESTART_SECONDS else 0
            yield 0, None, each


def _with_leads(reader: SoundReader) -> Iterator[tuple[float | None, Decoded]]:
    """Each frame with how far its timestamp is ahead of the sound before it."""
    counted = origin(reader.container)
    for number, each in enumerate(reader):
        if number == 0 and _begins_damaged(reader):
            counted, each = 0.0, replace(each, skipped=reader.first_byte or 0)
        time = each.frame.time
        yield None if time is None else time - counted, each
        counted += each.seconds


def _begins_damaged(reader: SoundReader) -> bool:
    """Whether the start is lost: the first timestamp is late, and many bytes were skipped."""
    start, first = origin(reader.container), reader.first_byte or 0
    if reader.format not in ("matroska", "ogg", "flac") or start <= _RESTART_SECONDS / 2:
        return False
    seconds = (reader.container.duration or 0) / av.time_base
    return first > _MOST_HEADER_BYTES and first * seconds > start * len(reader.content) / 3


def _least(jump: float, later: Iterable[float]) -> float:
    for each in later:
        if abs(jump := min(jump, each, key=abs)) <= _ROUNDING_SECONDS:
            break
    return jump
