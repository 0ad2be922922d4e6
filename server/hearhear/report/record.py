"""A meeting's events, joined up: what was said, and who stood where on each point."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from hearhear.events import (
    UNKNOWN_SPEAKER,
    Event,
    Health,
    Importance,
    Label,
    Participant,
    Stance,
    Statement,
    Tag,
    Utterance,
)

Kind = TypeVar("Kind", bound=Event)

VERBS: dict[Label, str] = {"support": "supports", "oppose": "opposes", "neutral": "abstains"}
SIDES = "supporters", "opponents", "unanswered", "abstained", "nodded", "shook_head"
"""The fields of a statement that name people."""

_UNOWNED = (
    f"Speech with no clear owner is shown as from {UNKNOWN_SPEAKER}. It gives nobody a stance or "
    "talk time."
)


@dataclass(frozen=True, slots=True)
class Position:
    """Where one person ended up on a point, and the response that shows it."""

    speaker: str
    label: Label
    confirmed: bool
    response: Utterance | None

    @property
    def verb(self) -> str:
        return VERBS[self.label]

    @property
    def certainty(self) -> str:
        return "confirmed" if self.confirmed else "estimated"


@dataclass(frozen=True, slots=True)
class Point:
    tally: Statement
    lines: list[Utterance]
    positions: list[Position]
    score: float
    is_key: bool
    tag: Tag | None

    @property
    def start(self) -> float:
        return self.lines[0].start

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


class Record:
    """It keeps the latest final event of each type and id, less what was withdrawn."""

    def __init__(self, events: Iterable[Event], title: str = "Meeting", seconds: float = 0) -> None:
        latest = {(event.type, event.id): event for event in events}
        final = [event for event in latest.values() if getattr(event, "final", True)]
        lines = [event for event in final if isinstance(event, Utterance) and event.text]
        self.said = {line.id: line for line in sorted(lines, key=lambda line: line.start)}
        self.events = sorted(filter(self._stands, final), key=lambda event: event.seq)
        self.title = title
        self.seconds = max([seconds, *(line.end for line in lines)])

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [event for event in self.events if isinstance(event, kind)]

    @cached_property
    def importance(self) -> dict[str, Importance]:
        return {event.id: event for event in self.all(Importance)}

    @cached_property
    def talk(self) -> dict[str, float]:
        """Each person's seconds, in order of name so that nobody is ranked."""
        seconds = dict.fromkeys(sorted(each.speaker for each in self.all(Participant)), 0.0)
        for line in self.said.values():
            if line.speaker in seconds:
                seconds[line.speaker] += line.end - line.start
        return seconds

    @cached_property
    def voices(self) -> list[str]:
        """The people, and then the unknown speaker if any speech had no clear owner."""
        is_heard = any(line.speaker == UNKNOWN_SPEAKER for line in self.said.values())
        return [*self.talk, *[UNKNOWN_SPEAKER] * is_heard]

    @cached_property
    def notes(self) -> list[str]:
        """What a reader should know is missing."""
        faults = [event.message for event in self.all(Health) if event.state == "broken"]
        return faults + [_UNOWNED] * (0 < len(self.talk) < len(self.voices))

    @cached_property
    def points(self) -> list[Point]:
        answers = defaultdict(list)
        for stance in self.all(Stance):
            answers[stance.statement].append(stance)
        points = []
        for tally in self.all(Statement):
            lines = [self.said[id] for id in tally.utterances if id in self.said]
            stances = [stance for line in lines for stance in answers[line.id]]
            rated = [self.importance[line.id] for line in lines if line.id in self.importance]
            rated.sort(key=lambda each: -each.score)
            positions = self._positions(tally, stances)
            points.append(
                Point(
                    tally,
                    lines,
                    positions,
                    score=rated[0].score if rated else 0,
                    is_key=any(each.important for each in rated),
                    tag=next((each.tag for each in rated if each.tag), None),
                )
            )
        return sorted(points, key=lambda point: point.start)

    def _stands(self, event: Event) -> bool:
        match event:
            case Utterance() | Importance():
                return event.id in self.said
            case Stance():
                return all(id in self.said for id in (event.statement, event.response) if id)
            case Statement():
                return any(id in self.said for id in event.utterances)
        return True

    def _positions(self, tally: Statement, stances: list[Stance]) -> list[Position]:
        sides: dict[Label, tuple[str, ...]] = {
            "support": tally.supporters,
            "oppose": tally.opponents,
            "neutral": tally.abstained,
        }
        positions = []
        for label, speakers in sides.items():
            for speaker in speakers:
                own = [each for each in stances if (each.speaker, each.label) == (speaker, label)]
                replies = [self.said[each.response] for each in own if each.response]
                fullest = max(replies, key=lambda reply: len(reply.text), default=None)
                confirmed = any("confirmed" in each.evidence for each in own)
                if own:
                    positions.append(Position(speaker, label, confirmed, fullest))
        return positions


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
