"""The models that all the meetings of one process share."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from hearhear.bundles import Bundle, load_bundle
from hearhear.models.vit import VideoEncoder
from hearhear.models.wav2vec2 import AudioEncoder
from hearhear.models.whisper import Whisper
from hearhear.pipeline.workers import Workers
from hearhear.signals import SAMPLE_RATE

ENGLISH_RECOGNISER = "openai/whisper-base.en"
MULTILINGUAL_RECOGNISER = "openai/whisper-base"


@dataclass(frozen=True)
class Models:
    """An encoder loads when it is first used, so a transcript needs none of them."""

    bundle: Bundle
    language: str
    recogniser_name: str
    workers: Workers

    @classmethod
    def load(
        cls, bundle_folder: Path | None = None, language: str = "en", recogniser: str | None = None
    ) -> Self:
        default = ENGLISH_RECOGNISER if language == "en" else MULTILINGUAL_RECOGNISER
        workers = Workers(threads=os.cpu_count() or 1)
        return cls(load_bundle(bundle_folder), language, recogniser or default, workers)

    @cached_property
    def recogniser(self) -> Whisper:
        return Whisper.load(self.recogniser_name, self.language)

    @cached_property
    def audio_encoder(self) -> AudioEncoder | None:
        encoding = self.bundle.audio
        return AudioEncoder.load(encoding) if encoding and self._is_understood else None

    @cached_property
    def video_encoder(self) -> VideoEncoder | None:
        encoding = self.bundle.video
        return VideoEncoder.load(encoding) if encoding and self._is_understood else None

    @property
    def _is_understood(self) -> bool:
        return self.language in self.bundle.languages

    def warm_up(self) -> None:
        """Fetch, export and load what speech needs, so that the first utterance does not wait."""
        silence = np.zeros(SAMPLE_RATE // 4, np.float32)
        self.recogniser.read(silence)
        if self.audio_encoder:
            self.audio_encoder.pool(silence)
        if self.video_encoder:
            self.video_encoder.encode(np.zeros((64, 64, 3), np.uint8))
