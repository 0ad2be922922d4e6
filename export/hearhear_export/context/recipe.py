"""The context recipe from corpus to bundle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save

from hearhear.bundles.context import ContextModel
from hearhear.bundles.manifest import (
    ADAPTERS_FILE,
    AUDIO_FILE,
    HEAD_FILE,
    LABELS,
    Input,
    Manifest,
    read_manifest,
)
from hearhear.corpus_layout import Meeting
from hearhear.estimates.features import relate
from hearhear.estimates.passages import Line
from hearhear.models.cache import checksum
from hearhear.models.export.checkpoint import Checkpoint
from hearhear.models.export.text import MODEL_TYPES
from hearhear.models.revisions import pinned_revision
from hearhear.models.text import LineTokenizer
from hearhear.models.wav2vec2 import AudioEncoding
from hearhear_export import packaging
from hearhear_export.context.audio_head import train_audio_head
from hearhear_export.context.calibration import calibrate
from hearhear_export.context.loss import loss_of
from hearhear_export.context.network import Network
from hearhear_export.context.sampler import Sampler
from hearhear_export.fitting import checkpoint_path, fit, quickest_type
from hearhear_export.graphs import write_graph
from hearhear_export.pretrained import pretrained_text_encoder
from hearhear_export.progress import CONSOLE

TEXT_ENCODER = "FacebookAI/roberta-base"
RATE = 5e-4
_HEAD_RATE = 7e-4
_FEWEST_STEPS = 300  # by default, since one epoch of a small corpus is only a few


@dataclass(frozen=True)
class Config:
    text_encoder: str = TEXT_ENCODER
    epochs: float | None = None
    rate: float = RATE
    start: Path | None = None
    """A bundle of this recipe and encoder, whose weights are trained further."""
    keeps_audio_head: bool = False
    """That of `start`, for a corpus that has no sound to train another on."""


def train(
    meetings: Sequence[Meeting],
    config: Config,
    audio: AudioEncoding | None,
    out: Path,
    work: Path,
    device: torch.device,
) -> Network:
    training, dev = (
        packaging.labelled_split(meetings, split, "responses", "labellings")
        for split in ("train", "dev")
    )
    inputs: list[Input] = ["words", "timing"]
    if any(meeting.gestures for meeting in training):
        inputs.append("gesture")
    encoder = Checkpoint(config.text_encoder, pinned_revision(config.text_encoder), *MODEL_TYPES)
    # The quick part comes first, so that it cannot fail after hours of the slow one.
    short_audio = audio and train_audio_head(training, dev, audio, out / AUDIO_FILE, work)
    if config.start and config.keeps_audio_head:
        earlier = read_manifest(config.start)
        audio, short_audio = earlier.audio, earlier.short_audio
        (out / AUDIO_FILE).write_bytes((config.start / AUDIO_FILE).read_bytes())
    tokenize = LineTokenizer(encoder.file("tokenizer.json"))
    network, note = _fitted(training, config, tokenize, work, device)
    _write(network, out)
    is_folder = Path(config.text_encoder).is_dir()
    manifest = Manifest(
        recipe="context",
        languages=packaging.languages_of(training),
        inputs=(*inputs, "audio") if audio else tuple(inputs),
        labels=LABELS,
        text_encoder=str(Path(config.text_encoder).resolve()) if is_folder else config.text_encoder,
        text_revision=None if is_folder else encoder.folder.name,  # the hub names it by its commit
        audio=audio,
        short_audio=short_audio,
        bare_words=packaging.bare_words_of(training),
    )
    thresholds = calibrate(ContextModel(out, manifest), dev, is_early=audio is not None)
    packaging.seal(out, manifest.model_copy(update={"thresholds": thresholds}), training, [note])
    return network


def _fitted(
    training: Sequence[Meeting],
    config: Config,
    tokenize: LineTokenizer,
    work: Path,
    device: torch.device,
) -> tuple[Network, str]:
    CONSOLE.print(f"Preparing {len(training)} training meetings.")
    sampler = Sampler(training, tokenize)
    steps = math.ceil((config.epochs or 1) * sampler.steps_an_epoch)
    steps = steps if config.epochs else max(steps, _FEWEST_STEPS)
    CONSOLE.print(f"Training for {steps} steps.")
    # Its weights are frozen, so they are rounded once, and not at every step.
    pretrained = pretrained_text_encoder(config.text_encoder).to(quickest_type(device))
    torch.manual_seed(0)
    network = Network(pretrained).to(device)
    start = config.start and config.start / ADAPTERS_FILE
    if start:
        network.load_state_dict(load_file(start), strict=False)
    adapters = [each for each in network.encoder.parameters() if each.requires_grad]
    optimizer = torch.optim.AdamW(adapters, config.rate, betas=(0.9, 0.98), fused=True)
    optimizer.add_param_group({"params": list(network.head.parameters()), "lr": _HEAD_RATE})
    checkpoint = checkpoint_path(work, "context", (config, start and checksum(start)), training)
    fit(network, optimizer, sampler.batch, partial(loss_of, network), steps, checkpoint)
    total = sampler.sources.total()
    shares = ", ".join(
        f"{name} {share / total:.0%}" for name, share in sampler.sources.most_common()
    )
    origin = f", on from the bundle {config.start.name}" if config.start else ""
    return (
        network.float(),
        f"{steps} steps at a rate of {config.rate}{origin}, drawn from {shares}.",
    )


def _write(network: Network, out: Path) -> None:
    adapters = {name: each.cpu().half() for name, each in network.learnt().items()}
    (out / ADAPTERS_FILE).write_bytes(save(adapters))
    lines = [Line(speaker, 0, 1, [0]) for speaker in "AB"]
    slots = relate(lines, np.array([1]), np.array([False]))
    example = {
        "vectors": torch.zeros(len(lines), 2 * network.encoder.config.hidden_size),
        **{name: torch.from_numpy(each) for name, each in slots._asdict().items()},
    }
    write_graph(out / HEAD_FILE, network.head, network.head.chances, example, {"vectors": 0})
