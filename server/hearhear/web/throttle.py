"""How often a token may be used, and how often an address may give a wrong one.

Requests count against a token once it has proved right, and wrong tokens against their address. So
a stranger cannot use up a host's allowance, even from behind the same proxy or NAT.
"""

import ipaddress
import logging
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock
from time import monotonic

from fastapi import HTTPException
from fastapi.requests import HTTPConnection

from hearhear.web.tokens import SAFE_LENGTH, hashed

log = logging.getLogger(__name__)

MOST_REQUESTS, REQUEST_SECONDS = 1200, 10  # an upload of a folder may take a thousand
MOST_WRONG_TOKENS, WRONG_TOKEN_SECONDS = 30, 60


class _TokenBucket:
    """All counts are cleared when the window ends, which bounds their memory."""

    def __init__(self, most: int, seconds: float, excess: str) -> None:
        self._most, self._seconds, self._excess = most, seconds, excess
        self._counts: Counter[str] = Counter()
        self._until = 0.0
        self._lock = Lock()

    def spend(self, address: str, token_hash: str = "") -> None:
        if (count := self._count(address + token_hash, 1)) == self._most + 1:
            log.warning(self._excess, extra={"address": address})
        if count > self._most:
            raise self._refusal()

    def check(self, address: str) -> None:
        if self._count(address, 0) > self._most:
            raise self._refusal()

    def _count(self, key: str, more: int) -> int:
        with self._lock:
            if (now := monotonic()) >= self._until:
                self._counts, self._until = Counter(), now + self._seconds
            self._counts[key] += more
            return self._counts[key]

    def _refusal(self) -> HTTPException:
        wait = max(math.ceil(self._until - monotonic()), 1)
        return HTTPException(
            429, f"{self._excess} Try again in {wait} s.", {"Retry-After": f"{wait}"}
        )


class Throttle:
    def __init__(self, *, is_open_to_others: bool) -> None:
        self._is_open_to_others = is_open_to_others
        self._requests = _TokenBucket(MOST_REQUESTS, REQUEST_SECONDS, "Too many requests.")
        self._wrong_tokens = _TokenBucket(
            MOST_WRONG_TOKENS, WRONG_TOKEN_SECONDS, "Too many wrong tokens or links."
        )

    @contextmanager
    def checking(self, connection: HTTPConnection, token: str) -> Iterator[None]:
        """Put it around the check of a token, which raises 401 or 404 if that opens nothing."""
        address = _address(connection)
        # Past the limit, a short token is refused even if it is right, or guessing could go on.
        # Long tokens cannot be guessed.
        if self._is_open_to_others and len(token) < SAFE_LENGTH:
            self._wrong_tokens.check(address)
        try:
            yield
        except HTTPException as refusal:
            if refusal.status_code in (401, 404):
                self._wrong_tokens.spend(address)
            raise
        self._requests.spend(address, hashed(token))


def _address(connection: HTTPConnection) -> str:
    """uvicorn has put a trusted proxy's X-Forwarded-For here. One IPv6 user holds a whole /64."""
    host = connection.client.host if connection.client else ""
    with suppress(ValueError):
        address = ipaddress.IPv6Address(host)
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return host
