"""The models that all the meetings of one process share."""

import os
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np

from hearhear.bundles import Bundle, load_bundle
from hearhear.models.device import Device, DeviceChoice, choose_device
from hearhear.models.vit import VideoEncoder
from hearhear.models.wav2vec2 import AudioEncoder
from hearhear.models.whisper import Whisper
from hearhear.pipeline.workers import Workers
from hearhear.signals import SAMPLE_RATE

ENGLISH_RECOGNISER = "openai/whisper-base.en"
MULTILINGUAL_RECOGNISER = "openai/whisper-base"

# One copy of each serves every room and language.
_whisper = cache(Whisper.load)
_audio_encoder = cache(AudioEncoder.load)
_video_encoder = cache(VideoEncoder.load)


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
        workers = Workers(threads=os.cpu_count() or 1)
        return cls(load_bundle(bundle_folder), language, recogniser, workers, choose_device(device))

    def for_language(self, language: str) -> Self:
        """These models, warm, for a meeting in any language. It may have to download."""
        models = replace(self, language=language)
        models.warm_up()
        return models

    @cached_property
    def recogniser(self) -> Whisper:
        default = ENGLISH_RECOGNISER if self.language == "en" else MULTILINGUAL_RECOGNISER
        return _whisper(self.recogniser_name or default).speaking(self.language)

    @cached_property
    def audio_encoder(self) -> AudioEncoder | None:
        encoding = self.bundle.audio
        return _audio_encoder(encoding) if encoding and self._needs_encoders else None

    @cached_property
    def video_encoder(self) -> VideoEncoder | None:
        encoding = self.bundle.video
        return _video_encoder(encoding) if encoding and self._needs_encoders else None

    @property
    def _needs_encoders(self) -> bool:
        return not self.words_only and self.language in self.bundle.languages

    def warm_up(self) -> None:
        """Fetch, export and load what speech needs, so that the first utterance does not wait."""
        silence = np.zeros(SAMPLE_RATE // 4, np.float32)
        self.recogniser.read(silence)
        if self.audio_encoder:
            self.audio_encoder.pool(silence)
        if self.video_encoder:
            self.video_encoder.encode(np.zeros((64, 64, 3), np.uint8))
