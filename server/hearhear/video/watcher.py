"""Turns one person's head poses into events."""

from hearhear.events import Gaze, Gesture
from hearhear.video.gaze import Direction, GazeTracker
from hearhear.video.gestures import GestureDetector
from hearhear.video.pose import Pose


def gaze_event(speaker: str, start: float, direction: Direction | None = None) -> Gaze:
    return Gaze(id=f"gaze:{speaker}:{start:.2f}", speaker=speaker, start=start, direction=direction)


class Watcher:
    """A gaze is given again in the same direction when `turn` has changed much."""

    def __init__(self, speaker: str) -> None:
        self._speaker = speaker
        self._gaze = GazeTracker()
        self._gestures = GestureDetector()

    @property
    def turn(self) -> float:
        return self._gaze.turn

    def see(self, time: float, pose: Pose | None) -> list[Gaze | Gesture]:
        """`pose` is None with no face."""
        return self._events(time, pose, has_gaze_changed=self._gaze.update(time, pose))

    def lose(self, time: float) -> list[Gaze | Gesture]:
        """The camera is off, so the face is lost at once."""
        return self._events(time, None, has_gaze_changed=self._gaze.withdraw(time))

    def forget_rest(self) -> None:
        self._gaze.forget_rest()

    def _events(
        self, time: float, pose: Pose | None, *, has_gaze_changed: bool
    ) -> list[Gaze | Gesture]:
        events: list[Gaze | Gesture] = [
            Gesture(
                id=f"{movement.kind}:{self._speaker}:{movement.start:.2f}",
                speaker=self._speaker,
                kind=movement.kind,
                start=movement.start,
                end=movement.end,
            )
            for movement in self._gestures.update(time, pose)
        ]
        if has_gaze_changed:
            events.append(gaze_event(self._speaker, self._gaze.since, self._gaze.direction))
        return events
