"""Where the trainer reports progress, which keeps standard output for results."""

from rich.console import Console

CONSOLE = Console(stderr=True, markup=False, highlight=False)
