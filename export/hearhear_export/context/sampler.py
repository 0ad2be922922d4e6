"""Chooses the stretches of talk that each training step reads."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from hearhear.corpus_layout import Meeting
from hearhear.estimates.features import accompanies
from hearhear.estimates.passages import PASSAGE_SECONDS, Line
from hearhear.models.text import LineTokenizer
from hearhear.spelling import spoken_length
from hearhear_export.context.targets import Targets, targets_of
from hearhear_export.corpus.mishearing import misheard
from hearhear_export.corpus.spelling import spelt

STRETCHES_A_STEP = 2
_STRETCH_CHARACTERS = 2400  # about 600 tokens, or three minutes
# A stretch is read once an epoch if it has five labelled cases, twice if it has twenty, and one
# time in eight if it has none.
_USUAL_CASES = 5
_NO_CASES = 0.08
# Beside meetings that have a labelling, each source without one gets this many stretches.
_LOOSE_SHARE = 0.1
_FEWEST_LOOSE = 100

Form = Literal["reference", "misheard", "bare"]
_FORMS: dict[Form, float] = {"reference": 0.53, "misheard": 0.4, "bare": 0.07}


class _Stretch(NamedTuple):
    meeting: int
    start: float
    end: float


class Example(NamedTuple):
    lines: list[Line]
    targets: list[Targets]
    first: int
    """The place of the first line in its meeting."""


class Sampler:
    """A step's batch depends on its number alone, so that a run can resume."""

    def __init__(self, meetings: Sequence[Meeting], tokenize: LineTokenizer) -> None:
        self._meetings, self._tokenize = meetings, tokenize
        self._in_form = cache(self._prepare)
        self._dice = random.Random(0)
        self._drawn: list[_Stretch] = []
        while not self._drawn:  # by chance, every stretch of a small corpus can be skipped
            self._drawn = self._epoch()
        self.steps_an_epoch = len(self._drawn) / STRETCHES_A_STEP
        self.sources = Counter(meetings[each.meeting].source for each in self._drawn)
        """The stretches of each in an epoch."""

    def batch(self, step: int) -> list[Example]:
        first, end = step * STRETCHES_A_STEP, (step + 1) * STRETCHES_A_STEP
        while len(self._drawn) < end:
            self._drawn += self._epoch()
        dice = random.Random(step)
        return [self._example(stretch, dice) for stretch in self._drawn[first:end]]

    def _epoch(self) -> list[_Stretch]:
        """Every meeting cut afresh and shuffled, less most of the stretches with no label."""
        complete: list[_Stretch] = []
        loose: dict[str, list[_Stretch]] = defaultdict(list)
        for place, meeting in enumerate(self._meetings):
            (complete if meeting.labellings else loose[meeting.source]).extend(self._kept(place))
        most = max(_FEWEST_LOOSE, round(_LOOSE_SHARE * len(complete)))
        for stretches in loose.values():
            self._dice.shuffle(stretches)
            del stretches[most if complete else len(stretches) :]
        epoch = list(chain(complete, *loose.values()))
        self._dice.shuffle(epoch)
        return epoch

    def _kept(self, place: int) -> Iterator[_Stretch]:
        meeting, targets = self._in_form(place, "reference")
        said, density = meeting.utterances, np.mean([each.density for each in targets], axis=0)
        read = np.cumsum([spoken_length(each.text) + 4 for each in said])
        count = max(1, round(read[-1] / _STRETCH_CHARACTERS))
        shifted = count * read / read[-1] + self._dice.uniform(-0.5, 0.5)
        numbers = np.clip(shifted.astype(int), 0, count - 1)
        for number in np.unique(numbers):
            lines = np.flatnonzero(numbers == number)
            reads = (max(density[lines].sum(), _NO_CASES) / _USUAL_CASES) ** 0.5
            for _ in range(int(reads + self._dice.random())):
                yield _Stretch(place, said[lines[0]].start, said[lines[-1]].start)

    def _prepare(self, place: int, form: Form) -> tuple[Meeting, list[Targets]]:
        whole = self._meetings[place]
        meeting = misheard(whole) if form == "misheard" else whole
        # More lines have no label in a finer cut, which would lower all of its chances.
        return meeting, targets_of(
            meeting, (len(meeting.utterances) / len(whole.utterances)) ** 0.5
        )

    def _example(self, stretch: _Stretch, dice: random.Random) -> Example:
        (form,) = dice.choices(list(_FORMS), list(_FORMS.values()))
        meeting, targets = self._in_form(stretch.meeting, form)
        starts = [said.start for said in meeting.utterances]
        end = max(1, int(np.searchsorted(starts, stretch.end, "right")))
        first = min(end - 1, int(np.searchsorted(starts, stretch.start)))
        # So that passages begin at other places each time.
        shift = dice.uniform(0, PASSAGE_SECONDS / 2) - starts[first]
        gestures = meeting.gestures if dice.random() < 0.5 else ()  # many rooms have no cameras
        lines = []
        for said in meeting.utterances[first:end]:
            text = spelt(said.text, "bare") if form == "bare" else said.text
            moves = {
                each.kind
                for each in gestures
                if each.speaker == said.speaker and accompanies(each.end, said.start, said.end)
            }
            times, tokens = (said.start + shift, said.end + shift), self._tokenize(text)
            lines.append(Line(said.speaker, *times, tokens, "nod" in moves, "shake" in moves))
        return Example(lines, targets, first)
