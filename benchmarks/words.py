"""Word errors and CPU of a replay beside faster-whisper, on calls made worse in several ways."""

import json
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from scipy.io import wavfile

from benchmarks import scoring
from benchmarks.conditions import CONDITIONS
from benchmarks.peer import checkpoints
from benchmarks.scoring import Row
from hearhear.pipeline import Models
from hearhear.signals import SAMPLE_RATE
from hearhear.sources.media import read_audio
from hearhear.sources.replay import replay

_SHORT_WORDS = 3


def main(
    calls: list[Path],
    condition: Annotated[list[str] | None, typer.Option(help=", ".join(CONDITIONS))] = None,
    peer: Annotated[Path | None, typer.Option(help="A venv that holds the peers.")] = None,
    words_only: bool = False,
) -> None:
    """CPU leaves out the loading of models, for both."""
    models = replace(Models.load(), words_only=words_only)
    models.warm_up()
    for name in condition or CONDITIONS:
        with tempfile.TemporaryDirectory() as scratch:
            folders = [_written(call, name, at, Path(scratch)) for at, call in enumerate(calls)]
            began = time.process_time()
            heard = [scoring.finals(e.model_dump() for e in replay(f, models)) for f in folders]
            cpu = time.process_time() - began
            print(f"{name}, hearhear: {_scores(calls, heard)}, CPU {cpu:.1f} s", flush=True)
            if peer:
                script = Path(__file__).with_name("faster_whisper_peer.py")
                command = [peer / "bin" / "python", script, checkpoints(peer)[1], *folders]
                heard, theirs = json.loads(subprocess.check_output(command))
                costs = f"CPU {theirs:.1f} s, ratio {cpu / theirs:.2f}"
                print(f"{name}, faster-whisper: {_scores(calls, heard)}, {costs}", flush=True)


def _written(call: Path, condition: str, seed: int, scratch: Path) -> Path:
    sounds = {file.stem: read_audio(file) for file in sorted(call.iterdir())}
    length = max(map(len, sounds.values()))
    tracks = [np.pad(sound, (0, length - len(sound))) for sound in sounds.values()]
    (folder := scratch / call.name).mkdir()
    changed = CONDITIONS[condition](tracks, np.random.default_rng(seed))
    for name, track in zip(sounds, changed, strict=True):
        pcm = (track.clip(-1, 1) * 32767).round().astype(np.int16)
        wavfile.write(folder / f"{name}.wav", SAMPLE_RATE, pcm)
    return folder


def _scores(calls: list[Path], heard: list[list[Row]]) -> str:
    runs = list(zip(calls, heard, strict=True))
    captioned = [
        any(_overlap(turn, line) for line in lines)
        for call, lines in runs
        for turn in scoring.reference(call)
        if len(turn["text"].split()) <= _SHORT_WORDS
    ]
    return f"WER {scoring.error_rate(runs):.1%}, short turns {sum(captioned)} of {len(captioned)}"


def _overlap(turn: Row, line: Row) -> bool:
    is_then = line["start"] < turn["end"] and turn["start"] < line["end"]
    return bool(is_then and line["speaker"] == turn["speaker"])


if __name__ == "__main__":
    typer.run(main)
