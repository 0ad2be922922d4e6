"""MediaPipe's face mesh."""

from typing import Any

import numpy as np

from hearhear.errors import UserError
from hearhear.signals import Pixels, Vectors


def face_mesh_module() -> Any:
    """Imported on demand: it takes a second and 100 MB, which audio alone does not need."""
    try:
        from mediapipe.python.solutions import face_mesh
    except ImportError as error:
        raise UserError(
            f"Cameras cannot be analysed, because MediaPipe does not load ({error}). "
            "On Debian or Ubuntu, install libgl1 and libglib2.0-0."
        ) from error
    return face_mesh


class FaceTracker:
    """Follows one face from frame to frame, and stays on it when a second one appears."""

    def __init__(self) -> None:
        self._mesh = face_mesh_module().FaceMesh(max_num_faces=1)

    def landmarks(self, pixels: Pixels) -> Vectors | None:
        """Rows of right, down and away from the camera, in pixels. None with no face."""
        faces = self._mesh.process(pixels).multi_face_landmarks
        if not faces:
            return None
        height, width, _ = pixels.shape
        points = [(point.x, point.y, point.z) for point in faces[0].landmark]
        return np.multiply(points, (width, height, width), dtype=np.float32)

    def close(self) -> None:
        self._mesh.close()
