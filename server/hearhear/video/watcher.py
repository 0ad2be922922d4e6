"""Turns one person's head poses into events."""

from hearhear.events import Gaze, Gesture
from hearhear.video.gaze import GazeTracker
from hearhear.video.gestures import GestureDetector
from hearhear.video.pose import Pose


class Watcher:
    def __init__(self, speaker: str) -> None:
        self._speaker = speaker
        self._gaze = GazeTracker()
        self._gestures = GestureDetector()

    def see(self, time: float, pose: Pose | None) -> list[Gaze | Gesture]:
        """`pose` is None with no face."""
        speaker, gaze = self._speaker, self._gaze
        events: list[Gaze | Gesture] = [
            Gesture(
                id=f"{movement.kind}:{speaker}:{movement.start:.2f}",
                speaker=speaker,
                kind=movement.kind,
                start=movement.start,
                end=movement.end,
            )
            for movement in self._gestures.update(time, pose)
        ]
        if gaze.update(time, pose):
            name = f"gaze:{speaker}:{gaze.since:.2f}"
            events.append(
                Gaze(id=name, speaker=speaker, start=gaze.since, direction=gaze.direction)
            )
        return events
