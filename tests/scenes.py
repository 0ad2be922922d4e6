"""Tiny meetings in synthetic voices: who says which line of tests/speech, and when."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.io import wavfile
from scipy.signal import fftconvolve

from hearhear.signals import SAMPLE_RATE
from hearhear.sources.media import read_audio

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/data is absent")

AGREEMENT = ("Ana", 0.5, "proposal"), ("Ben", 6, "agree")


@cache
def line(name):
    return read_audio(ROOT / "tests" / "speech" / f"{name}.opus")


def gain(decibels):
    return np.float32(10 ** (decibels / 20))


def scene(*turns, seconds=10, silent=(), leak_db=-200, leak_delay=0.0, noise_db=-68):
    """Each turn is (speaker, start, line). Gives what each person's microphone hears."""
    length = round(seconds * SAMPLE_RATE)
    voices = {name: np.zeros(length, np.float32) for name in [*(t[0] for t in turns), *silent]}
    for speaker, start, name in turns:
        at = round(start * SAMPLE_RATE)
        voices[speaker][at : at + len(line(name))] += line(name)
    random = np.random.default_rng(0)
    return {
        name: voice
        + gain(leak_db) * np.roll(sum(voices.values()) - voice, round(leak_delay * SAMPLE_RATE))
        + gain(noise_db) * random.standard_normal(length, np.float32)
        for name, voice in voices.items()
    }


def reverberant(voice, random, echo=1.0):
    """As heard across a room that rings for 0.4 s. `echo` is its size beside the direct sound."""
    time = np.arange(round(0.4 * SAMPLE_RATE)) / SAMPLE_RATE
    response = random.standard_normal(len(time)) * 10 ** (-3 * time / 0.4) * (time > 0.003)
    response *= echo / np.linalg.norm(response)
    response[0] = 1
    return fftconvolve(voice, response / np.linalg.norm(response))[: len(voice)].astype(np.float32)


def across_a_table(voices, seed=0):
    """Open laptops: each hears the others 3 to 6 dB down, and sends up to 100 ms late."""
    random = np.random.default_rng(seed)

    def laptop(own):
        heard = sum(
            reverberant(voice, random, 0.5)
            if name == own
            else reverberant(voice, random) * gain(random.uniform(-6, -3))
            for name, voice in voices.items()
        )
        heard += gain(-62) * random.standard_normal(len(heard), np.float32)
        return np.roll(heard, random.integers(SAMPLE_RATE // 10))

    return {name: laptop(name) for name in voices}


def write_folder(folder, microphones):
    folder.mkdir(exist_ok=True)
    for name, samples in microphones.items():
        pcm = (np.clip(samples, -1, 1) * 32767).astype(np.int16)
        wavfile.write(folder / f"{name}.wav", SAMPLE_RATE, pcm)
    return folder


def latest(events, kind):
    """The last word on each id of one type, from events as models or as JSON objects."""
    rows = (event if isinstance(event, dict) else event.model_dump() for event in events)
    return list({row["id"]: row for row in rows if row["type"] == kind}.values())


def words(text):
    return "".join(c for c in text.lower() if c.isalnum() or c == " ").split()


def words_by_speaker(events):
    said = {}
    for utterance in latest(events, "utterance"):
        if spoken := words(utterance["text"]):
            said.setdefault(utterance["speaker"], []).extend(spoken)
    return {speaker: " ".join(spoken) for speaker, spoken in said.items()}


def marks(events):
    said = {utterance["id"]: utterance for utterance in latest(events, "utterance")}
    return {
        (stance["speaker"], stance["label"], said[stance["statement"]]["speaker"])
        for stance in latest(events, "stance")
        if stance["label"] != "neutral"
    }
