"""Folds an ended meeting's log step by step, to give its state at any time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from hearhear.events import Event, Gaze, Gesture, Stance, Utterance
from hearhear.meeting.core import Meeting
from hearhear.meeting.fold import Key, State, is_void
from hearhear.meeting.log import Answered, Caption, Ended, Entry, Erased, Score, Undone, VoteOpened

_Place = tuple[float, int]
"""The time and `seq` of the entry after which another is played."""

_START: _Place = 0, 0


class Moment(NamedTuple):
    at: float
    event: Event


def moments(meeting: Meeting) -> list[Moment]:
    """Each event has the `seq` of its last version."""
    last = {(e.type, e.id): e for e in meeting.events() if is_played(e)}
    state, shown, found = State(), dict[Key, Event](), []
    timed = sorted(_timed(meeting.log), key=lambda pair: pair[0])
    for at, together in groupby(timed, key=lambda pair: pair[0][0]):
        for _, entry in together:
            state.apply(entry)
        for event in state.events(last):
            if (key := (event.type, event.id)) in last and shown.get(key) != event:
                shown[key] = event
                found.append(Moment(at, event.model_copy(update={"seq": last[key].seq})))
    spoken = (each for each in last.values() if isinstance(each, Utterance) and each.text)
    onsets = [Moment(line.start, line.model_copy(update={"final": False})) for line in spoken]
    return sorted([*onsets, *found], key=lambda moment: moment.at)


def is_played(event: Event) -> bool:
    """Prompts are for a meeting that runs, and what was withdrawn is never shown."""
    return event.type != "prompt" and (event.type == "stance" or not is_void(event))


def _timed(log: Sequence[Entry]) -> Iterator[tuple[_Place, Entry]]:
    """Estimates, and answers given after the end, are played with what they are about."""
    places: dict[str | None, _Place] = defaultdict(lambda: _START)
    answered: dict[str, _Place] = defaultdict(lambda: _START)
    estimates: dict[Key, Entry] = {}
    targets: dict[str, str | None] = {}
    end: float | None = None
    for entry in log:
        place = entry.at if end is None else end, entry.seq
        match fact := entry.fact:
            case Caption() | VoteOpened():
                places[fact.id] = place
            case Gesture():
                places[fact.stance] = place
            case Stance() | Score():
                estimates[fact.type, fact.id] = entry
                continue
            case Answered() | Undone():
                if end is not None:
                    about = _about(entry, "utterance", "response", "vote")
                    place = max(answered[fact.speaker], *(places[id] for id in about))
                answered[fact.speaker] = place
            case Erased():
                place = _START
            case Ended():
                end = entry.at
            case Gaze() if targets.get(fact.speaker) == fact.target:
                continue  # only whom someone looks at is shown
            case Gaze():
                targets[fact.speaker] = fact.target
        yield place, entry
    for entry in estimates.values():
        yield max(places[id] for id in _about(entry, "id", "statement")), entry


def _about(entry: Entry, *fields: str) -> list[str | None]:
    return [getattr(entry.fact, field, None) for field in fields]
