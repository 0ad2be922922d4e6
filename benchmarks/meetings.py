"""Word errors, delay, CPU and memory on meetings that have a transcript beside their folder.

An INPUT is one such folder, or a folder of them.
"""

import asyncio
import json
import subprocess
import time
from collections import defaultdict
from pathlib import Path

import psutil
import typer

from benchmarks import offline as full_window
from benchmarks import peer as whisperlivekit
from benchmarks import scoring
from benchmarks.scoring import Row, Runs, Transcriber
from hearhear.bench.processes import HEARHEAR, Server, serving
from hearhear.sources.folder import find_people

app = typer.Typer(help=__doc__, add_completion=False)


@app.command()
def replay(inputs: list[Path]) -> None:
    for folders in map(_meetings, inputs):
        began = time.monotonic()
        runs = [(folder, _events("replay", folder, "--events", "-")) for folder in folders]
        speed = _seconds(folders) / (time.monotonic() - began)
        _report_content(runs)
        print(f"WER: {scoring.error_rate([(f, scoring.finals(events)) for f, events in runs]):.1%}")
        print(f"speed, start-up included: {speed:.1f} times real time")


@app.command()
def offline(inputs: list[Path]) -> None:
    """The same Whisper in torch, with its full window, on the reference's own cuts."""
    for path in inputs:
        transcripts = [(folder, full_window.transcribe(folder)) for folder in _meetings(path)]
        print(f"{path.name}: WER {scoring.error_rate(transcripts):.1%}")


@app.command()
def feed(inputs: list[Path], rooms: int = 1, peer: Path | None = None) -> None:
    """With --peer, a virtual environment that holds WhisperLiveKit, it then runs that too."""
    for path in inputs:
        ours = _feed(_meetings(path), rooms)
        print(f"{path.name}, hearhear: {ours}", flush=True)
        if peer:
            theirs = _feed_peer(_meetings(path), peer)
            print(f"{path.name}, WhisperLiveKit: {theirs}")
            print(f"{path.name}, ratios: {ours.ratios_to(theirs)}", flush=True)


def _feed(folders: list[Path], rooms: int) -> Transcriber:
    runs, feeder_cpu = [], -sum(psutil.Process().cpu_times()[2:4])
    with serving(f"--rooms={rooms}") as (server, url):
        idle_cpu, idle_memory = server.cpu_seconds, server.megabytes
        for folder in folders:
            by_room = defaultdict(list)
            for event in _events("feed", folder, "--server", url, "--rooms", rooms):
                by_room[event["room"]].append(event)
            runs += [(folder, events) for events in by_room.values()]
        feeder_cpu += sum(psutil.Process().cpu_times()[2:4])
        result = _measured([(f, scoring.finals(events)) for f, events in runs], server, idle_cpu)
    _report_content(runs)
    delays = defaultdict(list)
    for _, events in runs:
        for kind, seconds in scoring.delays(events).items():
            delays[kind] += seconds
    for kind, seconds in delays.items():
        print(f"{kind}, p50 / p95 of {len(seconds)}: {scoring.percentiles(seconds)}")
    print(f"feed's own CPU: {feeder_cpu:.1f} s")
    print(f"server ready in {server.ready_seconds:.1f} s, with {idle_memory:.0f} MB")
    return result


def _feed_peer(folders: list[Path], venv: Path) -> Transcriber:
    with whisperlivekit.serving(venv) as (server, url):
        idle_cpu = server.cpu_seconds
        transcripts = [(f, asyncio.run(whisperlivekit.transcribe(url, f))) for f in folders]
        return _measured(transcripts, server, idle_cpu)


def _measured(transcripts: Runs, server: Server, idle_cpu: float) -> Transcriber:
    # Linux alone keeps the peak.
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in server.family)
    peak = sum(int(status.split("VmHWM:")[1].split()[0]) for status in statuses) / 1000
    cpu = server.cpu_seconds - idle_cpu
    return Transcriber.scored(transcripts, cpu / _seconds([f for f, _ in transcripts]), peak)


def _meetings(path: Path) -> list[Path]:
    is_one = path.with_suffix(".json").is_file()
    return [path] if is_one else sorted(filter(Path.is_dir, path.iterdir()))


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


if __name__ == "__main__":
    app()
