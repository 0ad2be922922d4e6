"""An SQLite file, which only its owner can read and which keeps no trace of what is deleted."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Literal, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import ExceptionContext, QueuePool, Select, create_engine, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from hearhear.errors import UserError
from hearhear.store.disk import FULL_ERRNOS, DiskFullError, Reserve, is_full
from hearhear.store.tables import Row

AnyRow = TypeVar("AnyRow", bound=Row)

_MIGRATIONS = Path(__file__).parent / "migrations"
_ALEMBIC = Lock()  # it keeps its state in globals


def create_private(file: Path) -> None:
    """Creates the file and its folders if they are missing, for their owner alone."""
    for folder in reversed(file.parents):
        if not folder.is_dir():
            folder.mkdir(mode=0o700, exist_ok=True)
    # Closing an existing file, as `touch` may, would drop SQLite's locks on it.
    if not file.exists():
        file.touch(mode=0o600)


class Database:
    """With no file it lives in memory. Every method blocks, and any thread may call it.

    `schema` names a folder of migrations. The format's version is their Alembic revision.
    Any method raises `DiskFullError` if it lacks space that the `reserve` cannot give.
    """

    def __init__(
        self,
        file: Path | None,
        schema: Literal["catalogue", "events"],
        reserve: Reserve | None = None,
    ) -> None:
        self._file = file
        self.reserve = reserve
        # One connection, so that no reader can stop `scrub` from emptying the write-ahead log.
        self.engine = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=QueuePool,
            pool_size=1,
            max_overflow=0,
            hide_parameters=True,
        )
        event.listen(self.engine, "before_cursor_execute", self._before_statement)
        event.listen(self.engine, "handle_error", self._name_a_full_disk)
        try:
            self._make_room()
            if self._file:
                create_private(self._file)  # SQLite gives its other files the same mode
            self._migrate(schema)
        except OSError as error:
            if error.errno in FULL_ERRNOS:
                raise DiskFullError from error
            raise UserError(
                f"Cannot write {file}: {error.strerror}. Choose another folder with --data."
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
        """Call it after deleting. `secure_delete` misses copies left by rows that have moved."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()

    def _before_statement(self, _: object, __: object, statement: str, *___: object) -> None:
        if not statement.startswith("SELECT"):
            self._make_room()

    def _make_room(self) -> None:
        """A rewrite passes through the write-ahead log, so it can double the files' size."""
        if self.reserve and self._file:
            self.reserve.make_room(_size(self._file) + _size(self._file.with_suffix(".db-wal")))

    def _name_a_full_disk(self, context: ExceptionContext) -> None:
        """Raises `DiskFullError`, since SQLite's own errors for a full disk suggest damage."""
        error = context.original_exception
        if isinstance(error, sqlite3.OperationalError) and self._file:
            code = error.sqlite_errorcode & 0xFF
            is_about_a_file = code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
            if code == sqlite3.SQLITE_FULL or (is_about_a_file and is_full(self._file.parent)):
                raise DiskFullError from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._file or ":memory:", check_same_thread=False)
        # Without a sync at each commit, a killed process loses nothing and a power cut only
        # the last seconds.
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")
        for pragma in "foreign_keys=ON", "secure_delete=ON", "temp_store=MEMORY":
            connection.execute(f"PRAGMA {pragma}")
        # In pages; a short log uses little of the reserve.
        connection.execute("PRAGMA wal_autocheckpoint=250")
        return connection

    def _migrate(self, schema: str) -> None:
        config = Config()
        config.set_main_option("script_location", "hearhear.store:migrations")
        config.set_main_option("path_separator", "newline")
        config.set_main_option("version_locations", str(_MIGRATIONS / schema).replace("%", "%%"))
        with _ALEMBIC, self.engine.begin() as connection:
            # Python's driver would otherwise commit each table apart.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0
