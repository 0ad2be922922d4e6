"""The error that is shown to people in place of a traceback."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class UserError(Exception):
    """Something a user can fix. The message names the thing at fault and what to do."""


def first_problem(error: "ValidationError") -> str:
    """Where a file first departs from its schema, and how."""
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {problem['msg']}" if place else problem["msg"]
