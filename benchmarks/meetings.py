"""Word errors, delay, CPU and memory on meetings that have a transcript beside their folder.

python -m benchmarks.meetings replay FOLDER...
python -m benchmarks.meetings feed FOLDER... [--rooms N] [--peer VENV]
"""

import asyncio
import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil
import typer

from benchmarks import peer as whisperlivekit
from benchmarks import scoring
from benchmarks.processes import free_port, running
from benchmarks.scoring import Row, Runs
from hearhear.sources.folder import find_people

HEARHEAR = [sys.executable, "-m", "hearhear"]

app = typer.Typer(help=__doc__, add_completion=False)


@app.command()
def replay(folders: list[Path]) -> None:
    began = time.monotonic()
    runs = [(folder, _events("replay", folder, "--events", "-")) for folder in folders]
    speed = _seconds(folders) / (time.monotonic() - began)
    _report_content(runs)
    print(f"WER: {scoring.error_rate([(f, scoring.finals(events)) for f, events in runs]):.1%}")
    print(f"speed, start-up included: {speed:.1f} times real time")


@app.command()
def feed(folders: list[Path], rooms: int = 1, peer: Path | None = None) -> None:
    """With --peer, a virtual environment that holds WhisperLiveKit, it then runs that too."""
    os.environ["HEARHEAR_ADMIN_TOKEN"] = secrets.token_hex()
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as data:
        command = [*HEARHEAR, "serve", "--port", str(port), "--data", data]
        with running(command, f"{url}/healthz", os.environ) as server:
            idle_cpu, runs = server.cpu_seconds, []
            for folder in folders:
                by_room = defaultdict(list)
                for event in _events("feed", folder, "--server", url, "--rooms", rooms):
                    by_room[event["room"]].append(event)
                runs += [(folder, events) for events in by_room.values()]
            cpu, memory = server.cpu_seconds - idle_cpu, server.peak_megabytes
            feeder_cpu = sum(psutil.Process().cpu_times()[2:4])
    _report_content(runs)
    delays = defaultdict(list)
    for _, events in runs:
        for kind, seconds in scoring.delays(events).items():
            delays[kind] += seconds
    for kind, seconds in delays.items():
        print(f"{kind}, p50 / p95 of {len(seconds)}: {scoring.percentiles(seconds)}")
    print(f"feed's own CPU: {feeder_cpu:.1f} s; server ready in {server.ready_seconds:.1f} s")
    transcripts = [(folder, scoring.finals(events)) for folder, events in runs]
    _report_transcriber("hearhear", transcripts, cpu, memory)
    if peer:
        with whisperlivekit.serving(peer) as (server, url):
            idle_cpu = server.cpu_seconds
            transcripts = [(f, asyncio.run(whisperlivekit.transcribe(url, f))) for f in folders]
            cpu, memory = server.cpu_seconds - idle_cpu, server.peak_megabytes
        _report_transcriber("WhisperLiveKit", transcripts, cpu, memory)


def _events(*arguments: object) -> list[Row]:
    output = subprocess.check_output([*HEARHEAR, *map(str, arguments)])
    return [json.loads(line) for line in output.splitlines()]


def _seconds(folders: list[Path]) -> float:
    return sum(max(person.seconds for person in find_people(folder)) for folder in folders)


def _report_content(runs: Runs) -> None:
    for folder, events in runs:
        heard = scoring.finals(events)
        wrong, said = scoring.word_errors(scoring.reference(folder), heard)
        latest = {(event["type"], event["id"]): event for event in events}.values()
        labels = [event["label"] for event in latest if event["type"] == "stance"]
        given = {who: len(its) for who, its in sorted(scoring.words_by_speaker(heard).items())}
        print(
            f"{folder.name}: WER {wrong / said:.1%}, words {given}, "
            f"{labels.count('support')} support, {labels.count('oppose')} oppose, "
            f"{sum(event.get('important', 0) for event in latest)} flagged",
            *{event["message"] for event in events if event["type"] == "health"},
        )


def _report_transcriber(name: str, runs: Runs, cpu: float, memory: float) -> None:
    delays = [d for f, heard in runs for d in scoring.turn_delays(scoring.reference(f), heard)]
    cores = cpu / _seconds([folder for folder, _ in runs])
    print(
        f"{name}: WER {scoring.error_rate(runs):.1%}, "
        f"end of turn to its last word {scoring.percentiles(delays)} ({len(delays)} turns), "
        f"CPU {cpu:.1f} s ({cores:.3f} of a core a room), peak memory {memory:.0f} MB"
    )


if __name__ == "__main__":
    app()
