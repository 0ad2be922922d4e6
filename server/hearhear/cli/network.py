"""The options that let other devices reach a server, and their checks."""

import ipaddress
import re
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from typer import BadParameter, Option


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
