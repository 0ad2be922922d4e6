"""Housekeeping for the data folder, which runs every minute."""

import logging
from collections.abc import Mapping
from functools import partial

from hearhear.recordings.erasures import finish_erasures
from hearhear.recordings.meeting import StoredMeeting
from hearhear.recordings.succession import wind_up
from hearhear.rooms.room import EMPTY_SECONDS
from hearhear.store.catalogue import Catalogue

log = logging.getLogger(__name__)

SWEEP_SECONDS = 60


def sweep(catalogue: Catalogue, running: Mapping[str, float], longest_days: int) -> None:
    """`running` has each running meeting's clock. A step that fails is retried next time."""
    chores = {
        "end the meetings that were abandoned": partial(_end_abandoned, catalogue, running),
        "erase the meetings that have expired": partial(catalogue.erase_expired, longest_days),
        "finish an erasure": partial(finish_erasures, catalogue),
    }
    for name, chore in chores.items():
        try:
            chore()
        except Exception as error:
            log.error("Cannot %s yet: %s", name, error)


def _end_abandoned(catalogue: Catalogue, running: Mapping[str, float]) -> None:
    """Each may have run on after the last sweep that noted its clock."""
    for row in catalogue.end_abandoned(running, EMPTY_SECONDS):
        meeting = (kept := StoredMeeting(catalogue, row)).load()
        catalogue.change(row, clock=max(meeting.time, kept.recorded_seconds))
        wind_up(catalogue, row, meeting)
