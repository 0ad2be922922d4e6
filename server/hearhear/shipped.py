"""The folders that ship with the package."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent


def folder(name: Literal["client", "demo", "models"]) -> Path:
    """A wheel carries these inside the package, and a checkout at its root."""
    in_wheel = _PACKAGE / "_shipped" / name
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parents[1] / name
