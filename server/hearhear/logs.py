"""The server's log: one JSON object a line, with nothing in it that anyone said or is called."""

import logging
import os
import sys
import traceback
from typing import Any

from pythonjsonlogger.json import JsonFormatter

from hearhear.errors import UserError

LEVEL_VARIABLE = "HEARHEAR_LOG_LEVEL"


class _Discreet(JsonFormatter):
    """An error's own words, or what a library puts in a message, may quote a meeting."""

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
    """To stderr. Someone at a terminal is told only of trouble."""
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
    """With the system's reason, or SQLite's, if it gave one."""
    driver = getattr(error, "orig", error)
    reason = getattr(driver, "strerror", None) or getattr(driver, "sqlite_errorname", None)
    return f"{type(error).__name__}: {reason}" if reason else type(error).__name__


def _trace(error: BaseException | None, seen: set[int]) -> list[str]:
    """Its kind and where it came through, then the same for what caused it."""
    if error is None or id(error) in seen:
        return []
    seen.add(id(error))
    frames = traceback.extract_tb(error.__traceback__)
    lines = [_kind(error), *(f"{each.filename}:{each.lineno} {each.name}" for each in frames)]
    causes = [*getattr(error, "exceptions", ()), error.__cause__ or error.__context__]
    return lines + [line for cause in causes for line in _trace(cause, seen)]
