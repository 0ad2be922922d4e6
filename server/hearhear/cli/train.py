"""The commands that make corpora, train bundles and score them."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from hearhear.cli import options
from hearhear.errors import UserError

if TYPE_CHECKING:
    from hearhear.corpus_layout import Meeting

corpus_app = typer.Typer(help="Convert and re-voice corpora for training.", no_args_is_help=True)

Corpora = Annotated[list[Path], Argument(help="Folders in the layout of docs/corpus.md.")]
Out = Annotated[Path, Option(help="The folder to write.")]
SplitName = Literal["train", "dev", "test"]
_PAPER, _FOREST = "Paper recipe", "Forest recipe"


def train(
    corpora: Corpora,
    out: Annotated[Path, Option(help="The bundle folder to write.")],
    recipe: Annotated[
        Literal["context", "paper", "timing", "forest"],
        Option(
            help="The default model's, the support paper's, the shipped non-verbal model's, or "
            "the importance paper's."
        ),
    ] = "context",
    text_encoder: Annotated[
        str | None, Option(help="A Hugging Face name or a folder. Each recipe has a default.")
    ] = None,
    audio_encoder: Annotated[str | None, Option(help="A base-sized Wav2Vec2.")] = None,
    audio_layer: Annotated[int | None, Option(min=0, help="The layer that is pooled.")] = None,
    modalities: Annotated[
        str | None,
        Option(help="Some of t, a and v for text, audio and video. Default: all the corpus has."),
    ] = None,
    window: Annotated[
        list[int] | None, Option(min=2, help="Audio frames pooled. Repeat it to sweep (paper).")
    ] = None,
    epochs: Annotated[
        float | None, Option(min=0.01, help="Default: 1, and more for a small corpus. Paper: 3.")
    ] = None,
    rate: Annotated[float | None, Option(min=0, help="The text encoder's learning rate.")] = None,
    start: Annotated[
        str | None,
        Option(help="A bundle to train further: a folder, or english or multilingual."),
    ] = None,
    video_encoder: Annotated[
        str | None, Option(help="ViT or CLIP.", rich_help_panel=_PAPER)
    ] = None,
    seeds: Annotated[int, Option(min=1, help="Runs to average.", rich_help_panel=_PAPER)] = 5,
    channel: Annotated[
        list[str] | None,
        Option(
            help="gaze, gesture, 'head speed' or intensity: read it, in the meetings that have "
            "it. Repeat it. Default: those that every meeting has.",
            rich_help_panel=_FOREST,
        ),
    ] = None,
    agreement: Annotated[
        float,
        Option(
            min=0.01,
            max=1,
            help="The share of votes that makes an utterance important for the bundle.",
            rich_help_panel=_FOREST,
        ),
    ] = 0.3,
    cut: Annotated[
        Literal["pauses", "reference"],
        Option(help="Utterances end at 300 ms of silence, or as written.", rich_help_panel=_FOREST),
    ] = "pauses",
    device: options.Device = "auto",
    work: Annotated[
        Path | None, Option(help="Where checkpoints are kept. Default: the user's cache.")
    ] = None,
) -> None:
    """Train a model bundle. Run the same command again to resume."""
    from hearhear_export.extra import require

    if recipe == "timing" or recipe == "forest":
        require("Training", "sklearn")
        from hearhear_export.nonverbal.training import train_trees

        train_trees(corpora, recipe, channel or (), agreement, cut, out, device)
        return
    require("Training", "torch", "transformers")
    from hearhear_export.training import Request, train_bundle

    request = Request(
        recipe=recipe,
        text_encoder=text_encoder,
        audio_encoder=audio_encoder,
        audio_layer=audio_layer,
        video_encoder=video_encoder,
        modalities=modalities,
        windows=tuple(window or ()),
        epochs=epochs,
        rate=rate,
        start=start,
        seeds=seeds,
    )
    train_bundle(corpora, request, out, work, device)


def evaluate(
    corpora: Corpora,
    model: Annotated[Path | None, Option(help="A bundle folder. Default: the shipped one.")] = None,
    split: SplitName = "test",
    form: Annotated[
        list[str] | None,
        Option(help="pairs, transcript, pauses, misheard, early, gestures or audio. Repeat it."),
    ] = None,
    json: Annotated[Path | None, Option(help="Also write the figures to this file.")] = None,
) -> None:
    """Score a bundle through the server's own code, with intervals and baselines."""
    from hearhear.corpus_layout import read_corpus
    from hearhear_export.scoring.evaluation import evaluate_bundle
    from hearhear_export.scoring.tables import show, write_json

    meetings = read_corpus(corpora, split)
    if not meetings:
        raise UserError(f'No meeting of {corpora[0]} is in the "{split}" split. Try --split.')
    sections = evaluate_bundle(model, meetings, form)
    show(sections)
    if json:
        write_json(sections, json)


@corpus_app.command()
def ami(
    annotations: Annotated[Path, Argument(help="ami_public_manual_1.6.2.zip, or it unpacked.")],
    out: Out,
    media: Annotated[
        Path | None, Option(exists=True, help="A folder with the headset and close-up files.")
    ] = None,
) -> None:
    """Convert the AMI Meeting Corpus."""
    from hearhear_export.corpus.ami import convert

    _write(convert(annotations, media), out)


@corpus_app.command()
def icsi(
    annotations: Annotated[Path, Argument(help="A zip file or a folder that holds icsi_mrda/.")],
    out: Out,
) -> None:
    """Convert the ICSI meetings."""
    from hearhear_export.corpus.icsi import convert

    _write(convert(annotations), out)


@corpus_app.command()
def circa(
    table: Annotated[Path, Argument(exists=True, dir_okay=False, help="circa-data.tsv.")],
    out: Out,
) -> None:
    """Convert Circa's indirect answers to suggestions and to questions of fact."""
    from hearhear_export.corpus.circa import convert

    _write(convert(table), out)


@corpus_app.command()
def calls(
    transcripts: Annotated[
        Path, Argument(help="The folder .github/ACDbot/artifacts of ethereum/pm, or a zip file.")
    ],
    out: Out,
) -> None:
    """Convert the labelled Zoom calls."""
    from hearhear_export.corpus.calls import convert_calls

    _write(convert_calls(transcripts), out)


@corpus_app.command()
def school_board(
    transcripts: Annotated[Path, Argument(help="A folder or zip file of their WebVTT files.")],
    out: Out,
) -> None:
    """Convert the labelled school board meetings, which are for testing only."""
    from hearhear_export.corpus.calls import convert_school_board

    _write(convert_school_board(transcripts), out)


@corpus_app.command()
def elan(
    files: Annotated[list[Path], Argument(help="One .eaf file for each meeting.")],
    tiers: Annotated[Path, Option("--map", help="A TOML file that maps tiers and labels.")],
    out: Out,
) -> None:
    """Convert ELAN annotations."""
    from hearhear_export.corpus.elan import convert

    _write(convert(files, tiers), out)


@corpus_app.command()
def written(out: Out, language: options.Language = "en") -> None:
    """Convert the model-written meetings: councils, clinics, families and more."""
    from hearhear_export.corpus.written import written_meetings

    _write(written_meetings(language), out)


@corpus_app.command()
def revoice(
    corpus: Path,
    out: Out,
    select: Annotated[
        Literal["short", "pairs", "phrases"],
        Option(help="The short labelled responses, both sides of each pair, or common phrases."),
    ] = "short",
    others: Annotated[
        float, Option(min=0, max=1, help="The share of other short utterances that is spoken too.")
    ] = 0.08,
    whole: Annotated[
        list[str] | None, Option(help="A meeting to speak in full, as a folder for `replay`.")
    ] = None,
) -> None:
    """Copy an English corpus with synthetic voices added. Run it again to resume."""
    from hearhear.corpus_layout import read_corpus
    from hearhear_export.extra import require
    from hearhear_export.voices.revoice import revoice

    require("Adding voices", "scipy")
    revoice(read_corpus([corpus]), out, select, others, whole or [])


def _write(meetings: Iterable["Meeting"], out: Path) -> None:
    from hearhear.corpus_layout import write_meeting
    from hearhear_export.progress import CONSOLE

    count = 0
    with CONSOLE.status("Converting") as status:
        for meeting in meetings:
            write_meeting(meeting, out)
            status.update(f"Converted {meeting.id}")
            count += 1
    CONSOLE.print(f"Wrote {count} meetings to {out}.")
