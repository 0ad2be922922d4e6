"""Gathers utterances into statements, and keeps where each person stands on each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from hearhear.events import Importance, Label, Stance, Statement
from hearhear.meeting.timeline import Turn

_SAME_POINT_PAUSE_SECONDS = 2.5
_LONGEST_POINT_SECONDS = 30.0  # so that one "I agree" does not cover a whole presentation


class _Answer(NamedTuple):
    firm: bool
    at: float
    stance: Stance

    @property
    def silent(self) -> bool:
        return self.stance.response is None and self.stance.evidence == ("gesture",)


@dataclass(slots=True)
class _Point:
    turns: list[Turn]
    audience: tuple[str, ...]
    answers: dict[str, _Answer] = field(default_factory=dict)
    shown: Statement | None = None


class Tally:
    """A statement is announced once it is flagged or answered, and again whenever it changes."""

    def __init__(self, bare_words: Iterable[str]) -> None:
        self._bare_words = sorted({_letters(word) for word in bare_words} - {""})
        self._points: dict[str, _Point] = {}
        self._unfinished: dict[str, _Point] = {}

    def add_turn(self, turn: Turn, present: Iterable[str]) -> list[Statement]:
        audience = tuple(name for name in present if name != turn.speaker)
        point = self._unfinished.get(turn.speaker)
        if self._is_bare(turn.text):
            point = _Point([turn], audience)
        else:
            if point and _continues(point, turn):
                point.turns.append(turn)
                point.audience = audience
            else:
                point = _Point([turn], audience)
            # Whoever takes the floor ends the others' points.
            self._unfinished = {turn.speaker: point}
        self._points[turn.id] = point
        return _announce(point) if point.shown else []

    def add_stance(self, stance: Stance, response: Turn | None, at: float) -> list[Statement]:
        """A stance replaces an earlier one with its id. Only final ones count."""
        point = self._points.get(stance.statement)
        if point is None or not stance.final:
            return []
        firm = response is None or stance.label == "oppose" or not self._is_bare(response.text)
        point.answers[stance.id] = _Answer(firm, at, stance)
        return _announce(point) if point.shown or stance.label != "neutral" else []

    def add_importance(self, importance: Importance) -> list[Statement]:
        return _announce(self._points[importance.id]) if importance.important else []

    def _is_bare(self, text: str) -> bool:
        """Whether it is made of bare words alone. Not every language puts spaces between them."""
        letters = _letters(text)
        reached = {0}
        for at in range(len(letters)):
            if at in reached:
                reached |= {at + len(w) for w in self._bare_words if letters.startswith(w, at)}
        return len(letters) in reached


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _continues(point: _Point, turn: Turn) -> bool:
    return (
        turn.start - point.turns[-1].end <= _SAME_POINT_PAUSE_SECONDS
        and turn.end - point.turns[0].start <= _LONGEST_POINT_SECONDS
    )


def _positions(answers: Iterable[_Answer]) -> dict[str, _Answer]:
    """Each person's latest answer, except that a bare "okay" never overrules a firm one."""
    ranked = sorted(answers, key=lambda answer: (answer.firm, answer.at))
    return {each.stance.speaker: each for each in ranked if each.stance.label != "neutral"}


def _holding(positions: dict[str, _Answer], label: Label) -> tuple[str, ...]:
    return tuple(sorted(name for name, each in positions.items() if each.stance.label == label))


def _announce(point: _Point) -> list[Statement]:
    answers = point.answers.values()
    said = _positions(each for each in answers if not each.silent)
    silent = _positions(each for each in answers if each.silent)
    status: Literal["agreed", "contested", "unanswered"] = "unanswered"
    if _holding(said, "oppose"):
        status = "contested"
    elif any(answer.firm for answer in said.values()):
        status = "agreed"
    statement = Statement(
        id=point.turns[0].id,
        speaker=point.turns[0].speaker,
        utterances=tuple(turn.id for turn in point.turns),
        supporters=_holding(said, "support"),
        opponents=_holding(said, "oppose"),
        unanswered=tuple(sorted(set(point.audience) - said.keys())),
        status=status,
        nodded=_holding(silent, "support"),
        shook_head=_holding(silent, "oppose"),
    )
    changed, point.shown = statement != point.shown, statement
    return [statement] if changed else []
