"""Head pose from face landmarks."""

from dataclasses import dataclass

import numpy as np

from hearhear.signals import Vectors

# Points of MediaPipe's face mesh that talking and smiling leave in place. Sides are the person's.
_RIGHT_SIDE = [33, 133, 127, 234]
_LEFT_SIDE = [263, 362, 356, 454]
_FOREHEAD = [10, 67, 297, 151]
_UNDER_NOSE = [2, 98, 327]


@dataclass(frozen=True, slots=True)
class Pose:
    """Degrees. Pitch rises as the head drops, and yaw as it turns to the person's own left."""

    pitch: float
    yaw: float


def head_pose(landmarks: Vectors) -> Pose:
    """Landmarks are rows of right, down and away from the camera, all in one unit."""
    across = landmarks[_LEFT_SIDE].mean(axis=0) - landmarks[_RIGHT_SIDE].mean(axis=0)
    down = landmarks[_UNDER_NOSE].mean(axis=0) - landmarks[_FOREHEAD].mean(axis=0)
    # Angles are taken about the head's own axes, so a tilted or rotated camera leaves them be.
    across /= np.linalg.norm(across)
    down -= across * (across @ down)
    down /= np.linalg.norm(down)
    pitch, yaw = np.degrees(np.arcsin([down[2], across[2]]))
    return Pose(float(pitch), float(yaw))
