"""The SQLite file, which only its owner can read and which keeps no trace of what is deleted."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import QueuePool, Select, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from hearhear.errors import UserError
from hearhear.store.tables import Row

AnyRow = TypeVar("AnyRow", bound=Row)


class Database:
    """With no folder it lives in memory. Every method blocks, and any thread may call it.

    The format's version is the Alembic revision.
    """

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self._file = folder / "hearhear.db" if folder else None
        # One connection, so that no reader can stop `scrub` from emptying the write-ahead log.
        self.engine = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=QueuePool,
            pool_size=1,
            max_overflow=0,
            hide_parameters=True,
        )
        try:
            if self._file:
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._file.touch(mode=0o600)  # SQLite gives its other files the same mode
            self._migrate()
        except OSError as error:
            raise UserError(
                f"Cannot use the data folder {folder}: {error.strerror}. "
                "Choose another with --data."
            ) from error
        except DBAPIError as error:
            raise UserError(
                f"Cannot open {self._file}: {error.orig}. "
                "Restore it from a backup, or choose another folder with --data."
            ) from error
        except CommandError as error:
            raise UserError(
                f"{self._file} was written by a newer hearhear. Upgrade this one to read it."
            ) from error

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        with Session(self.engine, expire_on_commit=False) as session, session.begin():
            yield session

    def add(self, row: AnyRow) -> AnyRow:
        with self.transaction() as session:
            session.add(row)
        return row

    def get(self, table: type[AnyRow], id: str) -> AnyRow | None:
        with self.transaction() as session:
            return session.get(table, id)

    def all(self, query: Select[AnyRow]) -> list[AnyRow]:
        with self.transaction() as session:
            return list(session.scalars(query))

    def first(self, query: Select[AnyRow]) -> AnyRow | None:
        return next(iter(self.all(query.limit(1))), None)

    def scrub(self) -> None:
        """Call it after deleting: until then, the write-ahead log holds the old pages."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._file or ":memory:", check_same_thread=False)
        # Without a sync at each commit, a killed process loses nothing and a power cut only
        # the last seconds.
        for pragma in "journal_mode=WAL", "synchronous=NORMAL", "secure_delete=ON":
            connection.execute(f"PRAGMA {pragma}")
        connection.execute("PRAGMA foreign_keys=ON")
        return connection

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "hearhear.store:migrations")
        with self.engine.begin() as connection:
            # Python's driver would otherwise commit each table apart.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
