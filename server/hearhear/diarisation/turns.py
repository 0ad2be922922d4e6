"""Cuts a stretch of speech where the speaker changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np

from hearhear.models.voices import NOBODY, OVERLAP, STEP_SECONDS, VoiceModels
from hearhear.signals import SAMPLE_RATE, Samples, Vectors

_CONTEXT_SECONDS = 10  # the segmentation was trained on this much
_SHORTEST_SECONDS = 0.25  # less holds no word
_LONG_OVERLAP_SECONDS = 0.8  # a "yeah" over someone's sentence is no reason to cut it in three
_NOT_ONE = NOBODY, OVERLAP


@dataclass(frozen=True, slots=True)
class Audio:
    """A channel's latest sound, up to the time `end`."""

    samples: Samples
    end: float

    @property
    def start(self) -> float:
        return self.end - len(self.samples) / SAMPLE_RATE

    def between(self, start: float, end: float) -> Samples:
        first, last = (max(round((at - self.start) * SAMPLE_RATE), 0) for at in (start, end))
        return self.samples[first:last]


@dataclass(frozen=True, slots=True)
class Span:
    """`label` is the segmentation's."""

    start: float
    end: float
    label: int


@dataclass(frozen=True, slots=True, eq=False)
class Turn:
    """`seconds` are those in which one person alone speaks. With none, it has no `embedding`.

    `before` is the talk just before it, which the segmentation labelled together with its `label`.
    """

    start: float
    end: float
    seconds: float = 0
    embedding: Vectors | None = None
    label: int = NOBODY
    before: tuple[Span, ...] = ()

    def sounds_like(self, earlier: "Turn") -> bool | None:
        """The segmentation's opinion, if it heard both."""
        heard: defaultdict[int, float] = defaultdict(float)
        for run in self.before:
            heard[run.label] += max(min(run.end, earlier.end) - max(run.start, earlier.start), 0)
        label, seconds = max(heard.items(), key=itemgetter(1), default=(NOBODY, 0))
        return label == self.label if seconds >= _SHORTEST_SECONDS else None


class Segmentation:
    """Who speaks from `start` to `end`, as heard with what came just before."""

    def __init__(
        self,
        models: VoiceModels,
        audio: Audio,
        start: float,
        end: float,
        context: float = _CONTEXT_SECONDS,
    ) -> None:
        self._models, self._audio = models, audio
        self._start, self._end = start, end
        self._zero = max(min(start, audio.end - context), audio.start)
        self._labels = models.who_speaks(audio.between(self._zero, audio.end))

    @cached_property
    def spans(self) -> list[Span]:
        """The spans leave no gap, so that no word is lost between two of them."""
        runs = _joined(run for run in self._runs(self._start, self._end) if run.label != NOBODY)
        runs = _joined(run for run in runs if self._is_long(run)) or [
            max(runs, key=lambda run: run.end - run.start, default=Span(0, 0, NOBODY))
        ]
        cuts = [self._start, *((a.end + b.start) / 2 for a, b in pairwise(runs)), self._end]
        return [Span(*ends, run.label) for ends, run in zip(pairwise(cuts), runs, strict=True)]

    def turn(self, span: Span) -> Turn:
        runs = list(self._runs(span.start, span.end))
        own = [run for run in runs if run.label == span.label and run.label not in _NOT_ONE]
        overlapped = _seconds(run for run in runs if run.label == OVERLAP)
        if _seconds(own) < max(overlapped, _SHORTEST_SECONDS):
            return Turn(span.start, span.end)
        samples = np.concatenate([self._audio.between(run.start, run.end) for run in own])
        before = tuple(r for r in self._runs(self._zero, span.start) if r.label not in _NOT_ONE)
        embedding = self._models.embed(samples)
        return Turn(span.start, span.end, _seconds(own), embedding, span.label, before)

    def _is_long(self, run: Span) -> bool:
        heard = _seconds(each for each in self._runs(run.start, run.end) if each.label == run.label)
        return heard >= (_LONG_OVERLAP_SECONDS if run.label == OVERLAP else _SHORTEST_SECONDS)

    def _runs(self, start: float, end: float) -> Iterator[Span]:
        first, last = (max(round((at - self._zero) / STEP_SECONDS), 0) for at in (start, end))
        at = self._zero + first * STEP_SECONDS
        for label, steps in groupby(self._labels[first:last].tolist()):
            yield Span(at, (at := at + len(list(steps)) * STEP_SECONDS), label)


def _joined(runs: Iterable[Span]) -> list[Span]:
    groups = [list(group) for _, group in groupby(runs, key=lambda run: run.label)]
    return [Span(group[0].start, group[-1].end, group[0].label) for group in groups]


def _seconds(runs: Iterable[Span]) -> float:
    return sum(run.end - run.start for run in runs)
