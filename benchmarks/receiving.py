"""What a participant who says nothing costs the server.

python -m benchmarks.receiving [--people N] [--camera FILE]
"""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import typer
from scipy.io import wavfile

from hearhear.bench.processes import HEARHEAR, serving
from hearhear.signals import SAMPLE_RATE

_SETTLING_SECONDS = 3
_IDLE_SECONDS = 10
_HISS = 15  # about 67 dB under full scale


def main(people: int = 4, seconds: int = 20, camera: Path | None = None) -> None:
    """Everyone sends hiss and, with --camera, that film."""
    with tempfile.TemporaryDirectory() as folder:
        for number in range(people):
            length = (seconds + 2 * _SETTLING_SECONDS) * SAMPLE_RATE
            hiss = np.random.default_rng(number).normal(0, _HISS, length).astype(np.int16)
            wavfile.write(Path(folder, f"P{number}.wav"), SAMPLE_RATE, hiss)
            if camera:
                Path(folder, f"P{number}{camera.suffix}").symlink_to(camera.resolve())
        with (
            serving() as (server, url),
            subprocess.Popen(
                [*HEARHEAR, "feed", folder, "--server", url], stdout=subprocess.PIPE
            ) as feed,
        ):
            feed.stdout.readline()  # the first event comes once everyone is connected
            time.sleep(_SETTLING_SECONDS)
            before = server.cpu_seconds
            time.sleep(seconds)
            share = (server.cpu_seconds - before) / seconds
            feed.communicate()
            before = server.cpu_seconds
            time.sleep(_IDLE_SECONDS)
            idle = (server.cpu_seconds - before) / _IDLE_SECONDS
    print(
        f"{people} silent people: {share:.1%} of a core, of which the idle server takes "
        f"{idle:.1%}, so {(share - idle) / people:.2%} each"
    )


if __name__ == "__main__":
    typer.run(main)
