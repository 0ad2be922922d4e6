"""What a meeting is told when a model fails."""

import logging

from hearhear import metrics
from hearhear.errors import UserError
from hearhear.events import Health

log = logging.getLogger(__name__)

_SHOWN_SECONDS = 30


class Faults:
    """A live meeting cannot be run again, so it goes on. A replay can, so it stops."""

    def __init__(self, *, live: bool) -> None:
        self._live = live
        self._message: str | None = None
        self._time = self._latest = 0.0

    def report(self, error: Exception) -> list[Health]:
        if not self._live:
            raise error
        metrics.FAULTS.inc()
        what = "hung" if isinstance(error, TimeoutError) else f"failed ({type(error).__name__})"
        cause = f"A model {what}, so some of the meeting was not analysed."
        message = str(error) if isinstance(error, UserError) else cause
        self._latest = self._time
        if message == self._message:
            return []
        self._message = message
        log.error("%s", message, exc_info=None if isinstance(error, UserError) else error)
        return [Health(id="models", state="broken", message=message)]

    def news(self, time: float) -> list[Health]:
        self._time = time
        if self._message is None or time - self._latest < _SHOWN_SECONDS:
            return []
        self._message = None
        return [Health(id="models", state="ok", message="The models are working again.")]
