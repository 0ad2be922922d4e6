"""The secrets that open the server and its rooms."""

import hashlib
import hmac
import os
import secrets
from pathlib import Path

from hearhear.errors import UserError

ADMIN_TOKEN_VARIABLE = "HEARHEAR_ADMIN_TOKEN"
METRICS_TOKEN_VARIABLE = "HEARHEAR_METRICS_TOKEN"
SAFE_LENGTH = 20  # a shorter token was chosen by someone, and might be guessed


def new_token() -> str:
    return secrets.token_urlsafe(18)


def seat_token(key: str, meeting_id: str, name: str) -> str:
    """Derived from the browser's key, so a retry after a lost reply gets the same token."""
    seat = f"{meeting_id} {name.casefold()}"
    return hmac.digest(key.encode(), seat.encode(), "sha256").hex()


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def display_token(facilitator_token: str) -> str:
    """A token for the display, which is revoked with the facilitator's but does not reveal it."""
    return hmac.new(facilitator_token.encode(), b"display", "sha256").hexdigest()[:32]


def matches(given: str, token: str) -> bool:
    return secrets.compare_digest(hashed(given), hashed(token))


def admin_token(data: Path) -> str:
    """The one in the environment, or else one that is made once and kept in the data folder.

    Setting the variable deletes a different stored token, which a later start would revive.
    """
    file = data / "admin-token"
    try:
        if token := os.environ.get(ADMIN_TOKEN_VARIABLE):
            if file.exists() and file.read_text(encoding="utf-8").strip() != token:
                file.unlink()
            return token
        file.touch(mode=0o600)
        if not (token := file.read_text(encoding="utf-8").strip()):
            file.write_text(token := new_token(), encoding="utf-8")
    except OSError as error:
        raise UserError(
            f"Cannot use {file}: {error.strerror}. Choose another folder with --data."
        ) from error
    return token
