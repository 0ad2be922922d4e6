"""What a participant who says nothing costs the server.

python -m benchmarks.receiving [--people N] [--camera FILE]
"""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import typer
from scipy.io import wavfile

from benchmarks.processes import free_port, running
from hearhear.signals import SAMPLE_RATE

HEARHEAR = [sys.executable, "-m", "hearhear"]
_SETTLING_SECONDS = 3
_HISS = 15  # about 67 dB under full scale


def main(people: int = 4, seconds: int = 20, camera: Path | None = None) -> None:
    """Everyone sends hiss and, with --camera, that film."""
    os.environ["HEARHEAR_ADMIN_TOKEN"] = secrets.token_hex()
    url = f"http://127.0.0.1:{(port := free_port())}"
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory() as folder:
        for number in range(people):
            length = (seconds + 2 * _SETTLING_SECONDS) * SAMPLE_RATE
            hiss = np.random.default_rng(number).normal(0, _HISS, length).astype(np.int16)
            wavfile.write(Path(folder, f"P{number}.wav"), SAMPLE_RATE, hiss)
            if camera:
                Path(folder, f"P{number}{camera.suffix}").symlink_to(camera.resolve())
        serve = [*HEARHEAR, "serve", "--port", str(port), "--data", data]
        with (
            running(serve, f"{url}/healthz", os.environ) as server,
            subprocess.Popen(
                [*HEARHEAR, "feed", folder, "--server", url], stdout=subprocess.PIPE
            ) as feed,
        ):
            feed.stdout.readline()  # the first event comes once everyone is connected
            time.sleep(_SETTLING_SECONDS)
            before = server.cpu_seconds
            time.sleep(seconds)
            share = (server.cpu_seconds - before) / seconds
            feed.terminate()
    print(f"{people} silent people: {share:.1%} of a core, {share / people:.2%} each")


if __name__ == "__main__":
    typer.run(main)
