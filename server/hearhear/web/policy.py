"""The operator's settings, which hold for all of the server's rooms."""

import base64
import hmac
import ipaddress
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlencode, urlsplit

from hearhear.rtc.ice import MediaNetwork
from hearhear.web.messages import IceServer, Limits, Link, Reach, RoomSettings, Terms

_TURN_SECONDS = 24 * 3600  # as long as a meeting can last
_LOCAL_SUFFIXES = ".local", ".lan", ".internal", ".home.arpa"


@dataclass(frozen=True)
class Policy:
    """`url` is where people reach the pages. `most_rooms` are listened to at once."""

    url: str
    limits: Limits = field(default_factory=Limits)
    network: MediaNetwork = field(default_factory=MediaNetwork)
    stun: Sequence[str] = ()
    turn: Sequence[str] = ()
    turn_secret: str = field(default="", repr=False)
    most_rooms: int | None = None

    @property
    def reach(self) -> Reach:
        host = urlsplit(self.url).hostname or ""
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            if host.rsplit(".")[-1] == "localhost":
                return "computer"
            return "network" if "." not in host or host.endswith(_LOCAL_SUFFIXES) else "anyone"
        if address.is_loopback:
            return "computer"
        return "anyone" if address.is_global else "network"

    def terms(self, wanted: RoomSettings | Terms) -> Terms:
        limits = self.limits
        days = min(d for d in (wanted.retention_days, limits.retention_days) if d is not None)
        return Terms(
            kind=wanted.kind,
            words_only=wanted.words_only or limits.words_only,
            recording=wanted.recording and limits.recording and days > 0,
            retention_days=days,
            carry_over=wanted.carry_over and days > 0,
        )

    def link(self, page: str, token: str, **more: str) -> Link:
        """Browsers do not send a fragment, so it reaches no log."""
        return Link(token=token, url=f"{self.url}/{page}#{urlencode(more | {'token': token})}")

    def ice_servers(self, user: str) -> list[IceServer]:
        servers = [IceServer(urls=list(self.stun))] if self.stun else []
        if self.turn:
            # The short-lived credentials of coturn's `use-auth-secret`.
            username = f"{int(time.time()) + _TURN_SECONDS}:{user}"
            digest = hmac.digest(self.turn_secret.encode(), username.encode(), "sha1")
            credential = base64.b64encode(digest).decode()
            servers.append(
                IceServer(urls=list(self.turn), username=username, credential=credential)
            )
        return servers
