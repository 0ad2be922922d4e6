"""Each utterance is scored as it ends, and once more when the answers to it are in."""

from collections import deque
from collections.abc import Callable

from hearhear.events import Importance
from hearhear.meeting.features import HINDSIGHT_SECONDS
from hearhear.meeting.judge import Judgement, Thresholds
from hearhear.meeting.timeline import Scene, Timeline, Turn

_WORTH_REVISING = 0.05  # a score below this is left alone, which saves half of the second looks


class Importances:
    def __init__(
        self, timeline: Timeline, judge: Callable[[Scene], Judgement], thresholds: Thresholds
    ) -> None:
        self._timeline = timeline
        self._judge = judge
        self._thresholds = thresholds
        self._unrevised: deque[Turn] = deque()

    def closed(self, turn: Turn, judgement: Judgement) -> list[Importance]:
        if (judgement.importance or 0) >= _WORTH_REVISING:
            self._unrevised.append(turn)
        return self._announce(turn, judgement)

    def revise(self, now: float) -> list[Importance]:
        revised = []
        while self._unrevised and self._unrevised[0].end + HINDSIGHT_SECONDS <= now:
            turn = self._unrevised.popleft()
            scene = self._timeline.scene(turn, HINDSIGHT_SECONDS)
            if scene.after:
                revised += self._announce(turn, self._judge(scene))
        return revised

    def _announce(self, turn: Turn, judgement: Judgement) -> list[Importance]:
        score, threshold = judgement.importance, self._thresholds.important
        if score is None or threshold is None:
            return []
        important = score >= threshold
        tag = self._thresholds.tag(judgement.tags) if important else None
        return [Importance(id=turn.id, score=score, important=important, tag=tag)]
