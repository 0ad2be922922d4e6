"""Where the trainer reports progress, which keeps standard output for results."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track

Item = TypeVar("Item")

CONSOLE = Console(stderr=True, markup=False, highlight=False)


def shown(items: Iterable[Item], title: str) -> Iterable[Item]:
    return track(
        list(items), title, console=CONSOLE, transient=True, disable=not CONSOLE.is_terminal
    )
