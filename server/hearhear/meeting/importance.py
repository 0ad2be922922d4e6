"""Each utterance is scored as it ends, and once more when the answers to it are in."""

import math
from collections import deque
from collections.abc import Callable

from hearhear.events import Importance
from hearhear.meeting.features import HINDSIGHT_SECONDS
from hearhear.meeting.judge import Judgement, Thresholds
from hearhear.meeting.timeline import Scene, Timeline, Turn

_WORTH_REVISING = 0.05  # a score below this is left alone, which saves half of the second looks
_SENSITIVITY_RANGE = 4.0  # in log odds, from one end of the setting to the other


class Importances:
    def __init__(
        self, timeline: Timeline, judge: Callable[[Scene], Judgement], thresholds: Thresholds
    ) -> None:
        self._timeline = timeline
        self._judge = judge
        self._thresholds = thresholds
        self._boost = 1.0
        self._judgements: dict[str, Judgement] = {}
        self._unrevised: deque[Turn] = deque()

    def closed(self, turn: Turn, judgement: Judgement) -> list[Importance]:
        if (judgement.importance or 0) >= _WORTH_REVISING:
            self._unrevised.append(turn)
        return self._record(turn, judgement)

    def revise(self, now: float) -> list[Importance]:
        revised = []
        while self._unrevised and self._unrevised[0].end + HINDSIGHT_SECONDS <= now:
            turn = self._unrevised.popleft()
            if turn.text and (scene := self._timeline.scene(turn, HINDSIGHT_SECONDS)).after:
                revised += self._record(turn, self._judge(scene))
        return revised

    def struck(self, turn: Turn) -> list[Importance]:
        scored = self._judgements.pop(turn.id, None)
        return [Importance(id=turn.id, score=0, important=False)] if scored else []

    def set_sensitivity(self, value: float) -> list[Importance]:
        """The utterances whose flag this changes."""
        before = [self._event(id) for id in self._judgements]
        self._boost = math.exp(_SENSITIVITY_RANGE * (min(max(value, 0), 1) - 0.5))
        return [new for old in before if (new := self._event(old.id)) != old]

    def _record(self, turn: Turn, judgement: Judgement) -> list[Importance]:
        if judgement.importance is None or self._thresholds.important is None:
            return []
        self._judgements[turn.id] = judgement
        return [self._event(turn.id)]

    def _event(self, id: str) -> Importance:
        judgement, threshold = self._judgements[id], self._thresholds.important or 0
        score = judgement.importance or 0
        important = self._boost * score * (1 - threshold) >= threshold * (1 - score)
        tag = self._thresholds.tag(judgement.tags) if important else None
        return Importance(id=id, score=score, important=important, tag=tag)
