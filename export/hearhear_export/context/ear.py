"""The audio branch. It hears a short utterance, and stands in for its words before they come."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from rich.progress import track as with_progress
from torch import Tensor, nn
from torch.nn import functional

from hearhear.bundles.manifest import LABELS
from hearhear.meeting.features import TARGET
from hearhear.meeting.judge import Thresholds
from hearhear.models.wav2vec2 import AudioEncoding
from hearhear_export.context.examples import Track, balance
from hearhear_export.context.learning import Learner
from hearhear_export.context.network import WIDTH, Head
from hearhear_export.context.scenes import assemble, stretch
from hearhear_export.corpus.layout import Meeting
from hearhear_export.corpus.media import short_sounds
from hearhear_export.fitting import fit
from hearhear_export.progress import CONSOLE
from hearhear_export.scoring.early import commonness
from hearhear_export.scoring.tuning import with_early

_BATCH = 64
_EPOCHS = 16
_SHARES = 0.1, 0.25, 0.5
_LABELS_SAY = 0.1  # with real voices, this is where tone can be learnt


class Ear(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.layers = nn.Sequential(
            nn.Dropout(0.3),
            nn.Linear(width, 512),
            nn.GELU(),
            nn.Dropout(0.2),
            nn.Linear(512, WIDTH),
        )

    def forward(self, sounds: Tensor) -> Tensor:
        standard = (sounds - self.get_buffer("centre")) / self.get_buffer("spread")
        if self.training:  # a few synthetic voices are far more alike than people are
            standard = standard + 0.4 * torch.randn_like(standard)
        vectors: Tensor = self.layers(standard)
        return vectors

    def hear_one(self, audio: Tensor) -> dict[str, Tensor]:
        return {"vector": self(audio.mean(0, keepdim=True))[0]}


class Heard(NamedTuple):
    """Short utterances with their sound, and the frozen head's inputs for each."""

    sounds: Tensor
    kinds: Tensor
    weights: Tensor
    commonness: Tensor
    vectors: Tensor
    features: Tensor
    present: Tensor
    candidates: Tensor

    def judged(self, head: Head, target: Tensor | None = None) -> dict[str, Tensor]:
        vectors = self.vectors.float().clone()
        if target is not None:
            vectors[:, TARGET] = target
        logits: dict[str, Tensor] = head(vectors, self.features, self.present, self.candidates)
        return logits


@torch.no_grad()
def listen(learner: Learner, meetings: Sequence[Meeting], encoding: AudioEncoding) -> Heard | None:
    tracks = [Track(meeting, acts=()) for meeting in meetings]
    balance(tracks)
    parts = []
    for track in with_progress(tracks, "Pooling audio", console=CONSOLE):
        if sounds := short_sounds(track.meeting, encoding):
            targets = np.array(list(sounds))
            texts, scenes = assemble(
                [stretch(track, targets, ["end"] * len(targets), "recognised")]
            )
            vectors, *rest = learner.network.head_inputs(learner.packer(texts), scenes)
            pooled = np.stack([rows.mean(0) for rows in sounds.values()])
            usual = commonness(track.meeting, list(sounds))
            known = pooled, track.stance[targets], track.weight[targets] * usual, usual
            tensors = (torch.from_numpy(each).to(vectors.device) for each in known)
            parts.append((*tensors, vectors.half(), *rest))
    return Heard(*map(torch.cat, zip(*parts, strict=True))) if parts else None


def learn_to_hear(head: Head, heard: Heard, checkpoint: Path) -> Ear:
    """It learns to give the vector, and so the stance, that the words would have given."""
    torch.manual_seed(0)
    head.requires_grad_(False)
    ear = Ear(heard.sounds.shape[1]).to(heard.sounds.device)
    ear.get_buffer("centre").copy_(heard.sounds.mean(0))
    ear.get_buffer("spread").copy_(heard.sounds.std(0, correction=0) + 1e-4)

    def batch_at(step: int) -> Tensor:
        return torch.from_numpy(
            np.random.default_rng(step).integers(len(heard.sounds), size=_BATCH)
        )

    def loss_of(rows: Tensor) -> Tensor:
        batch = Heard(*(part[rows] for part in heard))
        vector = ear(batch.sounds).float()
        with torch.no_grad():
            by_words = batch.judged(head)["stance"].softmax(-1)
        by_sound = batch.judged(head, vector)["stance"]
        mistakes = functional.cross_entropy(by_sound, batch.kinds, reduction="none")
        return (
            functional.mse_loss(vector, batch.vectors[:, TARGET].float())
            + functional.cross_entropy(by_sound, by_words)
            + _LABELS_SAY * (mistakes * batch.weights).sum() / batch.weights.sum().clamp(min=1e-6)
        )

    optimizer = torch.optim.AdamW(ear.parameters(), 2e-3, weight_decay=0.1)
    fit(ear, optimizer, batch_at, loss_of, _EPOCHS * len(heard.sounds) // _BATCH + 1, checkpoint)
    return ear


@torch.no_grad()
def calibrate_ear(
    head: Head, ear: Ear, dev: Heard, thresholds: Thresholds
) -> tuple[float, Thresholds]:
    """The share of sound beside words, and how sure sound alone must be."""
    sound, words = ear(dev.sounds), dev.vectors[:, TARGET].float()
    mixed = {share: dev.judged(head, words.lerp(sound, share)) for share in _SHARES}

    def misfit(share: float) -> float:
        logits = mixed[share]["stance"] / head.temperature
        return float(
            (functional.cross_entropy(logits, dev.kinds, reduction="none") * dev.weights).sum()
        )

    share = min(_SHARES, key=misfit)
    early, final = (
        head.chances(logits)["stance"][:, : len(LABELS) - 1].cpu().numpy()
        for logits in (dev.judged(head, sound), mixed[share])
    )
    return share, with_early(thresholds, early, final, dev.commonness.cpu().numpy())
