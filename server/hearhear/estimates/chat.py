"""Stances typed in a call's chat. It runs beside the talk, so no spoken line is judged by it."""

import re
from collections.abc import Callable
from dataclasses import replace

from hearhear.estimates.classifier import Prediction, Thresholds
from hearhear.estimates.features import BEFORE
from hearhear.estimates.observations import Speech
from hearhear.estimates.stances import stance_of
from hearhear.estimates.timeline import ContextWindow, Timeline, Turn
from hearhear.events import UNKNOWN_SPEAKER, Stance

_TONE = "[\U0001f3fb-\U0001f3ff\ufe0f]*"
_FOR = re.compile(f"(?:[\U0001f44d\u2795\U0001f4af]{_TONE} ?)+|\\+1(?!\\d)")
_AGAINST = re.compile(f"(?:[\U0001f44e\u2796]{_TONE} ?)+")
_IN_MIND_SECONDS = 60
_SECONDS_PER_LETTER, _LONGEST_SECONDS, _PAUSE_SECONDS = 0.06, 15, 0.5


class ChatStances:
    def __init__(
        self,
        timeline: Timeline,
        predict: Callable[[ContextWindow], Prediction],
        thresholds: Thresholds,
    ) -> None:
        self._timeline, self._predict, self._thresholds = timeline, predict, thresholds
        self._messages: dict[str, Turn] = {}

    def add(self, message: Speech) -> Turn:
        """The model learnt from speech, where words take time and nobody says "+1"."""
        words = _FOR.sub("I agree ", message.text, count=1) if _FOR.match(message.text) else ""
        text = words.strip() or message.text
        end = message.start + min(len(text) * _SECONDS_PER_LETTER, _LONGEST_SECONDS)
        turn = Turn(message.id, message.speaker, message.start, end, text, final=True)
        self._messages[turn.id] = turn
        return turn

    def typed(self, message: Speech) -> list[Stance]:
        turn = self.add(message)
        if not message.answers:
            return self._estimated(turn, self._in_mind(turn))
        quoted = self._messages.get(message.answers)
        if not (quoted and quoted.text) or quoted.speaker in (turn.speaker, UNKNOWN_SPEAKER):
            return []
        if _FOR.fullmatch(message.text) or _AGAINST.fullmatch(message.text):
            is_for = bool(_FOR.match(message.text))
            sure = Prediction(quoted, is_for, not is_for, evidence=("reaction",))
            return [stance_of(turn, sure, "support" if is_for else "oppose")]
        late = turn.start - quoted.end - _PAUSE_SECONDS
        just_said = replace(quoted, start=quoted.start + late, end=quoted.end + late, encodings={})
        return self._estimated(turn, [just_said])

    def _in_mind(self, turn: Turn) -> list[Turn]:
        turns = [*self._timeline.recent(), *[*self._messages.values()][-BEFORE:]]
        recent = (t for t in turns if t.start <= turn.start < t.end + _IN_MIND_SECONDS)
        worded = (t for t in recent if t is not turn and t.final and _has_words(t))
        return sorted(worded, key=lambda each: each.start)[-BEFORE:]

    def _estimated(self, turn: Turn, before: list[Turn]) -> list[Stance]:
        if not (before and _has_words(turn)):
            return []
        found = self._predict(ContextWindow(before, turn, []))
        label = self._thresholds.label(found.p_support, found.p_oppose)
        return [stance_of(turn, found, label)] if found.statement and label != "neutral" else []


def _has_words(turn: Turn) -> bool:
    return any(map(str.isalpha, turn.text)) and not re.fullmatch(r"https?://\S+", turn.text)
