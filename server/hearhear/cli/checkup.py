"""The checks of `hearhear doctor`. Each says what it found, or raises with what to do."""

import ipaddress
import os
import shutil
import socket
import stat
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from cryptography import x509

from hearhear.cli.network import Endpoint
from hearhear.errors import UserError
from hearhear.events import MOST_PEOPLE
from hearhear.models.device import DeviceChoice, choose_device
from hearhear.models.face import find_faces
from hearhear.models.voices import NOT_INSTALLED
from hearhear.pipeline import Models
from hearhear.rtc.ice import MediaNetwork, resolve
from hearhear.web.certificate import Certificate
from hearhear.web.server import listen

_LEAST_FREE_BYTES = 10**9  # about an hour of four people's sound and cameras
_RENEWAL = timedelta(days=7)


def models(bundle: Path | None, language: str, recogniser: str | None, on: DeviceChoice) -> str:
    loaded = Models.load(bundle, language, recogniser, on)
    loaded.warm_up()
    finding = f"The bundle and the recogniser for {language} load and run."
    return finding if loaded.voices else f"{finding} {NOT_INSTALLED}"


def cameras() -> str:
    find_faces(np.zeros((64, 64, 3), np.uint8))
    return "The face model loads and runs."


def device(choice: DeviceChoice) -> str:
    return str(choose_device(choice))


def port(host: str, number: int) -> str:
    with closing(listen(host, number)) as listener:
        return f"TCP {listener.getsockname()[1]} on {host} is free."


def media_ports(host: str, ports: range | None) -> str:
    address = ipaddress.ip_address(MediaNetwork.on(host, ports, None).host)
    if ports is None:
        return f"Any free UDP port on {host} will do."
    family, free = socket.AF_INET6 if address.version == 6 else socket.AF_INET, 0
    for number in ports:
        with socket.socket(family, socket.SOCK_DGRAM) as trial, suppress(OSError):
            trial.bind((str(address), number))
            free += 1
    finding = f"{free} of UDP {ports[0]}-{ports[-1]} on {host} are free"
    if free < MOST_PEOPLE:
        raise UserError(f"{finding}, and a full room needs {MOST_PEOPLE}. Widen --media-ports.")
    return f"{finding}. Each person takes one."


def certificate(
    host: str, chain: Path | None, key: Path | None, public_url: str | None, *, lan: bool
) -> str:
    if chain:
        return _own_certificate(Certificate(chain, key), urlsplit(public_url or "").hostname)
    if lan:
        return "The server makes and renews its own. Browsers warn about it once."
    if public_url and public_url.startswith("https:"):
        return "None here: your proxy holds it."
    try:
        is_local = resolve(urlsplit(public_url or "").hostname or host).is_loopback
    except OSError:
        is_local = False
    if not is_local:
        raise UserError("Other devices give no microphone over plain HTTP. Add --lan, or --cert.")
    return "None is needed on this computer alone."


def disk(data: Path) -> str:
    nearest = next(each for each in (data, *data.absolute().parents) if os.path.exists(each))  # noqa: PTH110
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise UserError(f"Cannot write in {nearest}. Choose another folder with --data.")
    free = shutil.disk_usage(nearest).free
    if free < _LEAST_FREE_BYTES:
        raise UserError(f"{data} has only {free // 10**6} MB free. Make room for at least 1 GB.")
    for file in data.rglob("*") if os.name == "posix" else ():
        with suppress(FileNotFoundError):  # a running server has just erased it
            if file.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
                raise UserError(f"Others may open {file}. Run: chmod -R go= {data}")
    return f"{data} has {free / 10**9:.0f} GB free, and its files are their owner's alone."


def cluster(address: Endpoint, token: str, cores: int | None) -> str:
    address.check_token(token)

    from hearhear.rooms.cluster.backend import check_cluster  # it needs the `cluster` extra

    return check_cluster(address.host, address.port, cores)


def _own_certificate(files: Certificate, name: str | None) -> str:
    leaf = x509.load_pem_x509_certificate(files.chain.read_bytes())
    now, first, last = datetime.now(UTC), leaf.not_valid_before_utc, leaf.not_valid_after_utc
    finding = f"{files.chain} is valid from {first:%Y-%m-%d} to {last:%Y-%m-%d}"
    if not first <= now <= last - _RENEWAL:
        raise UserError(f"{finding}. Renew it, or set this computer's clock.")
    names = [
        str(each.value).lower()
        for extension in leaf.extensions
        if isinstance(extension.value, x509.SubjectAlternativeName)
        for each in extension.value
    ]
    if name and name not in names and f"*.{name.partition('.')[2]}" not in names:
        raise UserError(f"{files.chain} is for {', '.join(names) or 'no name'}, not for {name}.")
    return f"{finding}, for {', '.join(names)}."
