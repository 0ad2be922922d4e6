"""Turns the options of `hearhear train` into one recipe's settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hearhear import shipped
from hearhear.bundles.bundle import SHIPPED_BUNDLES
from hearhear.bundles.manifest import read_manifest
from hearhear.corpus_layout import Meeting, read_corpus
from hearhear.errors import UserError
from hearhear.models.cache import cache_folder
from hearhear.models.device import DeviceChoice
from hearhear.models.vit import VideoEncoding
from hearhear.models.wav2vec2 import AudioEncoding
from hearhear_export import packaging
from hearhear_export.context import recipe as context
from hearhear_export.corpus.media import has_audio, has_video
from hearhear_export.device import training_device
from hearhear_export.paper import recipe as paper
from hearhear_export.progress import CONSOLE


@dataclass(frozen=True)
class Request:
    """None leaves a choice to the recipe."""

    recipe: Literal["context", "paper"] = "context"
    text_encoder: str | None = None
    audio_encoder: str | None = None
    audio_layer: int | None = None
    video_encoder: str | None = None
    modalities: str | None = None
    windows: tuple[int, ...] = ()
    epochs: float | None = None
    rate: float | None = None
    start: str | None = None
    seeds: int = 5


def train_bundle(
    corpora: Sequence[Path], request: Request, out: Path, work: Path | None, choice: DeviceChoice
) -> None:
    device, meetings = training_device(choice), read_corpus(corpora)
    work = work or cache_folder() / "training"
    modalities = _modalities(request, meetings)
    if request.recipe == "paper":
        if request.start:
            raise UserError("--start is for the context recipe. Leave it out.")
        sweep = _paper_sweep(request, modalities)
        packaging.prepare(out)
        paper.train(meetings, sweep, request.seeds, out, work, device)
    else:
        config = _context_config(request, modalities, packaging.languages_of(meetings))
        audio = _audio(request, AudioEncoding())[0] if "a" in modalities else None
        packaging.prepare(out)
        context.train(meetings, config, audio, out, work, device)
    CONSOLE.print(f"Wrote {out}. Score it with `hearhear evaluate --model {out} {corpora[0]}`.")


def _context_config(
    request: Request, modalities: set[str], languages: Sequence[str]
) -> context.Config:
    if "t" not in modalities or "v" in modalities or len(request.windows) > 1:
        raise UserError(
            "The context recipe takes --modalities t or ta, and one --window. "
            "Use --recipe paper for the others."
        )
    encoder, rate = request.text_encoder or context.TEXT_ENCODER, request.rate or context.RATE
    if request.start is None:
        return context.Config(encoder, request.epochs, rate)
    is_shipped = request.start in SHIPPED_BUNDLES and not Path(request.start).is_dir()
    start = shipped.folder("models") / request.start if is_shipped else Path(request.start)
    manifest = read_manifest(start)
    if manifest.recipe != "context" or not manifest.text_encoder:
        raise UserError(f"--start needs a bundle of the context recipe, which {start} is not.")
    if request.text_encoder:
        raise UserError("--start keeps that bundle's encoder. Leave --text-encoder out.")
    lacks_sound = request.modalities is None and "a" not in modalities
    hears_these = manifest.short_audio is not None and set(languages) <= set(manifest.languages)
    return context.Config(
        manifest.text_encoder, request.epochs, rate, start, lacks_sound and hears_these
    )


def _paper_sweep(request: Request, modalities: set[str]) -> list[paper.Settings]:
    usual = AudioEncoding(encoder=paper.AUDIO_ENCODER, layer=paper.AUDIO_LAYER)
    audios: Sequence[AudioEncoding | None] = _audio(request, usual) if "a" in modalities else [None]
    video = VideoEncoding(encoder=request.video_encoder or VideoEncoding().encoder)
    return [
        paper.Settings(
            text_encoder=request.text_encoder or paper.TEXT_ENCODER,
            words="t" in modalities,
            audio=audio,
            video=video if "v" in modalities else None,
            epochs=request.epochs or paper.EPOCHS,
            rate=request.rate or paper.RATE,
        )
        for audio in audios
    ]


def _audio(request: Request, usual: AudioEncoding) -> list[AudioEncoding]:
    layer = usual.layer if request.audio_layer is None else request.audio_layer
    return [
        AudioEncoding(encoder=request.audio_encoder or usual.encoder, layer=layer, window=window)
        for window in request.windows or [usual.window]
    ]


def _modalities(request: Request, meetings: Sequence[Meeting]) -> set[str]:
    held = {"t": True, "a": any(map(has_audio, meetings)), "v": any(map(has_video, meetings))}
    if request.modalities is None:
        usable = "tav" if request.recipe == "paper" else "ta"
        return {letter for letter in usable if held[letter]}
    chosen = set(request.modalities.lower()) - set(", ")
    if not chosen or chosen - held.keys():
        raise UserError(f"--modalities takes some of t, a and v, not {request.modalities!r}.")
    for letter, name in ("a", "audio"), ("v", "video"):
        if letter in chosen and not held[letter]:
            raise UserError(
                f"The corpus names no {name} files. Add them, or drop {letter} from --modalities."
            )
    return chosen
