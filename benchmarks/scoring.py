"""Word errors and delays, from a meeting's events."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import jiwer
import numpy as np
from whisper_normalizer.english import EnglishTextNormalizer

Row = dict[str, Any]
Runs = list[tuple[Path, list[Row]]]

_normalised = EnglishTextNormalizer()
_SHORT_SECONDS = 2


@dataclass(frozen=True)
class Transcriber:
    """How one did on some meetings. `cores` is for one room."""

    error_rate: float
    delay: tuple[float, float]
    turns: int
    cores: float
    megabytes: float

    @classmethod
    def scored(cls, transcripts: Runs, cores: float, megabytes: float) -> Self:
        late = [d for folder, heard in transcripts for d in turn_delays(reference(folder), heard)]
        delay = tuple(np.percentile(late, [50, 95]))
        return cls(error_rate(transcripts), delay, len(late), cores, megabytes)

    def ratios_to(self, other: Self) -> str:
        return "delay {:.2f} / {:.2f}, CPU {:.2f}, memory {:.2f}".format(
            *np.divide(self.delay, other.delay),
            self.cores / other.cores,
            self.megabytes / other.megabytes,
        )

    def __str__(self) -> str:
        return (
            f"WER {self.error_rate:.1%}, end of turn to its last word "
            f"{self.delay[0]:.2f} / {self.delay[1]:.2f} s ({self.turns} turns), "
            f"{self.cores:.3f} of a core, peak memory {self.megabytes:.0f} MB"
        )


def reference(folder: Path) -> list[Row]:
    """The transcript beside a meeting's folder: speaker, start, end and text."""
    return json.loads(folder.with_suffix(".json").read_bytes())


def finals(events: Iterable[Row]) -> list[Row]:
    latest = {event["id"]: event for event in events if event["type"] == "utterance"}
    return [utterance for utterance in latest.values() if utterance["text"]]


def words_by_speaker(turns: Iterable[Row]) -> defaultdict[str, list[str]]:
    texts = defaultdict(list)
    for turn in sorted(turns, key=lambda turn: turn["start"]):
        texts[turn["speaker"]].append(turn["text"])
    return defaultdict(list, {who: _normalised(" ".join(t)).split() for who, t in texts.items()})


def word_errors(said: Iterable[Row], heard: Iterable[Row]) -> tuple[int, int]:
    """Errors and reference words. A word given to the wrong person counts twice."""
    truth, guess = words_by_speaker(said), words_by_speaker(heard)
    people = sorted(truth.keys() | guess.keys())
    counts = jiwer.process_words(
        [" ".join(truth[person]) for person in people],
        [" ".join(guess[person]) for person in people],
    )
    errors = counts.substitutions + counts.deletions + counts.insertions
    return errors, sum(map(len, truth.values()))


def error_rate(transcripts: Runs) -> float:
    counts = [word_errors(reference(folder), heard) for folder, heard in transcripts]
    return sum(errors for errors, _ in counts) / sum(words for _, words in counts)


def delays(events: list[Row]) -> dict[str, list[float]]:
    """Seconds from the end of speech until `feed` received each kind of event."""
    ends = {utterance["id"]: utterance["end"] for utterance in finals(events)}
    short = {u["id"] for u in finals(events) if u["end"] - u["start"] < _SHORT_SECONDS}
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for event in events:
        if event["id"] not in ends:
            continue
        late = event["received"] - ends[event["id"]]
        if event["type"] == "utterance" and event["final"]:
            found["final words"].setdefault(event["id"], late)
            if event["id"] in short:
                found["final words of a short one"].setdefault(event["id"], late)
        elif event["type"] == "importance":
            found["importance"].setdefault(event["id"], late)
        elif event["type"] == "stance":
            if event["id"] in short and event["label"] != "neutral":
                found["first mark of a short one"].setdefault(event["id"], late)
            if event["final"]:
                both_over = max(ends[event["id"]], ends.get(event["statement"], 0))
                found["final stance"].setdefault(event["id"], event["received"] - both_over)
    return {kind: list(by_id.values()) for kind, by_id in found.items()}


def turn_delays(said: list[Row], heard: list[Row]) -> list[float]:
    """From the end of each reference turn until its last word is final, where that word is right.

    It needs no times from the system, so any transcriber can be measured this way.
    """
    found = []
    for speaker in {turn["speaker"] for turn in said} & {turn["speaker"] for turn in heard}:
        truth, guess = _plain_words(said, speaker), _plain_words(heard, speaker)
        texts = (" ".join(word for word, _ in words) for words in (truth, guess))
        for run in jiwer.process_words(*texts).alignments[0]:
            for at in range(run.ref_start_idx, run.ref_end_idx) if run.type == "equal" else ():
                turn, answer = truth[at][1], guess[at - run.ref_start_idx + run.hyp_start_idx][1]
                if at + 1 == len(truth) or truth[at + 1][1] is not turn:
                    found.append(answer["received"] - turn["end"])
    return found


def _plain_words(turns: list[Row], speaker: str) -> list[tuple[str, Row]]:
    own = sorted((t for t in turns if t["speaker"] == speaker), key=lambda turn: turn["start"])
    return [(word, turn) for turn in own for word in re.findall(r"[\w']+", turn["text"].lower())]


def percentiles(seconds: list[float]) -> str:
    return "{:.2f} / {:.2f} s".format(*np.percentile(seconds, [50, 95]))
