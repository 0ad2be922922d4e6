"""Runs WhisperLiveKit, the open streaming transcriber that we compare with, on one meeting."""

import asyncio
import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import websockets
from huggingface_hub import snapshot_download

from benchmarks.scoring import Row
from hearhear.bench.processes import Server, free_port, running
from hearhear.pipeline.models import default_recogniser
from hearhear.signals import SAMPLE_RATE
from hearhear.sources.folder import Person, find_people
from hearhear.sources.media import audio_frames

# Its other policy, `localagreement`, falls far behind on two cores.
_SETTINGS = (
    "--pcm-input --language en --model base.en --backend faster-whisper "
    "--backend-policy simulstreaming --asr-coalesce-min-s 3"
)
_CHUNK_SECONDS = 0.1
_WARM_UP = Path(__file__).parents[1] / "tests" / "speech" / "proposal.opus"


def checkpoints(venv: Path) -> tuple[Path, Path]:
    """Our default Whisper, as published and in faster-whisper's int8."""
    model = venv / "whisper-base.en"  # it takes the model for multilingual unless the name says so
    snapshot_download(
        default_recogniser("en", "cpu"), allow_patterns=["*.json", "*.safetensors"], local_dir=model
    )
    encoder = venv / "whisper-int8"
    if not encoder.exists():
        convert = ["--model", model, "--output_dir", encoder, "--copy_files", "tokenizer.json"]
        converter = venv / "bin" / "ct2-transformers-converter"
        subprocess.run([converter, *convert, "--quantization", "int8"], check=True)
    return model, encoder


@contextmanager
def serving(venv: Path) -> Iterator[tuple[Server, str]]:
    """`venv` is a virtual environment that holds whisperlivekit and transformers."""
    model, encoder = checkpoints(venv)
    port = free_port()
    command = [
        *(venv / "bin" / "wlk", "serve", "--host", "127.0.0.1", "--port", port, *_SETTINGS.split()),
        *("--encoder-model-path", encoder, "--decoder-model-path", model),
        *("--warmup-file", _WARM_UP, "--log-level", "ERROR"),
    ]
    env = os.environ | {"OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
    with running(list(map(str, command)), f"http://127.0.0.1:{port}/", env) as server:
        yield server, f"ws://127.0.0.1:{port}/asr"


async def transcribe(url: str, folder: Path) -> list[Row]:
    """Each committed word as a final utterance, with the time at which it was received."""
    people = await asyncio.gather(*(_stream(url, person) for person in find_people(folder)))
    return [word for words in people for word in words]


async def _stream(url: str, person: Person) -> list[Row]:
    words: list[tuple[str, float]] = []
    async with websockets.connect(url, proxy=None, ping_interval=None) as socket:
        began = time.monotonic()
        sending = asyncio.create_task(_send(socket, person, began))
        async for message in socket:
            update = json.loads(message)
            if update.get("type") == "ready_to_stop":
                break
            committed = " ".join(line.get("text") or "" for line in update.get("lines", []))
            # A word may still gain its punctuation, and keeps the time when it first showed.
            times = [at for _, at in words]
            now = time.monotonic() - began
            texts = committed.split() or [text for text, _ in words]
            words = [(text, times[n] if n < len(times) else now) for n, text in enumerate(texts)]
        await sending
    return [
        {"speaker": person.name, "start": number, "text": text, "received": received}
        for number, (text, received) in enumerate(words)
    ]


async def _send(socket: websockets.ClientConnection, person: Person, began: float) -> None:
    chunks = audio_frames(person.audio, round(_CHUNK_SECONDS * SAMPLE_RATE)) if person.audio else ()
    for number, chunk in enumerate(chunks, start=1):
        await asyncio.sleep(began + number * _CHUNK_SECONDS - time.monotonic())
        await socket.send((np.clip(chunk, -1, 1) * 32767).astype("<i2").tobytes())
    await socket.send(b"")
