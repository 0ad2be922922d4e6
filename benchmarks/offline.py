"""The anchor for accuracy: Whisper as published, told where each turn starts and ends."""

from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.scoring import Row, reference
from hearhear.pipeline.models import default_recogniser
from hearhear.signals import SAMPLE_RATE
from hearhear.sources.folder import find_people
from hearhear.sources.media import read_audio


@cache
def _whisper() -> tuple[Any, Any]:
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    name = default_recogniser("en", "cpu")
    model = WhisperForConditionalGeneration.from_pretrained(name)
    return WhisperProcessor.from_pretrained(name), model


def transcribe(folder: Path) -> list[Row]:
    processor, model = _whisper()
    sounds = {person.name: read_audio(person.audio) for person in find_people(folder)}

    def read(turn: Row) -> str:
        first, last = (round(turn[edge] * SAMPLE_RATE) for edge in ("start", "end"))
        cut = sounds[turn["speaker"]][first:last]
        features = processor(cut, sampling_rate=SAMPLE_RATE, return_tensors="pt").input_features
        return processor.batch_decode(model.generate(features), skip_special_tokens=True)[0]

    return [turn | {"text": read(turn)} for turn in reference(folder)]
