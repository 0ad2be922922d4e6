"""Cuts a benchmark's input out of a longer meeting that has a transcript beside its folder.

python -m benchmarks.inputs FOLDER OUT --start 120 [--start 300 ...] [--seconds 60] [--film FILE]
"""

import json
from itertools import cycle
from pathlib import Path

import numpy as np
import typer
from scipy.io import wavfile

from benchmarks import scoring
from hearhear.signals import SAMPLE_RATE
from hearhear.sources.folder import find_people
from hearhear.sources.media import read_audio


def main(
    folder: Path,
    out: Path,
    start: list[float] = typer.Option(),  # noqa: B008
    seconds: float = 60,
    film: list[Path] | None = None,
) -> None:
    """Each further --start seats the same people again, talking at the same time as the first."""
    out.mkdir(parents=True)
    said, films, turns = scoring.reference(folder), cycle(film or [None]), []
    for person in find_people(folder):
        pcm = (np.clip(read_audio(person.audio), -1, 1) * 32767).astype(np.int16)
        for number, wanted in enumerate(start, start=1):
            first, last = _between_turns(said, wanted), _between_turns(said, wanted + seconds)
            name = f"{person.name}{number}"
            cut = pcm[round(first * SAMPLE_RATE) : round(last * SAMPLE_RATE)]
            wavfile.write(out / f"{name}.wav", SAMPLE_RATE, cut)
            if own := next(films):
                (out / f"{name}{own.suffix}").symlink_to(own.resolve())
            turns += [
                turn | {"speaker": name, "start": turn["start"] - first, "end": turn["end"] - first}
                for turn in said
                if turn["speaker"] == person.name and first <= turn["start"] < last
            ]
    out.with_suffix(".json").write_text(json.dumps(turns), encoding="utf-8")


def _between_turns(said: list[scoring.Row], time: float) -> float:
    while ends := [turn["end"] for turn in said if turn["start"] - 0.1 < time < turn["end"]]:
        time = max(ends) + 0.1
    return time


if __name__ == "__main__":
    typer.run(main)
