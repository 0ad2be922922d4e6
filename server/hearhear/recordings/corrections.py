"""An ended or imported meeting takes the same corrections as one that runs."""

import logging
import time

from hearhear.estimates.estimator import Estimator
from hearhear.meeting import Meeting
from hearhear.meeting.commands import Command
from hearhear.meeting.log import Caption, Score
from hearhear.pipeline import Models
from hearhear.recordings.meeting import StoredMeeting

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 10  # under the pages' request timeout of 15 s
_CONTEXT_SECONDS = 600  # more than a model reads, and much less to restore than a long meeting


def correct(kept: StoredMeeting, command: Command, by: str | None) -> list[Caption]:
    """Gives the captions that are now due for `estimate_again`."""
    with kept.held(_PATIENCE_SECONDS) as meeting:
        facts = meeting.command(command, by, time.time() - kept.row.started)
        kept.save(meeting)
    return [fact for fact in facts if isinstance(fact, Caption) and fact.text and fact.edited]


def estimate_again(kept: StoredMeeting, edited: Caption, models: Models) -> None:
    """The model has to read minutes of context first, so the correction does not wait for it."""
    try:
        with kept.held(_PATIENCE_SECONDS) as meeting:
            if meeting.state.transcript.captions.get(edited.id) == edited:
                meeting.observe(_estimator_at(edited, meeting, models).estimate(edited))
                kept.save(meeting)
    except Exception:
        log.exception("A corrected caption is kept, but could not be estimated.")


def _estimator_at(edited: Caption, meeting: Meeting, models: Models) -> Estimator:
    estimator = Estimator(models.bundle, models.language)
    since, until = edited.start - _CONTEXT_SECONDS, edited.end + _CONTEXT_SECONDS
    entries = meeting.log
    near = {e.fact.id for e in entries if e.fact.type == "caption" and since <= e.fact.end <= until}
    estimator.restore(
        entry
        for entry in entries
        if entry.fact.type in ("presence", "settings")
        or (
            entry.fact.id in near
            if isinstance(entry.fact, Caption | Score)
            else since <= entry.at <= until
        )
    )
    return estimator
