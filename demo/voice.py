"""Speaks script.txt into one headset file for each part. Run it after changing the script."""

from pathlib import Path

import av
import numpy as np

from hearhear.signals import SAMPLE_RATE
from hearhear_export.voices.piper import speak

HERE = Path(__file__).parent
VOICES = {
    "Ana": "en_US-kristin-medium",
    "Ben": "en_US-john-medium",
    "Cleo": "en_GB-cori-high",
    "Dan": "en_US-norman-medium",
}
GAP_SECONDS = 0.45, 0.9
LEAK = 10 ** (-24 / 20)
NOISE = 10 ** (-66 / 20)


def main() -> None:
    random = np.random.default_rng(0)
    lines = [line.split(": ", 1) for line in (HERE / "script.txt").read_text().splitlines()]
    takes = {
        name: iter(speak([text for speaker, text in lines if speaker == name], voice))
        for name, voice in VOICES.items()
    }
    turns = []
    for speaker, _ in lines:
        take = next(takes[speaker])
        gap = round(random.uniform(*GAP_SECONDS) * SAMPLE_RATE)
        turns.append((speaker, np.pad(take * 0.5 / np.abs(take).max(), (gap, 0))))
    for name in VOICES:
        heard = np.concatenate([take * (1 if who == name else LEAK) for who, take in turns])
        write_opus(HERE / f"{name}.opus", heard + random.normal(0, NOISE, len(heard)))


def write_opus(path: Path, samples: np.ndarray) -> None:
    with av.open(path, "w") as container:
        stream = container.add_stream("libopus", SAMPLE_RATE, layout="mono", bit_rate=24_000)
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = SAMPLE_RATE
        container.mux(stream.encode(frame) + stream.encode(None))


if __name__ == "__main__":
    main()
