"""Head pose from face landmarks."""

import math
from dataclasses import dataclass

import numpy as np

from hearhear.signals import Vectors

# Points of MediaPipe's face mesh that talking and smiling leave in place. Sides are the person's.
_RIGHT_SIDE = 33, 133, 127, 234
_LEFT_SIDE = 263, 362, 356, 454
_FOREHEAD = 10, 67, 297, 151
_UNDER_NOSE = 2, 98, 327
POINTS = (*_RIGHT_SIDE, *_LEFT_SIDE, *_FOREHEAD, *_UNDER_NOSE)
_ACROSS, _DOWN = (
    np.array([(point in to) / len(to) - (point in origin) / len(origin) for point in POINTS])
    for origin, to in ((_RIGHT_SIDE, _LEFT_SIDE), (_FOREHEAD, _UNDER_NOSE))
)


@dataclass(frozen=True, slots=True)
class Pose:
    """Degrees. Pitch rises as the head drops, and yaw as it turns to the person's own left.

    Roll is clockwise in the picture. A tilted or rotated camera changes it, and leaves the others.
    """

    pitch: float
    yaw: float
    roll: float = 0

    @property
    def axes(self) -> Vectors:
        """Rows that point to the person's left, to their chin, and to the back of their head."""
        pitch, yaw, roll = np.radians([self.pitch, self.yaw, self.roll])
        tip = np.arcsin(np.clip(np.sin(pitch) / np.cos(yaw), -1, 1))
        level = np.array([np.cos(roll), np.sin(roll), 0])
        across = np.cos(yaw) * level + (0, 0, np.sin(yaw))
        upright = np.array([-np.sin(roll), np.cos(roll), 0])
        down = np.cos(tip) * upright + np.sin(tip) * np.cross(across, upright)
        return np.array([across, down, np.cross(across, down)], np.float32)


def head_pose(landmarks: Vectors) -> Pose:
    """Landmarks are the POINTS, as rows of right, down and away from the camera, in one unit."""
    across, down = _ACROSS @ landmarks, _DOWN @ landmarks
    across /= math.hypot(*across)
    down -= across * (across @ down)
    angles = math.asin(down[2] / math.hypot(*down)), math.asin(across[2])
    return Pose(*map(math.degrees, (*angles, math.atan2(across[1], across[0]))))
