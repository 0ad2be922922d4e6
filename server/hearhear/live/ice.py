"""Keeps WebRTC on the addresses that the user chose, and away from public STUN servers."""

import ipaddress
import socket
from urllib.parse import urlsplit

import aioice.ice
from aiortc import RTCConfiguration, RTCPeerConnection

from hearhear.errors import UserError

_interface_addresses = aioice.ice.get_host_addresses


def resolve(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    # Sorted by family, to prefer IPv4: browsers do not all try an IPv6 loopback.
    return ipaddress.ip_address(min(socket.getaddrinfo(host, None))[4][0])


def bind_media_to(host: str) -> None:
    """Applies to the whole process: aioice has no setting for it, and skips loopback."""
    address = resolve(host)

    def addresses(use_ipv4: bool, use_ipv6: bool) -> list[str]:
        if address.is_unspecified:
            return [*_interface_addresses(use_ipv4, use_ipv6), "127.0.0.1"]
        return [str(address)]

    aioice.ice.get_host_addresses = addresses


def bind_media_towards(url: str) -> None:
    """For a client: stay on loopback if the server does."""
    try:
        host = urlsplit(url).hostname or ""
        bind_media_to(host if resolve(host).is_loopback else "0.0.0.0")
    except (OSError, ValueError) as error:
        raise UserError(
            f"Cannot find the server {url}. Give a whole address, such as http://127.0.0.1:8470."
        ) from error


def peer_connection() -> RTCPeerConnection:
    return RTCPeerConnection(RTCConfiguration(iceServers=[]))


def without_candidates(sdp: str) -> str:
    """The server learns a peer's address from its checks instead.

    So an offer cannot make it send packets to a stranger, or look up `.local` names.
    """
    lines = sdp.splitlines(keepends=True)
    return "".join(
        line for line in lines if not line.startswith(("a=candidate:", "a=end-of-candidates"))
    )
