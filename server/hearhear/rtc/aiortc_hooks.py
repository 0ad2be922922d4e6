"""Takes packets from inside aiortc. Nothing else uses its private parts.

Its public tracks hold audio back for 80 ms, stall on loss, cross two threads for each packet,
queue without bound, and decode video that nobody wants.
"""

import inspect
import socket
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from aioice.ice import Connection, StunProtocol
from aiortc import RTCDtlsTransport, RTCIceTransport, RTCRtpCodecParameters, RTCRtpReceiver
from aiortc.jitterbuffer import JitterFrame
from aiortc.rtcrtpreceiver import StreamStatistics
from aiortc.rtp import RtpPacket

from hearhear.errors import UserError

_LARGEST_DATAGRAM = 2048
_STREAMS = "_RTCRtpReceiver__remote_streams"

# The methods that we replace or call, and their parameters.
_METHODS = {
    (RTCRtpReceiver, "_handle_rtp_packet"): "packet arrival_time_ms",
    (RTCRtpReceiver, "_handle_encoded_frames"): "codec media_ssrc encoded_frames pli_flag",
    (RTCRtpReceiver, "_send_rtcp_pli"): "media_ssrc",
    (Connection, "data_received"): "data component",
}
# The names that each class's own code must still use, for the hooks here and in ice.py to work.
_USES = {
    RTCDtlsTransport: ["_handle_rtp_packet", "_rtp_router", "route_rtp"],
    RTCRtpReceiver: ["_handle_encoded_frames", _STREAMS],
    RTCIceTransport: ["_connection"],
    StunProtocol: ["data_received"],
    Connection: ["_queue", "_nominated", "get_host_addresses", "create_datagram_endpoint"],
}


def check_hooks() -> str:
    """Assigning over a renamed method raises nothing: rooms would connect, and hear nobody."""
    changed = [
        f"{owner.__name__}.{name}"
        for (owner, name), parameters in _METHODS.items()
        if _parameters(owner, name) != ["self", *parameters.split()]
    ]
    changed += [
        f"{owner.__name__}'s use of {name}"
        for owner, names in _USES.items()
        for name in names
        if not _uses(owner, name)
    ]
    installed = f"aiortc {version('aiortc')} and aioice {version('aioice')}"
    if changed:
        raise UserError(
            f"hearhear cannot receive media with {installed}, which have changed "
            f"{', '.join(changed)}. Install hearhear again, to get the versions that it pins."
        )
    return f"{installed} have every part that hearhear hooks."


def _parameters(owner: type, name: str) -> list[str]:
    method = getattr(owner, name, None)
    return list(inspect.signature(method).parameters) if method else []


def _uses(owner: type, name: str) -> bool:
    methods = inspect.getmembers(owner, inspect.isfunction)
    return any(name in method.__code__.co_names for _, method in methods)


def tap_datagrams(transport: RTCDtlsTransport, admits: Callable[[bytes], bool]) -> None:
    """Filters the peer's datagrams through `admits`, before aioice queues them without bound."""
    connection: Any = transport.transport._connection
    queue = connection.data_received

    def receive(data: bytes, component: int) -> None:
        if admits(data):
            queue(data, component)

    connection.data_received = receive


def has_unread(transport: RTCDtlsTransport) -> bool:
    """Whether a datagram waits in aioice's queue, or in the system's."""
    connection: Any = transport.transport._connection
    if not connection._queue.empty():
        return True
    for pair in connection._nominated.values():
        with suppress(OSError), pair.protocol.transport.get_extra_info("socket").dup() as udp:
            return bool(udp.recv(_LARGEST_DATAGRAM, socket.MSG_PEEK))
    return False


def tap_packets(
    receiver: RTCRtpReceiver, clock_rate: int, take: Callable[[RtpPacket], None]
) -> None:
    """Gives each packet as soon as it is decrypted.

    aiortc still reports to the sender, who adds error correction only when it is told of loss.
    """
    streams: dict[int, StreamStatistics] = getattr(receiver, _STREAMS)

    async def handle(packet: RtpPacket, arrival_time_ms: int) -> None:
        if packet.ssrc not in streams:
            streams[packet.ssrc] = StreamStatistics(clock_rate)
        streams[packet.ssrc].add(packet)
        take(packet)

    receiver._handle_rtp_packet = handle  # type: ignore[method-assign]


def admit_payload_type(receiver: RTCRtpReceiver, payload_type: int) -> None:
    """aiortc drops the packets of a format that it did not negotiate itself."""
    router: Any = receiver.transport._rtp_router
    route = router.route_rtp
    router.route_rtp = lambda packet: (
        receiver if packet.payload_type == payload_type else route(packet)
    )


def tap_frames(
    receiver: RTCRtpReceiver, take: Callable[[RTCRtpCodecParameters, list[JitterFrame], bool], bool]
) -> None:
    """Gives whole encoded frames, and whether any were lost. `take` says if it needs a keyframe.

    aiortc still asks for lost packets again, and tells the sender what the network can carry.
    """

    async def handle(
        codec: RTCRtpCodecParameters,
        media_ssrc: int,
        encoded_frames: list[JitterFrame],
        pli_flag: bool,
    ) -> None:
        if (encoded_frames or pli_flag) and take(codec, encoded_frames, pli_flag):
            await receiver._send_rtcp_pli(media_ssrc)

    receiver._handle_encoded_frames = handle  # type: ignore[method-assign]
