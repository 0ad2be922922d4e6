"""How an utterance lies in the give and take around it, and how fast it is spoken.

Pace is letters a second against the meeting's own, so that it means the same in any script.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from hearhear.estimates.features import HINDSIGHT_SECONDS
from hearhear.estimates.timeline import ContextWindow, Turn
from hearhear.spelling import letters

_BRIEF_SECONDS = 0.7  # about a "yeah"
_FLOOR_SECONDS = 1.5  # an utterance this long takes the floor
_LONG_AGO = 60.0
_PROMPT_SECONDS = 2.0


class _Said(NamedTuple):
    """A nearby utterance, timed from the start of the one that is being scored."""

    speaker: str
    is_own: bool
    start: float
    end: float
    seconds: float


def timing_features(window: ContextWindow) -> dict[str, float]:
    target = window.target
    length = target.end - target.start
    horizon = length + HINDSIGHT_SECONDS * window.hindsight

    def related(turn: Turn) -> _Said:
        start = turn.start - target.start
        end = min(turn.end - target.start, horizon) if turn.final else horizon
        return _Said(turn.speaker, turn.speaker == target.speaker, start, end, end - start)

    before, after = list(map(related, window.before[::-1])), list(map(related, window.after))
    return {
        "seconds": length,
        "hindsight": window.hindsight,
        **_pace(window),
        **_standing(window),
        **_lead_up(before),
        **_reception(before, after, length),
        **_side("before", before, 0),
        **_side("after", after, length),
    }


def _pace(window: ContextWindow) -> dict[str, float]:
    target, people = window.target, window.signals.people
    own, written = people[target.speaker], len(letters(target.text))
    usual = sum(p.seconds for p in people.values()) / max(
        sum(p.letters for p in people.values()), 1
    )
    seconds = max(target.end - target.start, 0.1)
    return {
        "seconds at the usual pace": written * usual,
        "pace": written * usual / seconds,
        "pace against their own": written * own.seconds / max(own.letters, 1) / seconds,
    }


def _standing(window: ContextWindow) -> dict[str, float]:
    """The speaker's part in the whole meeting so far."""
    target = window.target
    own = window.signals.people[target.speaker]
    talkers = [person for person in window.signals.people.values() if person.utterances]
    seconds = max(sum(person.seconds for person in talkers), 0.1)
    utterances = max(sum(person.utterances for person in talkers), 1)
    return {
        "position": target.start,
        "own talk so far": own.seconds,
        "own talk against the average": own.seconds * len(talkers) / seconds,
        "share who talk more": _mean(person.seconds > own.seconds for person in talkers),
        "own usual seconds": own.seconds / max(own.utterances, 1),
        "usual seconds": seconds / utterances,
        "talk per second so far": seconds / max(target.end, 1),
    }


def _lead_up(before: list[_Said]) -> dict[str, float]:
    span = max(-before[-1].start, 1) if before else 1
    talk = sum(said.seconds for said in before)
    own = [said.seconds for said in before if said.is_own]
    others = [said for said in before if not said.is_own]
    changes = [a.speaker != b.speaker for a, b in pairwise(before)]
    return {
        "pause": min((-said.end for said in before), default=_LONG_AGO),
        "pause after others": min((-said.end for said in others), default=_LONG_AGO),
        "recent span": span,
        "recent talk per second": talk / span,
        "recent own share": sum(own) / max(talk, 0.1),
        "recent own usual seconds": _mean(own),
        "recent own longest": max(own, default=0),
        "recent brief share": _mean(said.seconds < _BRIEF_SECONDS for said in before),
        "recent changes of speaker": _mean(changes),
    }


def _reception(before: list[_Said], after: list[_Said], length: float) -> dict[str, float]:
    others = [said for said in before + after if not said.is_own]
    overlaps = [max(min(said.end, length) - max(said.start, 0), 0) for said in others]
    answers = [said for said in after if not said.is_own]
    prompt = [said for said in answers if length - 0.5 < said.start < length + _PROMPT_SECONDS]
    return {
        "overlap": sum(overlaps) / max(length, 0.1),
        "longest overlapping": max(
            (said.seconds for said, shared in zip(others, overlaps, strict=True) if shared),
            default=0,
        ),
        "begun during it": sum(said.start < length for said in answers),
        "prompt answers": len(prompt),
        "prompt brief answers": sum(said.seconds < _BRIEF_SECONDS for said in prompt),
        "people who answer": min(len({said.speaker for said in answers}), 3),
        "brief answers": sum(said.seconds < _BRIEF_SECONDS for said in answers),
        "seconds of answers": sum(said.seconds for said in answers),
        "own seconds after": sum(said.seconds for said in after if said.is_own),
        "utterances after": len(after),
    }


def _side(name: str, nearest_first: list[_Said], edge: float) -> dict[str, float]:
    """The nearest utterances on one side, and how long the speaker holds the floor there."""

    def gap(said: _Said) -> float:
        return said.start - edge if name == "after" else -said.end

    features: dict[str, float] = {}
    own = [said for said in nearest_first if said.is_own]
    others = [said for said in nearest_first if not said.is_own]
    rivals = [said for said in others if said.seconds >= _FLOOR_SECONDS]
    for kind, group, count in ("own", own, 3), ("other", others, 2), ("rival", rivals, 1):
        for place in range(count):
            said = group[place] if place < len(group) else None
            features[f"{kind} {place + 1} {name}: gap"] = gap(said) if said else _LONG_AGO
            features[f"{kind} {place + 1} {name}: seconds"] = said.seconds if said else 0
    held = [said.seconds for said in own if not rivals or gap(said) < gap(rivals[0])]
    features[f"floor held {name}"] = sum(held)
    features[f"longest on the floor {name}"] = max(held, default=0)
    return features


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / max(len(listed), 1)
