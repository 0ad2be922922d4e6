"""What the store does about a disk that fills."""

import errno
import logging
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import BinaryIO

from hearhear.errors import UserError
from hearhear.wording import N_

log = logging.getLogger(__name__)

FULL_ERRNOS = errno.ENOSPC, errno.EDQUOT
LEAST_FREE_BYTES = 256 * 1024  # what SQLite needs to open a database and commit a few pages

_RESERVE_BYTES = 16 * 10**6  # enough to rewrite the events of a meeting of several hours
_RESERVE_SHARE = 0.25  # of what is free, on a small disk


class DiskFullError(UserError):
    def __init__(self, message: str = "") -> None:
        super().__init__(
            message or N_("The server's disk is full. Free some space on it, or delete a meeting.")
        )


def refusal(error: OSError, action: str) -> UserError:
    if error.errno in FULL_ERRNOS:
        return DiskFullError()
    return UserError(f"The server cannot {action}: {error.strerror}.")


def is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < LEAST_FREE_BYTES


class Reserve:
    """Space that is held in the data folder, and given to the databases when the rest is gone.

    Its file has no name, so the space comes back however the process ends.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file: BinaryIO | None = None
        self._lock = Lock()
        self._is_in_use = False

    def is_needed(self) -> bool:
        return self._is_in_use or is_full(self._folder)

    def fill(self) -> None:
        with self._lock, suppress(OSError):  # the next call tries again
            self._file = self._file or tempfile.TemporaryFile(buffering=0, dir=self._folder)  # noqa: SIM115
            held, free = self._file.seek(0, os.SEEK_END), shutil.disk_usage(self._folder).free
            wanted = min(_RESERVE_BYTES, round((held + free) * _RESERVE_SHARE))
            if free > 8 * LEAST_FREE_BYTES:
                self._file.write(bytes(max(wanted - held, 0)))
                self._is_in_use = False

    def make_room(self, size: int) -> None:
        """Frees up to that many bytes of the reserve, for a write that needs them."""
        lacking = size + LEAST_FREE_BYTES - shutil.disk_usage(self._folder).free
        if lacking <= 0:
            return
        with self._lock:
            if self._file:
                self._file.truncate(max(self._file.seek(0, os.SEEK_END) - lacking, 0))
            if not self._is_in_use:
                log.error(
                    "The disk is full. Meetings are saved in a small reserve. Free some space."
                )
            self._is_in_use = True

    def close(self) -> None:
        with self._lock:
            if self._file:
                self._file.close()
            self._file = None
