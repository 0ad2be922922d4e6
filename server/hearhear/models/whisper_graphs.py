"""Runs Whisper's graphs, at a cost that follows the length of the utterances.

Whisper expects 30 s of audio, and loses accuracy when its window is simply cut short. But the
padding is all one silence. So we keep a few of its frames, and weight attention to each by the
number that it stands for. They lie closest at both ends, where the encoder treats it most unevenly.

A batch is not padded either. Its rows lie end to end, and each attends only to its own utterance's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession, OrtValue

from hearhear.models.device import DeviceName
from hearhear.models.runtime import open_session
from hearhear.models.spectrogram import HOP, log_mel
from hearhear.signals import SAMPLE_RATE, Samples, Vectors

_FRAME_SAMPLES = 2 * HOP
FRAME_SECONDS = _FRAME_SAMPLES / SAMPLE_RATE
_TRAILING_FRAMES = 4  # the spectrogram's window and the convolutions reach this far
# Frames kept of the padding. With as few as base.en needs, multilingual base and turbo lose
# many of their words, so a checkpoint gets fewer only once it has been measured.
_STAND_INS, _FEWER_STAND_INS = 128, {"openai/whisper-base.en": 24}
_PEAK = 0.25  # every utterance is scaled to this, so that a microphone's gain changes no word
_NOBODY = -1
_RESULTS = "logits", "alignment"

Numbers = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Step:
    """Tokens that replace an utterance's text from `position` on, and which need logits."""

    tokens: Sequence[int]
    position: int
    wanted: Sequence[int]


@dataclass(frozen=True, slots=True)
class Row:
    """The logits of a next token, and the attention that it paid to each frame of the sound."""

    logits: Vectors
    attention: Vectors


class Graphs:
    def __init__(
        self, folder: Path, name: str, settings: Mapping[str, Any], device: DeviceName
    ) -> None:
        self.encoder = open_session(folder / "encoder.onnx", device)
        self.decoder = open_session(folder / "decoder.onnx", device)
        self.audio_names = [output.name for output in self.encoder.get_outputs()]
        self.text_names = [each.replace("audio", "text") for each in self.audio_names]
        self.window: int = settings["max_source_positions"]
        self.bands: int = settings["num_mel_bins"]
        count = _FEWER_STAND_INS.get(name, _STAND_INS)
        self.stand_ins = (1 - np.cos(np.linspace(0, np.pi, count))) / 2  # Chebyshev's nodes
        self._device = device

    def run(
        self,
        session: InferenceSession,
        inputs: Mapping[str, NDArray[Any] | OrtValue],
        outputs: Sequence[str],
    ) -> list[OrtValue]:
        """Keys and values stay on the device from step to step, and only results come back."""
        binding = session.io_binding()
        for name, value in inputs.items():
            bind = (
                binding.bind_ortvalue_input if type(value) is OrtValue else binding.bind_cpu_input
            )
            bind(name, value)
        for name in outputs:
            binding.bind_output(name, "cpu" if name in _RESULTS else self._device)
        session.run_with_iobinding(binding)
        return list(binding.get_outputs())


class Batch:
    """Some utterances, encoded, and the text so far of each."""

    def __init__(self, graphs: Graphs, utterances: Sequence[Samples]) -> None:
        self._graphs = graphs
        spectrograms, rows, positions, log_weights = zip(
            *(_windowed(samples, graphs) for samples in utterances), strict=True
        )
        firsts = np.cumsum([0, *(len(each) // 2 for each in spectrograms[:-1])])
        self._audio_owners = _owners(range(len(rows)), rows)
        self._frames = [len(samples) // _FRAME_SAMPLES + 1 for samples in utterances]
        self._log_weights = np.concatenate(log_weights)
        inputs = {
            "spectrogram": np.concatenate(spectrograms),
            "rows": np.concatenate(rows) + firsts[self._audio_owners],
            "positions": np.concatenate(positions),
            "audio_bias": self._audio_bias(self._audio_owners),
        }
        audio = graphs.run(graphs.encoder, inputs, graphs.audio_names)
        heads, _, width = audio[0].shape()
        no_text = dict.fromkeys(graphs.text_names, np.empty((heads, 0, width), np.float32))
        self._memory = dict(zip(graphs.audio_names, audio, strict=True)) | no_text
        self._text_owners = self._text_positions = np.empty(0, np.int64)

    def decode(self, steps: Mapping[int, Step]) -> list[list[Row]]:
        """The wanted rows of each step. Its key is the utterance's number."""
        tokens = [step.tokens for step in steps.values()]
        owners = _owners(list(steps), tokens)
        positions = np.concatenate([s.position + np.arange(len(s.tokens)) for s in steps.values()])
        for owner, step in steps.items():
            is_replaced = (self._text_owners == owner) & (self._text_positions >= step.position)
            self._text_owners[is_replaced] = _NOBODY
        self._text_owners = np.r_[self._text_owners, owners]
        self._text_positions = np.r_[self._text_positions, positions]
        is_seen = (self._text_owners == owners[:, None]) & (
            self._text_positions <= positions[:, None]
        )
        wanted = [np.flatnonzero(owners == owner)[step.wanted] for owner, step in steps.items()]
        inputs = {
            "tokens": np.concatenate(tokens, dtype=np.int64),
            "positions": positions.astype(np.int64),
            "wanted": np.concatenate(wanted),
            "text_bias": np.where(is_seen, np.float32(0), np.float32(-np.inf)),
            "audio_bias": self._audio_bias(owners),
        }
        graphs = self._graphs
        outputs = [*(f"next_{name}" for name in graphs.text_names), *_RESULTS]
        *text, logits, alignment = graphs.run(graphs.decoder, self._memory | inputs, outputs)
        self._memory.update(zip(graphs.text_names, text, strict=True))
        rows = zip(logits.numpy(), alignment.numpy(), strict=True)
        return [
            [
                Row(scores, heard[self._audio_owners == owner][: self._frames[owner]])
                for scores, heard in islice(rows, len(step.wanted))
            ]
            for owner, step in steps.items()
        ]

    def _audio_bias(self, owners: Numbers) -> Vectors:
        is_own = self._audio_owners == owners[:, None]
        return np.where(is_own, self._log_weights, np.float32(-np.inf))


def _owners(numbers: Sequence[int], parts: Sequence[Sequence[int] | Numbers]) -> Numbers:
    return np.repeat(numbers, [len(part) for part in parts])


def _windowed(samples: Samples, graphs: Graphs) -> tuple[Vectors, Numbers, Numbers, Vectors]:
    """The spectrogram, its frames to encode, where each stands, and the log of its weight."""
    kept = len(samples) // _FRAME_SAMPLES + _TRAILING_FRAMES
    scaled = samples * np.float32(_PEAK / max(np.abs(samples).max(), 1e-6))
    # Two frames more, because the convolutions see the edge in the very last one.
    padded = np.pad(scaled, (0, (kept + 2) * _FRAME_SAMPLES - len(samples)))
    places = np.r_[np.arange(kept), kept + (graphs.window - 1 - kept) * graphs.stand_ins]
    weights = np.gradient(np.r_[-1, places, graphs.window])[1:-1]
    positions = places.round().astype(np.int64)
    spectrogram = log_mel(padded, graphs.bands)
    return spectrogram, np.minimum(positions, kept), positions, np.log(weights, dtype=np.float32)
