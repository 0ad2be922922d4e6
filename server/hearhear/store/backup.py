"""Copies a data folder whole, even while its server runs."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from hearhear.errors import UserError
from hearhear.store.database import create_private
from hearhear.store.lock import LOCK_NAME, locked

_CATALOGUE = "catalogue.db"


def back_up(data: Path, copy: Path) -> None:
    """The copy is a data folder too. It takes its name only once it is complete."""
    if copy.exists() or copy.resolve().is_relative_to(data.resolve()):
        raise UserError(f"{copy} exists, or is inside the data folder. Name a new folder.")
    if not copy.parent.is_dir():
        raise UserError(f"There is no folder {copy.parent} to put the backup in.")
    work = copy.with_name(f"{copy.name}.hearhear-partial")
    with locked(work, f"Another backup to {copy} is running."):
        draft = work / "data"
        try:
            shutil.rmtree(draft, ignore_errors=True)  # what an interrupted backup left
            _copy_files(data, draft)
            _copy_catalogue_and_meetings(data, draft)
            draft.rename(copy)
        except (OSError, sqlite3.Error) as error:
            raise UserError(f"Cannot copy {data} to {copy}: {error}.") from error
        finally:
            shutil.rmtree(work, ignore_errors=True)


def _copy_catalogue_and_meetings(data: Path, draft: Path) -> None:
    """Copies again until the two agree, since the server may add or erase something meanwhile."""
    copied: dict[str, set[str | None]] = {}
    while True:
        _copy(data / _CATALOGUE, draft / _CATALOGUE)
        listed = _seats_by_meeting(draft / _CATALOGUE)
        for meeting, seats in list(copied.items()):
            if not seats <= listed.get(meeting, set()):
                shutil.rmtree(draft / "meetings" / meeting, ignore_errors=True)
                del copied[meeting]
        if listed.keys() == copied.keys():
            return
        for meeting in listed.keys() - copied.keys():
            _copy_files(data / "meetings" / meeting, draft / "meetings" / meeting)
            copied[meeting] = listed[meeting]


def _seats_by_meeting(catalogue: Path) -> dict[str, set[str | None]]:
    """None stands for the meeting itself. Plain SQL leaves the copy in the format that it has."""
    with closing(sqlite3.connect(catalogue)) as connection:
        meetings = connection.execute("SELECT id FROM meetings")
        seats: dict[str, set[str | None]] = {meeting: {None} for (meeting,) in meetings}
        for meeting, seat in connection.execute("SELECT meeting_id, id FROM seats"):
            seats[meeting].add(seat)
    return seats


def _copy_files(folder: Path, copy: Path) -> None:
    """Copies events before sound.

    The server erases sound before words, so in this order the copy never has sound for words that
    it has erased.
    """
    for file in sorted(filter(_is_needed, folder.glob("*")), key=lambda file: file.suffix != ".db"):
        with suppress(FileNotFoundError):  # it has just been erased
            _copy(file, copy / file.name)


def _is_needed(file: Path) -> bool:
    is_journal = file.suffix in (".db-wal", ".db-shm")
    return file.is_file() and not is_journal and file.name not in (_CATALOGUE, LOCK_NAME)


def _copy(file: Path, copy: Path) -> None:
    create_private(copy)
    if file.suffix != ".db":
        shutil.copyfile(file, copy)
        return
    # A plain copy of a database that is being written could be torn.
    try:
        source = sqlite3.connect(f"{file.absolute().as_uri()}?mode=rw", uri=True)
    except sqlite3.OperationalError:
        file.stat()  # tells a file that has gone from one that cannot be opened
        raise
    with closing(source), closing(sqlite3.connect(copy)) as target:
        source.backup(target)
