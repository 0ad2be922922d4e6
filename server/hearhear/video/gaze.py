"""Where a head points, against its owner's resting pose."""

import math
from collections import deque
from statistics import median
from typing import Literal

from hearhear.video.pose import Pose

Direction = Literal["front", "left", "right", "down"]

_SIDE_DEGREES = 18
_DOWN_DEGREES = 12
_NEW_TURN_DEGREES = 8  # within one direction, this much more may mean another seat
_HOLD_SECONDS = 0.4  # longer than the dip of a nod
_DOUBT_SECONDS = 1.5  # a direction that no frame has shown for this long is withdrawn
_REST_SAMPLE_SECONDS = 0.5
_REST_SAMPLES = 240  # two minutes, so that a moved camera or chair is forgotten
_FEWEST_REST_SAMPLES = 6  # with fewer, the first pose may itself have been a look aside
_TURNED_CAMERA_DEGREES = 70  # more roll than a neck allows


class GazeTracker:
    """`direction` and `turn`, the degrees to the person's own left, have held `since` then."""

    def __init__(self) -> None:
        self._rest_samples: deque[Pose] = deque(maxlen=_REST_SAMPLES)
        self._rest = Pose(0, 0)
        self._sampled = -math.inf
        self._candidate: tuple[Direction | None, float] = None, 0
        self._candidate_since = self._confirmed = self._turned_since = 0.0
        self.direction: Direction | None = None
        self.turn = self.since = 0.0

    def update(self, time: float, pose: Pose | None) -> bool:
        """Whether the gaze changed. The direction is None with no face."""
        direction, turn = self._classify(time, pose) if pose else (None, 0)
        if direction != self._candidate[0]:
            self._candidate_since = time
        self._candidate = direction, turn
        if direction == self.direction:
            self._confirmed = time
            if abs(turn - self.turn) < _NEW_TURN_DEGREES:
                self._turned_since = time
            is_held = time - self._turned_since >= _HOLD_SECONDS
            return is_held and self._settle(time, self._turned_since, direction, turn)
        if time - self._candidate_since >= _HOLD_SECONDS:
            return self._settle(time, self._candidate_since, direction, turn)
        is_stale = self.direction is not None and time - self._confirmed > _DOUBT_SECONDS
        return is_stale and self.withdraw(self._confirmed)

    def withdraw(self, since: float) -> bool:
        self._candidate = None, 0
        return self.direction is not None and self._settle(since, since, None, 0)

    def forget_rest(self) -> None:
        self._rest_samples.clear()

    def _settle(self, time: float, since: float, direction: Direction | None, turn: float) -> bool:
        self._confirmed = self._turned_since = time
        self.direction, self.turn, self.since = direction, turn, max(since, self.since)
        return True

    def _classify(self, time: float, pose: Pose) -> tuple[Direction | None, float]:
        samples = self._rest_samples
        if (
            samples
            and abs((pose.roll - samples[-1].roll + 180) % 360 - 180) > _TURNED_CAMERA_DEGREES
        ):
            self.forget_rest()
        if not samples or time - self._sampled >= _REST_SAMPLE_SECONDS:
            self._sampled = time
            samples.append(pose)
            self._rest = Pose(median(s.pitch for s in samples), median(s.yaw for s in samples))
        turn = pose.yaw - self._rest.yaw
        is_aside = abs(turn) > _SIDE_DEGREES
        if not is_aside and pose.pitch - self._rest.pitch <= _DOWN_DEGREES:
            return "front", turn
        if len(samples) < _FEWEST_REST_SAMPLES:
            return None, 0
        return ("left" if turn > 0 else "right") if is_aside else "down", turn
