"""Keeps WebRTC on the addresses and ports that the user chose, and away from public STUN servers.

aioice has no setting for any of this: it takes a random port on every address but loopback.
"""

import asyncio
import errno
import ipaddress
import logging
import random
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from typing import Any, Self
from urllib.parse import urlsplit

import aioice.ice
from aioice import Candidate
from aiortc import RTCConfiguration, RTCPeerConnection, RTCSessionDescription

from hearhear.errors import UserError
from hearhear.rtc.udp import open_endpoint

log = logging.getLogger(__name__)

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

_Socket = tuple[str, int | None]
"""An address, and the only port on that address which may send to it, or None for anyone."""

_CANDIDATE = "a=candidate:"
_MOST_OFFERED = 8
_interface_addresses = aioice.ice.get_host_addresses


class _Binding:
    def __init__(self, sockets: list[_Socket], ports: range | None) -> None:
        self.addresses = [address for address, _ in sockets]
        self.ports = ports
        # aioice opens one socket for each address, in order.
        self.senders = cycle(sender for _, sender in sockets)


_binding: ContextVar[_Binding] = ContextVar("binding")


@dataclass(frozen=True, slots=True)
class MediaNetwork:
    host: str = "127.0.0.1"
    ports: range | None = None
    public_address: str | None = None

    @classmethod
    def on(cls, host: str, ports: range | None, public_address: str | None) -> Self:
        """For a server. A wrong address is refused now, and not when someone joins."""
        try:
            address = resolve(host)
            family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
            with socket.socket(family, socket.SOCK_DGRAM) as trial:
                trial.bind((str(address), 0))
        except OSError as error:
            raise UserError(
                f"Cannot receive media on {host}: {error.strerror}. Check --media-host."
            ) from error
        return cls(str(address), ports, public_address)

    @classmethod
    def towards(cls, url: str) -> Self:
        """For a client: stay on loopback if the server does."""
        try:
            address = resolve(urlsplit(url).hostname or "")
        except (OSError, ValueError) as error:
            raise UserError(
                f"Cannot find the server {url}. "
                "Give a whole address, such as http://127.0.0.1:8470."
            ) from error
        return cls(str(address) if address.is_loopback else "0.0.0.0")

    async def describe(
        self, peer: RTCPeerConnection, description: RTCSessionDescription, offer: str = ""
    ) -> str:
        """Open the peer's ports, and give the SDP that names them."""
        aioice.ice.get_host_addresses = _bound_addresses
        loop = asyncio.get_running_loop()
        loop.create_datagram_endpoint = partial(_open_port, loop)  # type: ignore[method-assign]
        earlier = _binding.set(_Binding(self._sockets(offer), self.ports))
        try:
            await peer.setLocalDescription(description)
        finally:
            _binding.reset(earlier)
        sdp = peer.localDescription.sdp
        if _CANDIDATE not in sdp:
            log.error("No UDP port is free on %s. Widen --media-ports.", self.host)
            raise UserError("The server has no free port for your sound. Tell whoever runs it.")
        return "".join(map(self._with_public_twin, sdp.splitlines(keepends=True)))

    def _sockets(self, offer: str) -> list[_Socket]:
        address, own = ipaddress.ip_address(self.host), _interface_addresses(True, True)
        if address.is_unspecified:
            return [(each, None) for each in (*own, "127.0.0.1")]
        if not address.is_loopback:
            return [(self.host, None)]
        # Firefox never sends to loopback. So meet a browser on this computer at an address of its
        # own, with a socket that is connected to it and so listens to nobody else.
        offered = dict.fromkeys(
            (each.host, each.port)
            for each in _candidates(offer)
            if each.transport.lower() == "udp" and each.component == 1 and 0 < each.port < 65536
        )
        return [(self.host, None)] + [
            (each, port)
            for host, port in list(offered)[:_MOST_OFFERED]
            for each in own
            if host == each or (host.endswith(".local") and "." in each)  # mDNS hides the address
        ]

    def _with_public_twin(self, line: str) -> str:
        for candidate in _candidates(line):
            address = ipaddress.ip_address(candidate.host)
            if self.public_address and address.version == 4 and not address.is_loopback:
                candidate.host = self.public_address
                candidate.foundation = f"p{candidate.foundation[1:]}"
                return f"{line}{_CANDIDATE}{candidate.to_sdp()}\r\n"
        return line


def resolve(host: str) -> Address:
    # Sorted by family, to prefer IPv4: browsers do not all try an IPv6 loopback.
    return ipaddress.ip_address(min(socket.getaddrinfo(host, None))[4][0])


def peer_connection() -> RTCPeerConnection:
    return RTCPeerConnection(RTCConfiguration(iceServers=[]))


def without_candidates(sdp: str) -> str:
    """The server learns a peer's address from its checks instead.

    So an offer cannot make it send packets to a stranger, or look up `.local` names.
    """
    lines = sdp.splitlines(keepends=True)
    return "".join(
        line for line in lines if not line.startswith((_CANDIDATE, "a=end-of-candidates"))
    )


def _candidates(sdp: str) -> Iterator[Candidate]:
    for line in sdp.splitlines():
        if line.startswith(_CANDIDATE):
            with suppress(ValueError):
                yield Candidate.from_sdp(line.removeprefix(_CANDIDATE))


def _bound_addresses(use_ipv4: bool, use_ipv6: bool) -> list[str]:
    return _binding.get().addresses


async def _open_port(
    loop: asyncio.AbstractEventLoop, protocol: Callable[[], Any], *arguments: Any, **options: Any
) -> Any:
    if not (binding := _binding.get(None)):  # it is someone else's socket
        return await type(loop).create_datagram_endpoint(loop, protocol, *arguments, **options)
    address = options["local_addr"][0]
    only = next(binding.senders)
    for port in random.sample(binding.ports, len(binding.ports)) if binding.ports else [0]:
        try:
            return await open_endpoint(loop, protocol, (address, port), only)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
    raise OSError(errno.EADDRINUSE, "every port in the range is taken")
