"""Each utterance is scored as it ends, and once more when the answers to it are in."""

import re
from collections.abc import Callable, Iterable

from hearhear.estimates.classifier import Prediction, Thresholds
from hearhear.estimates.features import HINDSIGHT_SECONDS
from hearhear.estimates.timeline import ContextWindow, Timeline, Turn
from hearhear.events import UNKNOWN_SPEAKER
from hearhear.meeting.log import Score
from hearhear.meeting.phrasing import gives_to_another
from hearhear.spelling import UNSPACED, as_a_word

_WORTH_REVISING = 0.05  # what is less likely than this to be anything gets no second look


def _is_worth_revising(score: Score) -> bool:
    return max(score.score, score.p_topic, *score.tags.values()) >= _WORTH_REVISING


def _calls(text: str, name: str) -> bool:
    """Whether the text has the first part of the name, which is how people are addressed."""
    if not (first := re.match(r"\w\w+", name)):
        return False
    # Where a name has no space, its first two characters are usually the family name.
    return bool(re.search(as_a_word(first[0][:2] if UNSPACED.match(name) else first[0]), text))


class Importances:
    """Scores each utterance. `meeting/key_lines.py` then decides which are key."""

    def __init__(
        self,
        timeline: Timeline,
        predict: Callable[[ContextWindow], Prediction],
        thresholds: Thresholds,
    ) -> None:
        self._timeline = timeline
        self._predict = predict
        self._thresholds = thresholds
        self._unrevised: dict[str, Turn] = {}

    def restore(self, scores: Iterable[Score], now: float) -> None:
        for score in scores:
            turn = self._timeline[score.id]
            if turn.end + HINDSIGHT_SECONDS > now and _is_worth_revising(score):
                self._unrevised[turn.id] = turn

    def closed(self, turn: Turn, prediction: Prediction) -> list[Score]:
        self._unrevised.pop(turn.id, None)
        scores = self._score(turn, prediction)
        if any(map(_is_worth_revising, scores)):
            self._unrevised[turn.id] = turn
        return scores

    def revise(self, now: float) -> list[Score]:
        revised = []
        for turn in [t for t in self._unrevised.values() if t.end + HINDSIGHT_SECONDS <= now]:
            del self._unrevised[turn.id]
            if turn.text and (window := self._timeline.window(turn, HINDSIGHT_SECONDS)).after:
                revised += self._score(turn, self._predict(window))
        return revised

    def _score(self, turn: Turn, prediction: Prediction) -> list[Score]:
        thresholds = self._thresholds
        if prediction.importance is None or thresholds.important is None:
            return []
        tag = thresholds.tag(prediction.tags)
        subject = prediction.subject if tag == "decision" else None
        return [
            Score(
                id=turn.id,
                score=prediction.importance,
                threshold=thresholds.important,
                key_moment=thresholds.key_moment,
                tags=dict(prediction.tags),
                tag=tag,
                firm=tag is not None and thresholds.is_firm(tag, prediction.tags[tag]),
                outcome=prediction.outcome if tag == "decision" else None,
                settles=subject.id if subject else None,
                owner=self._owner(turn, prediction.owner) if tag == "action" else None,
                p_topic=prediction.topic,
                topic=thresholds.topic is not None and prediction.topic >= thresholds.topic,
            )
        ]

    def _owner(self, turn: Turn, guess: str | None) -> str | None:
        """The model never sees who has which name, so a task given by name goes by that."""
        named = [name for name in self._timeline.signals.people if _calls(turn.text, name)]
        is_given = guess != turn.speaker or gives_to_another(turn.text)
        owner = named[0] if len(named) == 1 and is_given else guess
        return None if owner == UNKNOWN_SPEAKER else owner
