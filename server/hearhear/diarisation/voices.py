"""Gives each turn to a voice as it comes, or to none where that is doubtful."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Self

import numpy as np

from hearhear.diarisation.turns import Turn
from hearhear.events import MOST_PEOPLE
from hearhear.signals import Vectors

# Two windows of one voice have a cosine of about 0.76, and of two voices about 0.52.
_SAME_VOICE = 0.71
_SPREAD = 0.1  # of the cosine of one second of speech, which falls with the root of the time
_SURE_SECONDS = 12  # and no further after this, since a voice changes with its mood
_POSSIBLY_SAME = 0.58
_MARGIN = 0.02  # by which the best voice must lead the next
# What the segmentation's opinion of two turns is worth. It joins voices more often than it splits.
_OPINION = {True: 0.02, False: -0.08}
_MOST_RECENT = 16  # more turns than it hears at once
ENOUGH_SECONDS = 0.6  # less cannot show a new voice
# Laughs and coughs match nobody, so the longer the talk, the more a new voice has to say.
LEAST_SHARE, _ALWAYS_ENOUGH_SECONDS = 0.02, 2
_MOST_UNNUMBERED = 8


@dataclass(frozen=True, eq=False, slots=True)
class Voice:
    """`total` is the sum of its turns' embeddings, each times its seconds."""

    total: Vectors | float = 0
    seconds: float = 0

    @classmethod
    def of(cls, turns: Iterable[Turn]) -> Self:
        heard = [(turn.embedding, turn.seconds) for turn in turns if turn.embedding is not None]
        return cls(sum(each * seconds for each, seconds in heard), sum(s for _, s in heard))

    def __add__(self, other: "Voice") -> "Voice":
        return Voice(self.total + other.total, self.seconds + other.seconds)

    def likeness(self, other: "Voice") -> float:
        return float(np.sum(self.total * other.total)) / (self.seconds * other.seconds or 1)

    def may_be(self, other: "Voice") -> bool:
        return self.likeness(other) >= least_likeness(self.seconds, other.seconds)


def least_likeness(*seconds: float) -> float:
    """Of two samples of one voice. The shorter they are, the more they may differ."""
    return _SAME_VOICE - _SPREAD * math.sqrt(sum(1 / min(s, _SURE_SECONDS) for s in seconds))


def closest(likenesses: list[float]) -> int | None:
    second, best = sorted([0, 0, *likenesses])[-2:]
    return likenesses.index(best) if best >= max(_POSSIBLY_SAME, second + _MARGIN) else None


class Voices:
    """They are numbered from 0, each once it has said enough."""

    def __init__(self) -> None:
        self._numbered: list[Voice] = []
        self._unnumbered: list[Voice] = []
        self._recent: deque[tuple[Turn, int]] = deque(maxlen=_MOST_RECENT)

    def guess(self, turn: Turn) -> int | None:
        """What `learn` would answer."""
        if (earlier := self._stranger(turn)) is None:
            return closest(self._likenesses(turn))
        heard = sum(each.seconds for each in self._numbered)
        enough = min(LEAST_SHARE * heard, _ALWAYS_ENOUGH_SECONDS)
        is_enough = earlier.seconds + turn.seconds >= enough
        return len(self._numbered) if is_enough and len(self._numbered) < MOST_PEOPLE else None

    def learn(self, turn: Turn) -> int | None:
        number, heard = self.guess(turn), Voice.of([turn])
        if turn.seconds < ENOUGH_SECONDS:
            return number
        if earlier := self._stranger(turn):
            others = [each for each in self._unnumbered if each is not earlier]
            self._unnumbered = others[-_MOST_UNNUMBERED:]
            (self._unnumbered if number is None else self._numbered).append(earlier + heard)
        elif number is not None:
            self._numbered[number] += heard
        if number is not None:
            self._recent.append((turn, number))
        return number

    def _likenesses(self, turn: Turn) -> list[float]:
        """To each numbered voice."""
        opinions: list[list[float]] = [[] for _ in self._numbered]
        for earlier, number in self._recent:
            if (is_alike := turn.sounds_like(earlier)) is not None:
                opinions[number].append(_OPINION[is_alike])
        heard = Voice.of([turn])
        return [
            heard.likeness(voice) + fmean(opinion or [0])
            for voice, opinion in zip(self._numbered, opinions, strict=True)
        ]

    def _stranger(self, turn: Turn) -> Voice | None:
        """What else was said in the voice of a turn that is clearly none of the numbered ones."""
        if turn.seconds < ENOUGH_SECONDS or any(
            likeness >= least_likeness(turn.seconds, voice.seconds)
            for voice, likeness in zip(self._numbered, self._likenesses(turn), strict=True)
        ):
            return None
        heard = Voice.of([turn])
        return max(filter(heard.may_be, self._unnumbered), key=heard.likeness, default=Voice())
