"""Runs a live room's bundle as the other models run: on the workers, under their watchdog."""

import math
import time
from collections.abc import Callable
from concurrent.futures import wait
from functools import partial

from hearhear import metrics
from hearhear.errors import UserError
from hearhear.estimates.classifier import FAILED, Prediction
from hearhear.estimates.timeline import ContextWindow
from hearhear.pipeline.models import Models
from hearhear.pipeline.workers import Jobs, Priority
from hearhear.wording import N_

_MOST_LATE_SECONDS = 30
_HEAD_START_SECONDS = 1  # a prediction is quick, and completes a caption's work


class ScheduledClassifier:
    """A prediction that fails, hangs or would come too late is left out, and `on_fault` is told."""

    def __init__(self, models: Models, jobs: Jobs, on_fault: Callable[[Exception], None]) -> None:
        self._models = models
        self._jobs = jobs
        self._on_fault = on_fault
        self._deadline = math.inf
        self.backchannels = models.bundle.backchannels
        self.indicators = models.bundle.indicators
        self.thresholds = models.bundle.thresholds

    def begin_batch(self) -> None:
        """Starts a batch's time limit. That bounds the queue, which fills during a batch."""
        self._deadline = time.monotonic() + _MOST_LATE_SECONDS

    def predict(self, window: ContextWindow, language: str) -> Prediction:
        try:
            if time.monotonic() > self._deadline:
                metrics.SHED.labels("estimates").inc()
                raise UserError(
                    N_("The text model fell behind, so some captions have no estimates.")
                )
            work = partial(self._models.bundle.predict, window, language)
            job = self._jobs.submit(Priority.SPEECH, work, patience=-_HEAD_START_SECONDS)
            while wait([job], timeout=1).not_done:
                self._models.workers.abandon_hung()
            return job.result()
        except Exception as error:
            self._on_fault(error)
            return FAILED
