"""Tells a file that was cut off from one that is whole. FFmpeg reads both without a word."""

import os
from pathlib import Path

import av

_SLACK_SECONDS = 1  # encoders pad, and an MP3's length is often an estimate
_OGG_PAGE_BYTES = 65_307
_OGG_HEADER_BYTES = 27
_OGG_LAST_PAGE = 0x04
_UNKNOWN_RIFF_SIZE = 0x7FFF_0000  # recorders that cannot seek back write this or more


def ends_early(path: Path, stream: av.AudioStream, seconds_read: float) -> bool:
    container = stream.container
    # For these two, FFmpeg takes the length from what is there rather than what should be.
    if container.format.name == "wav":
        with path.open("rb") as file:
            size = int.from_bytes(file.read(8)[4:], "little")
        return path.stat().st_size < size < _UNKNOWN_RIFF_SIZE
    if container.format.name == "ogg":
        return not _has_last_page(path)
    promised = _promised_seconds(stream)
    return seconds_read < promised - max(_SLACK_SECONDS, promised / 50)


def _promised_seconds(stream: av.AudioStream) -> float:
    container = stream.container
    if container.format.name == "aac":  # it states no length, so FFmpeg guesses from the size
        return 0
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    # Matroska gives only the longest track's length, and one person may simply have left early.
    assert isinstance(container, av.container.InputContainer)
    is_alone = len(container.streams.audio) == 1
    return ((container.duration or 0) - (container.start_time or 0)) / av.time_base * is_alone


def _has_last_page(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(-min(_OGG_PAGE_BYTES, path.stat().st_size), os.SEEK_END)
        tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < _OGG_HEADER_BYTES or not page[5] & _OGG_LAST_PAGE:
        return False
    body = _OGG_HEADER_BYTES + page[_OGG_HEADER_BYTES - 1]
    return len(page) >= body + sum(page[_OGG_HEADER_BYTES:body])
