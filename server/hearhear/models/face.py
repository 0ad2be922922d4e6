"""MediaPipe's face detector and face mesh, as two calls that remember nothing.

Its FaceMesh class joins the same two graphs, but follows whichever face it likes, and costs each
camera 20 MB and a thread for each core. These are shared by all cameras.
"""

import math
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from hearhear.errors import UserError
from hearhear.signals import Pixels, Vectors

_DETECTOR = """
input_stream: "image"
output_stream: "faces"
executor { type: "ApplicationThreadExecutor" }
node {
  calculator: "FaceDetectionShortRangeCpu"
  input_stream: "IMAGE:image"
  output_stream: "DETECTIONS:faces"
}
"""
_MESH = """
input_stream: "image"
input_stream: "region"
output_stream: "landmarks"
output_stream: "next_region"
executor { type: "ApplicationThreadExecutor" }
node {
  calculator: "ImagePropertiesCalculator"
  input_stream: "IMAGE:image"
  output_stream: "SIZE:size"
}
node {
  calculator: "FaceLandmarkCpu"
  input_stream: "IMAGE:image"
  input_stream: "ROI:region"
  output_stream: "LANDMARKS:landmarks"
}
node {
  calculator: "FaceLandmarkLandmarksToRoi"
  input_stream: "LANDMARKS:landmarks"
  input_stream: "IMAGE_SIZE:size"
  output_stream: "ROI:next_region"
}
"""
_MARGIN = 1.5  # round a detected face, as the mesh was trained
# At the usual 0.5, the mesh makes up an upright face for one that is upside down, with a
# certainty of up to 0.9997. Real faces, even turned 40 degrees, passed 0.99995.
_CERTAINTY = 0.9999
_NOISE = re.compile(rb"^(W0000 |INFO: Created TensorFlow|WARNING: All log messages).*\n", re.M)

_idle: list["_Graphs"] = []
_stderr_lock = Lock()


class Region(NamedTuple):
    """A square round a face, turned clockwise by `radians`. The picture's width is 1."""

    x: float
    y: float
    side: float
    radians: float

    def distance(self, other: "Region") -> float:
        """The distance to the other region, in units of this one's side."""
        return math.dist(self[:2], other[:2]) / self.side


def find_faces(pixels: Pixels, quarters: int = 0) -> list[Region]:
    """Those that are roughly upright once the picture is given `quarters` turns anticlockwise."""
    if not quarters:
        with _borrowed() as graphs:
            return graphs.find(pixels)
    tall = pixels.shape[0] / pixels.shape[1]
    return [
        Region(1 - face.y * tall, face.x * tall, face.side * tall, face.radians + math.pi / 2)
        for face in find_faces(np.ascontiguousarray(np.rot90(pixels)), quarters - 1)
    ]


def read_face(
    pixels: Pixels, region: Region, points: Sequence[int]
) -> tuple[Vectors, Region] | None:
    """Those points of the mesh, and where to look next. None if the region holds no face.

    Points are rows of right, down and away from the camera, in one unit.
    """
    with _borrowed() as graphs:
        return graphs.read(pixels, region, points)


class _Graphs:
    def __init__(self) -> None:
        try:  # on demand: audio alone does not need its memory
            _import_mediapipe()
            from google.protobuf import text_format
            from mediapipe.framework.calculator_pb2 import CalculatorGraphConfig
            from mediapipe.framework.formats.rect_pb2 import NormalizedRect
            from mediapipe.python.solution_base import SolutionBase
        except ImportError as error:
            raise UserError(
                f"Cameras cannot be analysed, because MediaPipe does not load ({error}). "
                "Install hearhear again."
            ) from error

        def started(graph: str, **settings: Any) -> Any:
            config = text_format.Parse(graph, CalculatorGraphConfig())
            return SolutionBase(graph_config=config, **settings)

        self._rectangle = NormalizedRect
        with _without_log_noise():
            strict = {"facelandmarkcpu__ThresholdingCalculator.threshold": _CERTAINTY}
            self._detector = started(_DETECTOR)
            self._mesh = started(_MESH, calculator_params=strict)
            blank = np.zeros((64, 64, 3), np.uint8)
            self.find(blank)
            self.read(blank, Region(0.5, 0.5, 1, 0), ())

    def find(self, pixels: Pixels) -> list[Region]:
        tall = pixels.shape[0] / pixels.shape[1]
        regions = []
        for face in self._detector.process({"image": pixels}).faces or ():
            box = face.location_data.relative_bounding_box
            right_eye, left_eye, *_ = face.location_data.relative_keypoints
            regions.append(
                Region(
                    box.xmin + box.width / 2,
                    (box.ymin + box.height / 2) * tall,
                    _MARGIN * max(box.width, box.height * tall),
                    math.atan2((left_eye.y - right_eye.y) * tall, left_eye.x - right_eye.x),
                )
            )
        return regions

    def read(
        self, pixels: Pixels, region: Region, points: Sequence[int]
    ) -> tuple[Vectors, Region] | None:
        tall = pixels.shape[0] / pixels.shape[1]
        rectangle = self._rectangle(
            x_center=region.x,
            y_center=region.y / tall,
            width=region.side,
            height=region.side / tall,
            rotation=region.radians,
        )
        found = self._mesh.process({"image": pixels, "region": rectangle})
        if found.landmarks is None:
            return None
        mesh, onward = found.landmarks.landmark, found.next_region
        rows = np.array([(mesh[at].x, mesh[at].y, mesh[at].z) for at in points]).reshape(-1, 3)
        # Depth comes on the scale of the width.
        return np.multiply(rows, (1, tall, 1), dtype=np.float32), Region(
            onward.x_center, onward.y_center * tall, onward.width, onward.rotation
        )


def _import_mediapipe() -> None:
    """Its `__init__` is skipped, because that imports OpenCV, which is not installed."""
    if "mediapipe" not in sys.modules and (spec := find_spec("mediapipe")):
        sys.modules.setdefault("mediapipe", module_from_spec(spec))
    # A node silently ignores any option whose protobuf module has not been imported.
    package = Path(import_module("mediapipe").__path__[0])
    for pattern in "calculators/**/*_pb2.py", "modules/face_detection/*_pb2.py":
        for file in sorted(package.glob(pattern)):
            import_module(".".join(file.relative_to(package.parent).with_suffix("").parts))


@contextmanager
def _borrowed() -> Iterator[_Graphs]:
    """A graph serves one thread at a time. One that fails or hangs is never used again."""
    try:
        graphs = _idle.pop()
    except IndexError:
        graphs = _Graphs()
    yield graphs
    _idle.append(graphs)


@contextmanager
def _without_log_noise() -> Iterator[None]:
    """MediaPipe's C++ writes notes to standard error as it starts, and has no switch for them."""
    with _stderr_lock, TemporaryFile() as held:
        sys.stderr.flush()
        real = os.dup(2)
        os.dup2(held.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(real, 2)
            os.close(real)
            held.seek(0)
            os.write(2, _NOISE.sub(b"", held.read()))
