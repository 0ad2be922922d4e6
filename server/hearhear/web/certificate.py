"""HTTPS, without which a browser on another device gives no microphone."""

import ipaddress
import ssl
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

import ifaddr
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from hearhear.errors import UserError

_LIFETIME = timedelta(days=397)  # the longest that Apple's devices accept
_RENEWAL = timedelta(days=30)
_VIRTUAL_ADAPTERS = "docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg"


@dataclass(frozen=True, slots=True)
class Certificate:
    """PEM files. With no `key`, the chain's file holds it too."""

    chain: Path
    key: Path | None = None

    def __post_init__(self) -> None:
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.chain, self.key, password="")
        except OSError as error:
            raise UserError(
                f"Cannot use the certificate {self.chain}: {error.strerror}. "
                "Give --cert and its --key as PEM files with no passphrase."
            ) from error

    @classmethod
    def self_signed(cls, file: Path, host: str) -> Self:
        """The file is reused while it is valid for the host, so each browser warns only once."""
        names = [_name(each) for each in dict.fromkeys([host, "localhost", "127.0.0.1"])]
        if not _covers(file, names):
            file.touch(mode=0o600)
            file.write_bytes(_issue(names))
        return cls(file)

    @property
    def fingerprint(self) -> str:
        certificate = x509.load_pem_x509_certificate(self.chain.read_bytes())
        return certificate.fingerprint(hashes.SHA256()).hex(":").upper()


def lan_address() -> str:
    """The address at which other devices most likely reach this computer."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS), order, ip.ip)
        for order, adapter in enumerate(ifaddr.get_adapters())
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return min(found)[2] if found else "127.0.0.1"


def _name(host: str) -> x509.GeneralName:
    with suppress(ValueError):
        return x509.IPAddress(ipaddress.ip_address(host))
    return x509.DNSName(host.encode("idna").decode())


def _covers(file: Path, names: list[x509.GeneralName]) -> bool:
    try:
        certificate = x509.load_pem_x509_certificate(file.read_bytes())
    except (FileNotFoundError, ValueError):
        return False
    covered = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    is_fresh = certificate.not_valid_after_utc > datetime.now(UTC) + _RENEWAL
    return is_fresh and set(names) <= set(covered)


def _issue(names: list[x509.GeneralName]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "hearhear")])
    start = datetime.now(UTC) - timedelta(days=1)  # a phone's clock may be behind
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return certificate.public_bytes(pem) + private
