"""How many rooms this process can listen to at once."""

import time

import numpy as np

from hearhear.models.whisper import Request
from hearhear.pipeline import Models
from hearhear.pipeline.workers import usable_cores
from hearhear.signals import SAMPLE_RATE

MOST_LOAD = 0.75  # talk comes in bursts, so delay grows well before the cores are full

_TRIAL_SECONDS = 2
_CORES_FOR_EACH_TRIAL_SECOND = 4.5
_MOST_CORES = 3  # one thread receives for all rooms, and does about a third of their work


def rooms_carried(models: Models, cores: int | None = None) -> int:
    """Estimates the capacity by timing the warm recogniser.

    The current load would not do: rooms that have just opened, or are quiet, cost nothing yet.
    """
    silence = Request(np.zeros(_TRIAL_SECONDS * SAMPLE_RATE, np.float32))
    began = time.thread_time()
    models.recogniser.read(silence)
    room_cores = max(time.thread_time() - began, 0.01) * _CORES_FOR_EACH_TRIAL_SECOND
    return max(int(MOST_LOAD * min(cores or usable_cores(), _MOST_CORES) / room_cores), 1)
