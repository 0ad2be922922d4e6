"""What a live room gives up when the machine cannot keep pace, and how it says so."""

from typing import Literal

from hearhear import metrics
from hearhear.events import Health
from hearhear.pipeline.workers import Jobs

Work = Literal["partial captions", "video frames", "pooled audio", "speech"]

# Each kind of work is skipped once the room's speech has waited this long.
_BACKLOG_SECONDS: dict[Work, float] = {
    "partial captions": 0.5,
    "video frames": 1,
    "pooled audio": 2,
    "speech": 60,
}
_CALM_SECONDS = 5


class LoadShedding:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._just_shed: set[Work] = set()
        self._last_shed = dict.fromkeys(_BACKLOG_SECONDS, float("-inf"))
        self._reported: list[Work] = []

    def allows(self, work: Work) -> bool:
        if self._jobs.backlog > _BACKLOG_SECONDS[work]:
            self._just_shed.add(work)
            metrics.SHED.labels(work).inc()
            return False
        return True

    def news(self, time: float) -> list[Health]:
        """An event whenever what is being shed changes."""
        self._last_shed.update(dict.fromkeys(self._just_shed, time))
        self._just_shed.clear()
        shed = [work for work, last in self._last_shed.items() if time - last < _CALM_SECONDS]
        if shed == self._reported:
            return []
        self._reported = shed
        if not shed:
            return [Health(id="load", state="ok", message="The server is keeping up again.")]
        message = f"The server is overloaded. Captions are late, and it skips {', '.join(shed)}."
        return [Health(id="load", state="shed", message=message)]
