"""`hearhear replay`"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from hearhear.cli import options
from hearhear.cli.outputs import check_ending, check_outputs, replacing
from hearhear.errors import UserError

if TYPE_CHECKING:
    from hearhear.events import Event

_STDOUT = Path("-")
_PATH_HELP = (
    "A folder or zip with one media file for each person, a single recording, a transcript "
    "(.vtt, .srt, .sbv, .txt, .docx), or a meeting of a corpus."
)
_REPORT_HELP = (
    "Write minutes (.html, .md, .txt, .docx), their outcomes (outcomes.csv), or data (.csv, .vtt, "
    ".eaf, .jsonl). Repeat it."
)
_APPENDIX_HELP = "Add key statements, the timeline, talk time and the transcript to the minutes."
_HIGHLIGHTS_HELP = "Cut the key statements into a video (.mp4, .webm) or sound (.m4a, .mp3)."
_TERM_HELP = "A name or jargon that the recogniser should expect. Repeat it."
_SEAT_HELP = "Repeat it for each person clockwise round the table, to see who looks at whom."
_SPEAKERS_HELP = "How many people speak in a mixed recording. It is found out unless given."
_CHANNELS_HELP = "Whether a single file has a person on each channel or track, or is a mix."


def replay(
    path: Annotated[Path, Argument(help=_PATH_HELP)],
    events: Annotated[
        Path | None, Option(metavar="FILE", help="Write the events as JSON Lines; - is stdout.")
    ] = None,
    report: Annotated[list[Path] | None, Option(metavar="FILE", help=_REPORT_HELP)] = None,
    appendix: Annotated[bool, Option(help=_APPENDIX_HELP)] = False,
    highlights: Annotated[Path | None, Option(metavar="FILE", help=_HIGHLIGHTS_HELP)] = None,
    share: Annotated[
        float, Option(min=0.01, max=1, help="The highlights' share of the meeting's length.")
    ] = 0.2,
    names: Annotated[bool, Option(help="Name people in the summary and the files.")] = True,
    channels: Annotated[Literal["auto", "people", "mix"], Option(help=_CHANNELS_HELP)] = "auto",
    speakers: Annotated[int | None, Option(metavar="N", min=1, max=16, help=_SPEAKERS_HELP)] = None,
    term: Annotated[list[str] | None, Option(metavar="TEXT", help=_TERM_HELP)] = None,
    seat: Annotated[list[str] | None, Option(metavar="NAME", help=_SEAT_HELP)] = None,
    model: options.Model = None,
    language: options.Language = "en",
    recogniser: options.Recogniser = None,
    device: options.Device = "auto",
) -> None:
    """Analyse a recording, and print its minutes."""
    from hearhear.cli.summary import print_summary
    from hearhear.models.voices import NOT_INSTALLED
    from hearhear.pipeline import Models
    from hearhear.report.coverage import notes
    from hearhear.report.exports import MEDIA_TYPES, export
    from hearhear.report.highlight_selection import choose_cuts
    from hearhear.report.highlights import CODECS, write_highlights
    from hearhear.report.minutes import minutes
    from hearhear.report.pseudonyms import without_names
    from hearhear.report.record import Record
    from hearhear.sources.names import is_media, is_transcript, printable
    from hearhear.sources.recording import open_recording
    from hearhear.sources.replay import analyse

    reports = report or []
    if events and (is_media(events) or is_transcript(events)):
        raise UserError(f"--events would write JSON over {events}. Name a .jsonl file.")
    if events and not names:
        raise UserError(
            "--no-names cannot hide people in --events. "
            "For events without names, use --report FILE.jsonl."
        )
    for file in reports:
        check_ending("--report", file, [f".{ending}" for ending in MEDIA_TYPES])
    if highlights:
        check_ending("--highlights", highlights, CODECS)

    with open_recording(path, channels) as found:
        recording = (found.seated(seat) if seat else found).with_voices(speakers)
        outputs = [file for file in (events, *reports, highlights) if file and file != _STDOUT]
        check_outputs(outputs, path, [path, *recording.files])
        if highlights and not recording.sounds:
            raise UserError(f"{path} comes with no sound to cut. Put its recording beside it.")
        models = Models.load(model, language, recogniser, device)
        if not recording.turns:
            print(models.device, file=sys.stderr)
            if recording.mix and speakers != 1 and not models.voices:
                print(f"Note: {NOT_INSTALLED}", file=sys.stderr)
        indicators = models.bundle.indicators(language)
        for note in _missing(indicators):
            print(f"Note: In the language {language!r}, {note}.", file=sys.stderr)
        with _progress("Analysing") as progress:
            played = _logged(analyse(recording, models, progress, term or ()), events)
            title = printable(path.resolve().name if path.is_dir() else path.stem)
            named = Record(
                played,
                title,
                recording.seconds,
                language=language,
                is_analysed=models.bundle.analyses(language),
            )
        record = named if names else without_names(named)
        for file in reports:
            ending = next(each for each in MEDIA_TYPES if file.name.lower().endswith(each))
            with replacing(file) as draft:
                draft.write_bytes(export(record, ending, appendix=appendix))
        if events != _STDOUT and record.said:
            print_summary(minutes(record, appendix=appendix))
        elif events != _STDOUT:
            print("No speech was found.")
        for note in notes(record):
            print(f"Note: {note}", file=sys.stderr)
        if highlights:
            with replacing(highlights) as draft, _progress("Cutting") as progress:
                cuts = choose_cuts(named, share)
                write_highlights(draft, named, recording, cuts, progress, names=names)


def _missing(indicators: Sequence[str]) -> Iterator[str]:
    if "stance" not in indicators:
        yield "spoken support and objections are not estimated"
    if "nonverbal importance" in indicators:
        yield "key statements are found without their words"


def _logged(played: Iterable["Event"], path: Path | None) -> Iterator["Event"]:
    with ExitStack() as stack:
        output = sys.stdout.buffer if path == _STDOUT else None
        if path and not output:
            output = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        for event in played:
            if output:
                output.write(event.model_dump_json().encode() + b"\n")
            yield event


@contextmanager
def _progress(what: str) -> Iterator[Callable[[float, float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    # It appears with the first step, so that it does not run over a model's download.
    bar = Progress(console=console, transient=True, redirect_stdout=False)
    task = bar.add_task(what, total=None)

    def show(done: float, total: float) -> None:
        bar.start()
        bar.update(task, completed=done, total=total or None)

    try:
        yield show
    finally:
        bar.live.stop()
