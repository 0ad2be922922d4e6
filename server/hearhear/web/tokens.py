"""The secrets that open the server and its rooms."""

import os
import secrets
from pathlib import Path

from hearhear.errors import UserError

ADMIN_TOKEN_VARIABLE = "HEARHEAR_ADMIN_TOKEN"


def new_token() -> str:
    return secrets.token_urlsafe(18)


def matches(given: str, *accepted: str) -> bool:
    return any(secrets.compare_digest(given.encode(), token.encode()) for token in accepted)


def admin_token(data: Path) -> str:
    """The one in the environment, or else one that is made once and kept in the data folder."""
    if token := os.environ.get(ADMIN_TOKEN_VARIABLE):
        return token
    file = data / "admin-token"
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        if not (token := file.read_text(encoding="utf-8").strip()):
            file.write_text(token := new_token(), encoding="utf-8")
    except OSError as error:
        raise UserError(
            f"Cannot use the data folder {data}: {error.strerror}. Choose another with --data."
        ) from error
    return token
