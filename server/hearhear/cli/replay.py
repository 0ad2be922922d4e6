"""`hearhear replay`"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

from typer import Argument, Option

from hearhear.cli import options
from hearhear.errors import UserError

_STDOUT = Path("-")


def replay(
    path: Annotated[
        Path,
        Argument(help="A folder with one media file for each person, one file, or a transcript."),
    ],
    events: Annotated[
        Path | None, Option(metavar="FILE", help="Write the events as JSON Lines; - is stdout.")
    ] = None,
    model: options.Model = None,
    language: options.Language = "en",
    recogniser: options.Recogniser = None,
) -> None:
    """Analyse a recording, and print who supported what."""
    from rich.console import Console
    from rich.progress import Progress

    from hearhear.cli.summary import print_summary
    from hearhear.pipeline import Models
    from hearhear.sources import replay as source
    from hearhear.sources.folder import is_media
    from hearhear.sources.transcript import is_transcript

    if events and (is_media(events) or is_transcript(events)):
        raise UserError(f"--events would write JSON over {events}. Name a .jsonl file.")
    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("Analysing", total=None)
    played = source.replay(
        path,
        Models.load(model, language, recogniser),
        lambda seconds, total: bar.update(task, completed=seconds, total=total or None),
    )
    latest = {}
    with _opened(events) as output, bar:
        for event in played:
            latest[event.type, event.id] = event
            if output:
                output.write(event.model_dump_json().encode() + b"\n")
    if events != _STDOUT:
        print_summary(list(latest.values()))


@contextmanager
def _opened(path: Path | None) -> Iterator[BinaryIO | None]:
    if path is None or path == _STDOUT:
        yield sys.stdout.buffer if path else None
        return
    try:
        with path.open("wb") as file:
            yield file
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Name another file.") from error
