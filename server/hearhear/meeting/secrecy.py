"""Keeps out of the log whatever would give a secret ballot away."""

import math

from hearhear.events import Gaze, Gesture, Stance
from hearhear.meeting.fold import State


def is_telltale(fact: Gesture | Gaze | Stance, state: State) -> bool:
    """Whether it is a head movement during a secret vote, which could reveal a ballot."""
    match fact:
        case Gesture(start=start, end=end):
            pass
        case Gaze():
            start = end = fact.start
        case Stance(evidence=("gesture",)) if fact.id not in state.tally.onsets:
            start, end = 0, math.inf  # its gesture was never logged, so its time is unknown
        case _:
            return False
    return any(poll.is_secret_during(start, end) for poll in state.votes.polls.values())


def is_guess_at_ballot(stance: Stance, state: State, now: float) -> bool:
    """Whether it estimates a secret ballot, as a later analysis of the meeting could."""
    line = state.transcript.captions[stance.statement]
    onset, polls = state.tally.onsets.get(stance.id, now), state.votes.on(line.statement or "")
    if any(poll.question.secret and (line.typed or poll.closed is None) for poll in polls):
        return True
    exposed = state.votes.polls.values() if "gesture" in stance.evidence else polls
    return any(poll.is_secret_during(onset, onset) for poll in exposed)
