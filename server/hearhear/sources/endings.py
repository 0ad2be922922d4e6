"""Tells a truncated file from a whole one. FFmpeg reads both without a warning."""

from mmap import mmap

import av

from hearhear.sources.packets import BARE_FORMATS, SoundReader

_SLACK_SECONDS = 1  # encoders pad
# These state no length, so FFmpeg guesses one from their size or their last timestamp.
_UNSTATED = {*BARE_FORMATS, "mpeg", "mpegts"}
_MP3_LENGTH_TAGS = b"Xing", b"Info", b"VBRI"
_OGG_PAGE_BYTES = 65_307
_OGG_HEADER_BYTES = 27
_OGG_LAST_PAGE = 0x04
_TRANSPORT_PACKET_BYTES = 188, 192, 204
_UNKNOWN_RIFF_SIZE = 0x7FFF_0000  # recorders that cannot seek back write this or more
_MATROSKA_CLUSTER = b"\x1f\x43\xb6\x75"
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_CLUSTER_OPENERS = b"\xe7", b"\xbf"  # its timestamp, or a checksum


def ends_early(reader: SoundReader, seconds_read: float) -> bool:
    """Call it once the reader is spent. `seconds_read` is from the file's start."""
    content = reader.content
    if reader.format == "wav":
        start, size = _wav_sound(content)
        return len(content) - start < size < _UNKNOWN_RIFF_SIZE
    if reader.format == "ogg":
        return not _has_last_page(content)
    if reader.format == "matroska":
        return not _has_whole_elements(content)
    if reader.format == "mpegts" and all(len(content) % size for size in _TRANSPORT_PACKET_BYTES):
        return True
    if reader.ends_badly or (reader.format == "mov" and not _has_whole_boxes(content)):
        return True
    return max(seconds_read, reader.reached) < (stated_seconds(reader) or 0) - _SLACK_SECONDS


def stated_seconds(reader: SoundReader) -> float | None:
    """The length that the recorder wrote, where it is more than a guess."""
    if reader.format in _UNSTATED and not _mp3_header(reader):
        return None
    stream = reader.stream
    if reader.format == "avi" and stream.frames and stream.time_base:
        return float(stream.frames * stream.time_base)
    return (reader.container.duration or 0) / av.time_base or None


def is_all_there(reader: SoundReader) -> bool:
    """Whether a run of frames ends with a whole one, or is as large as its header says."""
    header = _mp3_header(reader)
    stated_bytes = int.from_bytes(header[10:14] if header.startswith(b"VBRI") else header[12:16])
    is_whole = reader.last_size in reader.sizes or 0 < stated_bytes <= len(reader.content)
    return is_whole and not reader.ends_badly


def _mp3_header(reader: SoundReader) -> bytes:
    """The frame that gives the file's length, from its tag on."""
    first = (reader.first_byte or 0) if reader.format == "mp3" else 0
    before = reader.content[max(first - BARE_FORMATS["mp3"], 0) : first]
    return next((before[before.rfind(tag) :] for tag in _MP3_LENGTH_TAGS if tag in before), b"")


def has_unlisted_sound(content: mmap) -> bool:
    """Whether a WAV goes on past its stated size, as when its recorder died or passed 4 GB."""
    start, size = _wav_sound(content)
    after = content[start + size : start + size + 9].removeprefix(b"\0" * (size % 2))
    is_chunk = after[:3] in (b"ID3", b"TAG") or (
        after[:4].replace(b" ", b"").replace(b"_", b"").isalnum()
        and int.from_bytes(after[4:8], "little") <= len(content) - start - size
    )
    return bool(start) and len(after) >= 8 and not is_chunk


def _wav_sound(content: mmap) -> tuple[int, int]:
    """Where its samples start, and their stated size."""
    at = 12
    while content[:4] in (b"RIFF", b"RF64") and at + 8 <= len(content):
        size = int.from_bytes(content[at + 4 : at + 8], "little")
        if content[at : at + 4] == b"data":
            is_large = content[:4] == b"RF64"
            return at + 8, int.from_bytes(content[28:36], "little") if is_large else size
        at += 8 + size + size % 2
    return 0, 0


def _has_last_page(content: mmap) -> bool:
    tail = content[-_OGG_PAGE_BYTES:]
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < _OGG_HEADER_BYTES or not page[5] & _OGG_LAST_PAGE:
        return False
    body = _OGG_HEADER_BYTES + page[_OGG_HEADER_BYTES - 1]
    return len(page) >= body + sum(page[_OGG_HEADER_BYTES:body])


def _has_whole_boxes(content: mmap) -> bool:
    """An MP4 in fragments has no index, so FFmpeg stops at the first box that is missing."""
    at, is_fragmented = 0, False
    while at + 8 <= len(content):
        size, kind = int.from_bytes(content[at : at + 4]), content[at + 4 : at + 8]
        is_fragmented |= kind == b"moof"
        size = int.from_bytes(content[at + 8 : at + 16]) if size == 1 else size
        if size < 8:
            return kind == b"mdat" or not is_fragmented  # the last box need not give its size
        at += size
    return at == len(content) or not is_fragmented


def _has_whole_elements(content: mmap) -> bool:
    """A browser states no length at all, so the last cluster is followed to the file's end."""
    start, size = _element(content, content.find(_MATROSKA_SEGMENT, 0))
    end = len(content) if size is None else start + size
    at = content.rfind(_MATROSKA_CLUSTER, 0, end)
    while at > 0 and content[(inside := _element(content, at)[0]) : inside + 1] not in (
        _CLUSTER_OPENERS
    ):
        at = content.rfind(_MATROSKA_CLUSTER, 0, at)
    while 0 < at < min(end, len(content)):
        start, size = _element(content, at)
        at = start + (size or 0)
    return at == end <= len(content)


def _element(content: mmap, at: int) -> tuple[int, int | None]:
    """Where an EBML element's data starts, and its size. Past the file's end if there is none."""
    head = content[at : at + 12].ljust(12, b"\0")
    name = 9 - head[0].bit_length()
    width = 9 - head[name].bit_length()
    if name > 4 or width > 8:
        return len(content) + 1, 0
    unknown = 2 ** (7 * width) - 1
    size = int.from_bytes(head[name : name + width]) & unknown
    return at + name + width, None if size == unknown else size
