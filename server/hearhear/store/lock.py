"""Keeps a second process from writing in a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hearhear.errors import UserError
from hearhear.store.database import create_private

LOCK_NAME = "lock"


@contextmanager
def locked(folder: Path, if_taken: str) -> Iterator[None]:
    """Creates the folder and locks it. The system releases the lock however the process ends."""
    lock = FileLock(folder / LOCK_NAME, mode=0o600)
    try:
        create_private(folder / LOCK_NAME)
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(if_taken) from None
    except OSError as error:
        raise UserError(f"Cannot write in {folder}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()
