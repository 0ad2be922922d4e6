"""The model work for one person's camera."""

from collections import deque
from concurrent.futures import Future, wait
from functools import cached_property

from hearhear.events import Gaze, Gesture
from hearhear.models.face import FaceTracker
from hearhear.pipeline.pending import Pending
from hearhear.pipeline.workers import Priority, Workers
from hearhear.signals import Picture
from hearhear.video.pose import head_pose
from hearhear.video.watcher import Watcher

_FRAME_SECONDS = 0.06  # up to about 15 frames a second: five to each of the quickest nods
_BATCH = 16
_OFF_SECONDS = 1  # with no frame for this long, the camera is taken to be off


class Camera:
    """Tracking needs frames in order, so there is one job at a time, and frames wait for it."""

    def __init__(self, speaker: str, workers: Workers, *, live: bool) -> None:
        self._workers = workers
        self._live = live
        self._watcher = Watcher(speaker)
        self._frames: deque[tuple[float, Picture | None]] = deque(maxlen=_BATCH)
        self._job: Future[list[Gaze | Gesture]] | None = None
        self._seen = float("-inf")
        self.picture: Picture | None = None

    @cached_property
    def _tracker(self) -> FaceTracker:
        return FaceTracker()

    def see(self, time: float, picture: Picture) -> None:
        if time - self._seen >= _FRAME_SECONDS:
            self._seen, self.picture = time, picture
            self._frames.append((time, picture))

    def advance(self, time: float) -> Pending | None:
        if self.picture and time - self._seen > _OFF_SECONDS:
            return self.switch_off()
        if self._live:
            is_free = self._job is None or self._job.done()
            return self._submit() if self._frames and is_free else None
        # A replay sheds nothing, and cuts its batches by count so that it is repeatable.
        if len(self._frames) < _BATCH // 2:
            return None
        wait([self._job] if self._job else [])
        return self._submit()

    def switch_off(self) -> Pending | None:
        if self.picture is None:
            return None
        self.picture = None
        self._frames.extend(
            [(self._seen + _FRAME_SECONDS, None), (self._seen + _OFF_SECONDS, None)]
        )
        return self._submit()

    def _submit(self) -> Pending:
        frames, earlier = list(self._frames), [self._job] if self._job else []
        self._frames.clear()

        def watch() -> list[Gaze | Gesture]:
            wait(earlier)
            events = []
            for time, picture in frames:
                landmarks = self._tracker.landmarks(picture()) if picture else None
                pose = None if landmarks is None else head_pose(landmarks)
                events += self._watcher.see(time, pose)
            if frames[-1][1] is None:
                self._tracker.close()
                del self._tracker
            return events

        self._job = self._workers.submit(Priority.VIDEO, watch)
        return Pending(self._job.result, [self._job], optional=True)
