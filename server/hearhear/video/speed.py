"""The composite angular speed of a head, which stands in for a gyroscope worn on it."""

import math

import numpy as np

from hearhear.video.pose import Pose

_LONGEST_GAP_SECONDS = 0.25


class Speedometer:
    def __init__(self) -> None:
        self._last: Pose | None = None
        self._time = 0.0

    def update(self, time: float, pose: Pose | None) -> float:
        """Degrees a second about all three axes. NaN unless two frames in a row show it."""
        last, seconds = self._last, time - self._time
        self._last, self._time = pose, time
        if not (pose and last and 0 < seconds <= _LONGEST_GAP_SECONDS):
            return math.nan
        # Two sets of axes that differ by a turn of a lie 2 sqrt(2) sin(a / 2) apart.
        apart = float(np.linalg.norm(pose.axes - last.axes))
        return math.degrees(2 * math.asin(min(apart / math.sqrt(8), 1))) / seconds
