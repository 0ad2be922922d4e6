"""The options that let other devices reach a server, and their checks."""

import ipaddress
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from typer import BadParameter, Option

from hearhear.errors import UserError

_CLUSTER_PORT = 8471
_SHORTEST_TOKEN = 20  # whoever guesses it can run code


@dataclass(frozen=True, slots=True)
class Endpoint:
    host: str
    port: int

    @property
    def is_local(self) -> bool:
        return self.host == "127.0.0.1"

    def check_token(self, token: str) -> None:
        """A cluster that no other machine can reach makes do with a random one."""
        if len(token) < _SHORTEST_TOKEN and (token or not self.is_local):
            raise UserError(
                f"Set HEARHEAR_CLUSTER_TOKEN to a secret of at least {_SHORTEST_TOKEN} characters, "
                "the same on every machine. `openssl rand -hex 24` makes one."
            )

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def endpoint(text: str) -> Endpoint:
    match = re.fullmatch(r"([\d.]+)(?::(\d{1,5}))?", "127.0.0.1" if text == "local" else text)
    if not match or int(match[2] or 0) > 65535:
        raise BadParameter(
            f"{text} is not `local`, or an address such as 10.0.0.5:{_CLUSTER_PORT}."
        )
    return Endpoint(_ipv4(match[1]), int(match[2] or _CLUSTER_PORT))


def addresses(
    host: str | None, media_host: str | None, public_url: str | None, *, lan: bool
) -> tuple[str, str]:
    """Where the pages and the media are received. Media does not go through a proxy."""
    host = host or ("0.0.0.0" if lan else "127.0.0.1")
    return host, media_host or ("0.0.0.0" if public_url else host)


def _ports(text: str) -> range:
    match = re.fullmatch(r"(\d{1,5})-(\d{1,5})", text)
    if not (match and 0 < int(match[1]) <= int(match[2]) <= 65535):
        raise BadParameter(f"{text} is not a range of ports. Give one such as 50000-50199.")
    return range(int(match[1]), int(match[2]) + 1)


def _ipv4(text: str) -> str:
    try:
        return str(ipaddress.IPv4Address(text))
    except ValueError:
        raise BadParameter(f"{text} is not an IPv4 address.") from None


def _url(text: str) -> str:
    if not re.fullmatch(r"https?://[^/?#\s]+[^?#\s]*", text) or not urlsplit(text).hostname:
        raise BadParameter(f"{text} is not a URL such as https://meet.example.org.")
    return text.rstrip("/")


def _ice_url(scheme: str) -> Any:
    def check(text: str) -> str:
        if not re.fullmatch(rf"{scheme}s?:[^/?\s]+(\?transport=(udp|tcp))?", text):
            raise BadParameter(f"{text} is not a URL such as {scheme}:example.org:3478.")
        return text

    return check


def _option(help: str, **more: Any) -> Any:
    return Option(help=help, rich_help_panel="Other devices", **more)


Host = Annotated[str | None, Option(help="The address to listen on.", show_default="127.0.0.1")]
Lan = Annotated[
    bool, Option("--lan", help="Serve this network, over HTTPS.", rich_help_panel="Other devices")
]
Cert = Annotated[Path | None, _option("Your own certificate chain, as PEM.", metavar="FILE")]
Key = Annotated[Path | None, _option("Its private key, if in another file.", metavar="FILE")]
PublicUrl = Annotated[
    str | None,
    _option("Where people reach the pages, such as your proxy.", parser=_url, metavar="URL"),
]
MediaHost = Annotated[
    str | None,
    _option("The address for media.", show_default="--host; all of them with --public-url"),
]
MediaPorts = Annotated[
    range | None,
    _option("The UDP ports for media: one a person.", parser=_ports, metavar="FIRST-LAST"),
]
PublicAddress = Annotated[
    str | None,
    _option("The address from which a NAT forwards the media ports.", parser=_ipv4, metavar="IP"),
]
Stun = Annotated[
    list[str] | None,
    _option("A STUN server for browsers.", parser=_ice_url("stun"), metavar="URL"),
]
Turn = Annotated[
    list[str] | None,
    _option("A TURN server for browsers.", parser=_ice_url("turn"), metavar="URL"),
]
TurnSecret = Annotated[
    str, _option("The secret that it shares with this server.", envvar="HEARHEAR_TURN_SECRET")
]
Cluster = Annotated[
    Endpoint | None,
    Option(
        help="Run rooms in Ray actors: `local`, or this machine's private address for workers.",
        parser=endpoint,
        metavar="local|IP[:PORT]",
        rich_help_panel="Many rooms",
    ),
]
ClusterToken = Annotated[
    str,
    Option(
        help="The secret that the server and its workers share.",
        envvar="HEARHEAR_CLUSTER_TOKEN",
        rich_help_panel="Many rooms",
    ),
]
Cores = Annotated[
    int | None,
    Option(
        min=0,
        help="How many of this machine's cores the cluster takes.",
        show_default="all",
        rich_help_panel="Many rooms",
    ),
]
