"""From one camera's frames to what the meeting is told. Training runs it over recordings too."""

import math

from hearhear.estimates.observations import Facing, HeadSpeed
from hearhear.events import Gaze, Gesture
from hearhear.pipeline.tracker import FaceTracker
from hearhear.signals import Picture
from hearhear.video.pose import Pose
from hearhear.video.speed import Speedometer
from hearhear.video.watcher import Watcher

Finding = Gesture | Facing | HeadSpeed

_FRAME_SECONDS = 1 / 12  # four frames in the quickest nod


class FramePicker:
    """Takes twelve frames a second at most, however unevenly they come."""

    def __init__(self) -> None:
        self.last = self._due = -math.inf

    def wants(self, time: float) -> bool:
        if time <= self.last or time < self._due - _FRAME_SECONDS / 2:
            return False
        self.last, self._due = time, max(self._due, time - _FRAME_SECONDS / 2) + _FRAME_SECONDS
        return True


class Vision:
    """Frames must come in order of time."""

    def __init__(self, speaker: str, *, speeds: bool) -> None:
        self._speaker = speaker
        self._tracker = FaceTracker()
        self._watcher = Watcher(speaker)
        self._speedometer = Speedometer() if speeds else None
        self._is_portrait: bool | None = None
        self._time = 0.0

    def look(self, time: float, picture: Picture) -> list[Finding]:
        pixels = picture()
        is_portrait = pixels.shape[0] > pixels.shape[1]
        if is_portrait != self._is_portrait:  # a phone that has been turned sees from elsewhere
            self._is_portrait, self._tracker = is_portrait, FaceTracker()
            self._watcher.forget_rest()
        self._time = time
        pose = self._tracker.pose(time, pixels)
        return self._findings(self._watcher.see(time, pose)) + self._speed(time, pose)

    def lose(self) -> list[Finding]:
        """The camera is off."""
        time = self._time + _FRAME_SECONDS
        return self._findings(self._watcher.lose(time)) + self._speed(time, None)

    def _findings(self, events: list[Gaze | Gesture]) -> list[Finding]:
        turn = self._watcher.turn
        return [Facing(event, turn) if isinstance(event, Gaze) else event for event in events]

    def _speed(self, time: float, pose: Pose | None) -> list[Finding]:
        if self._speedometer is None:
            return []
        return [HeadSpeed(self._speaker, time, self._speedometer.update(time, pose))]
