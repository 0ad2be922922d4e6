"""Gives each turn to a voice as it comes, or to none where that is doubtful."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from hearhear.diarisation.turns import Turn
from hearhear.events import MOST_PEOPLE
from hearhear.signals import Vectors

# Two windows of one voice have a cosine of about 0.76, and of two voices about 0.52.
SAME_VOICE = 0.68
_SPREAD = 0.06  # of the cosine of one second of speech, which falls with the root of the time
_POSSIBLY_SAME, _FAINTLY_SAME = 0.63, 0.55
_MARGIN = 0.02  # by which the best voice must lead the next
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
        """The less that either has said, the more they must differ to be two people."""
        doubt: float = _SPREAD * (1 / self.seconds + 1 / other.seconds) ** 0.5
        return self.likeness(other) >= SAME_VOICE - doubt


def closest(voices: list[Voice], turn: Turn, *, are_all: bool = False) -> int | None:
    """If the voices `are_all` that there are, a fainter likeness will do."""
    least = _FAINTLY_SAME if are_all else _POSSIBLY_SAME
    scores = list(map(Voice.of([turn]).likeness, voices))
    second, best = sorted([0, 0, *scores])[-2:]
    return scores.index(best) if best >= max(least, second + _MARGIN) else None


class Voices:
    """They are numbered from 0, each once it has said enough."""

    def __init__(self) -> None:
        self._numbered: list[Voice] = []
        self._unnumbered: list[Voice] = []

    def guess(self, turn: Turn) -> int | None:
        """What `learn` would answer."""
        if (earlier := self._stranger(turn)) is None:
            return closest(self._numbered, turn)
        heard = sum(each.seconds for each in self._numbered)
        enough = min(LEAST_SHARE * heard, _ALWAYS_ENOUGH_SECONDS)
        is_enough = earlier.seconds + turn.seconds >= enough
        return len(self._numbered) if is_enough and len(self._numbered) < MOST_PEOPLE else None

    def learn(self, turn: Turn) -> int | None:
        number, heard = self.guess(turn), Voice.of([turn])
        if earlier := self._stranger(turn):
            others = [each for each in self._unnumbered if each is not earlier]
            self._unnumbered = others[-_MOST_UNNUMBERED:]
            (self._unnumbered if number is None else self._numbered).append(earlier + heard)
        elif number is not None and turn.seconds >= ENOUGH_SECONDS:
            self._numbered[number] += heard
        return number

    def _stranger(self, turn: Turn) -> Voice | None:
        """What else was said in the voice of a turn that is clearly none of the numbered ones."""
        heard = Voice.of([turn])
        if turn.seconds < ENOUGH_SECONDS or any(map(heard.may_be, self._numbered)):
            return None
        return max(filter(heard.may_be, self._unnumbered), key=heard.likeness, default=Voice())
