"""Audio augmentation: pitch and pace, room acoustics, and Opus with packet loss."""

import io
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from hearhear.signals import SAMPLE_RATE, Samples
from hearhear.sources.media import Downmixer

_OPUS_FRAME = SAMPLE_RATE // 50


def reshaped(samples: Samples, pitch: float, pace: float) -> Samples:
    """Higher by the factor `pitch`, formants included, and faster by the factor `pace`."""
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(sample_rate=SAMPLE_RATE, format="flt", layout="mono"),
        graph.add("asetrate", str(round(SAMPLE_RATE * pitch))),
        graph.add("aresample", str(SAMPLE_RATE)),
        graph.add("atempo", str(max(0.5, pace / pitch))),
        graph.add("abuffersink"),
    ).configure()
    graph.push(_frame(samples))
    graph.push(None)
    parts: list[NDArray[Any]] = []
    while True:
        try:
            frame = graph.pull()
        except av.EOFError:
            return np.concatenate(parts) if parts else samples
        assert isinstance(frame, av.AudioFrame)
        parts.append(frame.to_ndarray()[0])


def in_a_room(samples: Samples, random: np.random.Generator) -> Samples:
    """With some echo, a microphone's colour and steady noise."""
    from scipy import signal  # `evaluate` imports this file, and runs without the train extra

    tail = round(random.uniform(0.02, 0.3) * SAMPLE_RATE)
    echo = random.normal(size=tail) * np.exp(-6 * np.arange(tail) / tail)
    echo *= random.uniform(0, 0.5) / np.linalg.norm(echo)
    echo[0] = 1
    band = random.uniform(50, 300), random.uniform(3200, 7900)
    microphone = signal.butter(3, band, "bandpass", fs=SAMPLE_RATE, output="sos")
    heard = signal.sosfilt(microphone, signal.oaconvolve(samples, echo)[: len(samples)])
    noise = signal.lfilter([1], [1, -random.uniform(0, 0.98)], random.normal(size=len(samples)))
    level = np.abs(heard).max() / 5 * 10 ** (-random.uniform(18, 45) / 20)
    return np.asarray(heard + noise * level / noise.std(), np.float32)


def over_opus(samples: Samples, random: np.random.Generator) -> Samples:
    """Coded at some bit rate, with up to 3% of the packets lost."""
    encoder = av.CodecContext.create("libopus", "w")
    decoder = av.CodecContext.create("libopus", "r")
    assert isinstance(encoder, av.AudioCodecContext)
    assert isinstance(decoder, av.AudioCodecContext)
    encoder.sample_rate, encoder.layout, encoder.format = SAMPLE_RATE, "mono", "flt"
    encoder.bit_rate = int(random.integers(12_000, 48_000))
    encoder.options = {"compression_level": "3"}
    decoder.layout = "mono"
    loss = random.uniform(0, 0.03)
    downmixer = Downmixer()
    parts = [
        downmixer.convert(frame) * (random.random() > loss)
        for packet in (*encoder.encode(_frame(samples)), *encoder.encode(None))
        for frame in decoder.decode(packet)
    ]
    decoded: Samples = np.concatenate([*parts, np.zeros(_OPUS_FRAME, np.float32)])
    return decoded[: len(samples)]


def write_flac(samples: Samples, path: Path) -> None:
    """The file appears whole or not at all, so an interrupted run can trust what it finds."""
    buffer = io.BytesIO()
    with av.open(buffer, "w", format="flac") as container:
        stream = container.add_stream("flac", rate=SAMPLE_RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        container.mux([*stream.encode(_frame(np.clip(samples, -1, 1))), *stream.encode(None)])
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    draft.write_bytes(buffer.getvalue())
    draft.replace(path)


def _frame(samples: Samples) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "flt", "mono")
    frame.sample_rate = SAMPLE_RATE
    frame.pts = 0
    return frame
