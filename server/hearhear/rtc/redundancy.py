"""Redundant audio (RFC 2198): each packet also carries the one before, whole.

Opus's own error correction is a coarse copy, from which words are misheard. It is what is left for
senders that do not offer this, such as Firefox.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HEADER_BYTES = 4
_HAS_MORE = 0x80


class Offered(NamedTuple):
    payload_type: int
    lines: str

    def prefer(self, answer: str) -> str:
        """Puts RED first in the SDP answer, so that browsers send it. aiortc does not know it."""
        listed = re.sub(r"m=audio \S+ \S+", rf"\g<0> {self.payload_type}", answer)
        return re.sub(r"a=rtpmap:\d+ opus/", lambda opus: self.lines + opus[0], listed)


def find_in(offer: str) -> Offered | None:
    if not (red := re.search(r"a=rtpmap:(\d{1,3}) red/48000/2\r\na=fmtp:\1 [\d/]+\r\n", offer)):
        return None
    return Offered(int(red[1]), red[0])


class Unpacker:
    def __init__(self) -> None:
        self._sequence: int | None = None

    def unpack(self, sequence: int, timestamp: int, red: bytes) -> Iterator[tuple[int, int, bytes]]:
        """The Opus packets in it that are new, oldest first. A malformed one holds none."""
        copies, at = [], 0
        while at < len(red) and red[at] & _HAS_MORE:
            header = int.from_bytes(red[at : (at := at + _HEADER_BYTES)])
            copies.append(divmod(header & 0xFFFFFF, 1024))  # its age in ticks, and its length
        at += 1
        if at + sum(length for _, length in copies) > len(red):
            return
        missed = 0 if self._sequence is None else (sequence - self._sequence - 1) % 2**16
        is_late = missed >= 2**15
        self._sequence = self._sequence if is_late else sequence
        for back, (age, length) in enumerate(copies, start=-len(copies)):
            if -back <= missed and not is_late:
                yield (sequence + back) % 2**16, (timestamp - age) % 2**32, red[at : at + length]
            at += length
        yield sequence, timestamp, red[at:]
