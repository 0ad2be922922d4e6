"""The server's log: one JSON object a line, with no speech and no names in it."""

import logging
import os
import sys
import traceback
from typing import Any

from pythonjsonlogger.json import JsonFormatter

from hearhear.errors import UserError

LEVEL_VARIABLE = "HEARHEAR_LOG_LEVEL"


class _Discreet(JsonFormatter):
    """Leaves out exception messages and libraries' arguments, which may quote a meeting."""

    def format(self, record: logging.LogRecord) -> str:
        plain = logging.makeLogRecord(vars(record) | {"exc_text": None})
        is_own = record.name.startswith("hearhear")
        if isinstance(record.args, tuple):
            plain.args = tuple(_shown(value, is_own=is_own) for value in record.args)
        plain.msg, plain.args = plain.getMessage().strip().partition("\n")[0], ()
        return super().format(plain)

    def formatException(self, error: Any) -> list[str]:  # type: ignore[override]  # noqa: N802
        return _trace(error[1], set())


def log_as_json() -> None:
    """Logs to stderr. At a terminal, only warnings and errors are shown by default."""
    handler = logging.StreamHandler()
    names = {"levelname": "level", "name": "logger", "exc_info": "error"}
    fields = "%(levelname)s %(name)s %(message)s"
    handler.setFormatter(_Discreet(fields, rename_fields=names, timestamp="time"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    level = os.environ.get(LEVEL_VARIABLE, "WARNING" if sys.stderr.isatty() else "INFO").upper()
    if level not in logging.getLevelNamesMapping():
        raise UserError(f"{LEVEL_VARIABLE} must be INFO, WARNING or ERROR.")
    logging.getLogger("hearhear").setLevel(level)
    logging.captureWarnings(True)


def _shown(value: object, *, is_own: bool) -> object:
    if isinstance(value, BaseException):
        return str(value) if is_own and isinstance(value, UserError) else _kind(value)
    return value if is_own or isinstance(value, int | float) else "…"


def _kind(error: BaseException) -> str:
    """The error's class name, with the operating system's or SQLite's reason if it has one."""
    driver = getattr(error, "orig", error)
    reason = getattr(driver, "strerror", None) or getattr(driver, "sqlite_errorname", None)
    return f"{type(error).__name__}: {reason}" if reason else type(error).__name__


def _trace(error: BaseException | None, seen: set[int]) -> list[str]:
    """The error's class and stack frames, followed by those of its causes."""
    if error is None or id(error) in seen:
        return []
    seen.add(id(error))
    frames = traceback.extract_tb(error.__traceback__)
    lines = [_kind(error), *(f"{each.filename}:{each.lineno} {each.name}" for each in frames)]
    causes = [*getattr(error, "exceptions", ()), error.__cause__ or error.__context__]
    return lines + [line for cause in causes for line in _trace(cause, seen)]
