"""Copies a data folder whole, even while its server runs."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from hearhear.errors import UserError
from hearhear.store.database import create_private


def back_up(data: Path, copy: Path) -> None:
    """The copy is a data folder too. It takes its name only once it is complete."""
    if copy.exists() or copy.resolve().is_relative_to(data.resolve()):
        raise UserError(f"{copy} exists, or is inside the data folder. Name a new folder.")
    draft = copy.with_name(f"{copy.name}.partial")
    try:
        draft.mkdir(mode=0o700)
    except OSError as error:
        raise UserError(f"Cannot make {draft}: {error.strerror}.") from error
    try:
        # The catalogue goes first, and then just the meetings that it lists.
        _copy(data / "catalogue.db", draft / "catalogue.db")
        with closing(sqlite3.connect(draft / "catalogue.db")) as catalogue:
            meetings = [id for (id,) in catalogue.execute("SELECT id FROM meetings")]
        for folder in data, *(data / "meetings" / id for id in meetings):
            for file in filter(_is_needed, folder.glob("*")):
                with suppress(FileNotFoundError):  # it has just been erased
                    _copy(file, draft / file.relative_to(data))
        draft.rename(copy)
    except (OSError, sqlite3.Error) as error:
        raise UserError(f"Cannot copy {data} to {copy}: {error}.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _is_needed(file: Path) -> bool:
    is_journal = file.suffix in (".db-wal", ".db-shm")
    return file.is_file() and not is_journal and file.name != "catalogue.db"


def _copy(file: Path, copy: Path) -> None:
    create_private(copy)
    if file.suffix != ".db":
        shutil.copyfile(file, copy)
        return
    # A plain copy of a database that is being written could be torn.
    source = sqlite3.connect(f"{file.absolute().as_uri()}?mode=rw", uri=True)
    with closing(source), closing(sqlite3.connect(copy)) as target:
        source.backup(target)
