"""The models that all the meetings of one process share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np

from hearhear.bundles import Bundle, load_bundle
from hearhear.models.batching import Batcher
from hearhear.models.device import Device, DeviceChoice, DeviceName, choose_device
from hearhear.models.vit import VideoEncoder
from hearhear.models.voices import VoiceModels, is_installed
from hearhear.models.wav2vec2 import AudioEncoder
from hearhear.models.whisper import Request, Transcription, Whisper
from hearhear.pipeline.workers import Workers, usable_cores
from hearhear.signals import SAMPLE_RATE

RECOGNISERS = {"cpu": "openai/whisper-base", "cuda": "openai/whisper-small"}

_LARGEST_BATCH = 8  # each utterance of a batch keeps a thread waiting for the GPU
_SILENCE = np.zeros(SAMPLE_RATE // 4, np.float32)
_LEAST_P_SILENCE = 0.2

# One copy of each serves every room and language.
_whisper = cache(Whisper.load)
_audio_encoder = cache(AudioEncoder.load)
_video_encoder = cache(VideoEncoder.load)
_voices = cache(VoiceModels.load)


@cache
def _recogniser(name: str, device: DeviceName, language: str) -> Whisper:
    return _whisper(name, device).speaking(language)


@cache
def _batcher(recogniser: Whisper) -> Batcher[Request, Transcription]:
    return Batcher(recogniser.read_together)


@cache
def _knows_silence(recogniser: Whisper) -> bool:
    """large-v3-turbo and many fine-tuned checkpoints take everything for speech."""
    return recogniser.read(Request(_SILENCE)).p_no_speech > _LEAST_P_SILENCE


def default_recogniser(language: str, device: DeviceName) -> str:
    return RECOGNISERS[device] + (".en" if language == "en" else "")


@dataclass(frozen=True)
class Models:
    """An encoder loads when it is first used, so a transcript needs none of them."""

    bundle: Bundle
    language: str
    recogniser_name: str | None
    workers: Workers
    device: Device
    words_only: bool = False

    @classmethod
    def load(
        cls,
        bundle_folder: Path | None = None,
        language: str = "en",
        recogniser: str | None = None,
        device: DeviceChoice = "auto",
    ) -> Self:
        chosen = choose_device(device)
        threads = max(usable_cores(), _LARGEST_BATCH if chosen.name == "cuda" else 1)
        return cls(load_bundle(bundle_folder), language, recogniser, Workers(threads), chosen)

    def for_language(self, language: str) -> Self:
        """These models, warm, for a meeting in any language. It may have to download."""
        models = replace(self, language=language)
        models.warm_up()
        return models

    @cached_property
    def recogniser(self) -> Whisper:
        name = self.recogniser_name or default_recogniser(self.language, self.device.name)
        return _recogniser(name, self.device.name, self.language)

    def reader(self, *, live: bool) -> Callable[[Request], Transcription]:
        """Live requests may be batched. A replay's never are, since a batch changes rounding."""
        is_batched = live and self.device.name == "cuda"
        read = _batcher(self.recogniser) if is_batched else self.recogniser.read
        if self.recogniser_name is None or _knows_silence(self.recogniser):
            return read
        guard = _recogniser(
            default_recogniser(self.language, "cpu"), self.device.name, self.language
        )

        def guarded(request: Request) -> Transcription:
            return replace(read(request), p_no_speech=guard.read(request).p_no_speech)

        return guarded

    @property
    def multilingual_recogniser(self) -> Whisper:
        return _whisper(RECOGNISERS[self.device.name], self.device.name)

    @cached_property
    def audio_encoder(self) -> AudioEncoder | None:
        encoding = self.bundle.audio
        if encoding is None or not self._needs_encoders:
            return None
        return _audio_encoder(encoding, self.device.name)

    @property
    def pools_all_speech(self) -> bool:
        """Otherwise the bundle uses sound only to show a short reply's side before its words."""
        return self.bundle.manifest.short_audio is None and self.audio_encoder is not None

    @cached_property
    def video_encoder(self) -> VideoEncoder | None:
        encoding = self.bundle.video
        return _video_encoder(encoding) if encoding and self._needs_encoders else None

    @cached_property
    def voices(self) -> VoiceModels | None:
        return _voices() if is_installed() and not self.words_only else None

    @property
    def _needs_encoders(self) -> bool:
        return not self.words_only and self.language in self.bundle.languages

    def warm_up(self, *, live: bool = True) -> None:
        """Fetch, export and load what speech needs, so that the first utterance does not wait."""
        self.reader(live=False)(Request(_SILENCE))
        self.bundle.warm_up(self.language)
        if (live or self.pools_all_speech) and self.audio_encoder:
            self.audio_encoder.pool(_SILENCE)
        if self.voices:
            self.voices.embed(_SILENCE)
        if self.video_encoder:
            self.video_encoder.encode(np.zeros((64, 64, 3), np.uint8))
