"""Where a head points, against its owner's resting pose."""

from collections import deque
from statistics import median
from typing import Literal

from hearhear.video.pose import Pose

Direction = Literal["front", "left", "right", "down"]

_SIDE_DEGREES = 18
_DOWN_DEGREES = 12
_HOLD_SECONDS = 0.4  # longer than the dip of a nod
_REST_SAMPLE_SECONDS = 0.5
_REST_SAMPLES = 240  # two minutes, so that a moved camera or chair is forgotten


class GazeTracker:
    def __init__(self) -> None:
        self._rest_samples: deque[Pose] = deque(maxlen=_REST_SAMPLES)
        self._rest = Pose(0, 0)
        self._sampled = float("-inf")
        self._candidate: Direction | None = None
        self.direction: Direction | None = None
        self.since = 0.0

    def update(self, time: float, pose: Pose | None) -> bool:
        """Whether `direction` changed. It is None with no face."""
        direction = self._classify(time, pose) if pose else None
        if direction != self._candidate:
            self._candidate, self.since = direction, time
        if direction == self.direction or time - self.since < _HOLD_SECONDS:
            return False
        self.direction = direction
        return True

    def _classify(self, time: float, pose: Pose) -> Direction:
        if time - self._sampled >= _REST_SAMPLE_SECONDS:
            self._sampled = time
            self._rest_samples.append(pose)
            self._rest = Pose(
                median(sample.pitch for sample in self._rest_samples),
                median(sample.yaw for sample in self._rest_samples),
            )
        turn = pose.yaw - self._rest.yaw
        if abs(turn) > _SIDE_DEGREES:
            return "left" if turn > 0 else "right"
        return "down" if pose.pitch - self._rest.pitch > _DOWN_DEGREES else "front"
