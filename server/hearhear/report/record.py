"""A meeting's events, joined up for reading. It counts nothing: the fold has done that."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from hearhear.events import (
    FACILITATOR,
    UNKNOWN_SPEAKER,
    Event,
    Importance,
    Item,
    Minutes,
    Participant,
    Position,
    Stance,
    Statement,
    Topic,
    Utterance,
    Vote,
)
from hearhear.meeting.fold import is_void
from hearhear.meeting.titles import UNNAMED
from hearhear.spelling import joined
from hearhear.translations import ENGLISH, translation

Kind = TypeVar("Kind", bound=Event)

_SIDES = "support", "oppose", "neutral"


@dataclass(frozen=True, slots=True)
class Point:
    tally: Statement
    lines: list[Utterance]
    sides: list[tuple[Position, Utterance | None]]
    """Those for, then against, then abstaining, each with the reply that shows it."""
    votes: list[Vote]
    score: float

    @property
    def start(self) -> float:
        return self.lines[0].start

    @property
    def caption(self) -> str:
        return joined(line.text for line in self.lines)

    @property
    def text(self) -> str:
        """The exact words that were voted on, if any, whatever the caption says now."""
        return self.votes[-1].text if self.votes else self.caption

    @property
    def is_edited(self) -> bool:
        return self.votes[-1].edited if self.votes else any(line.edited for line in self.lines)


class Record:
    """It keeps the latest final event of each type and id, less what was withdrawn.

    `erased_names` are what others called the people who have been erased. Unless it
    `is_analysed`, no model read its words.
    """

    def __init__(
        self,
        events: Iterable[Event],
        title: str = "Meeting",
        seconds: float = 0,
        erased_names: Sequence[str] = (),
        started: datetime | None = None,
        *,
        language: str = ENGLISH,
        is_analysed: bool = True,
    ) -> None:
        latest = {(event.type, event.id): event for event in events}
        final = [event for event in latest.values() if getattr(event, "final", True)]
        lines = [event for event in final if isinstance(event, Utterance) and event.text]
        self.said = {line.id: line for line in sorted(lines, key=lambda line: line.start)}
        self.events = sorted(filter(self._stands, final), key=lambda event: event.seq)
        self.title = title
        self.seconds = max([seconds, *(line.end for line in lines)])
        self.erased_names = erased_names
        self.started = started
        self.language = language
        self.is_analysed = is_analysed
        self.translation = translation(language)

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [event for event in self.events if isinstance(event, kind)]

    @cached_property
    def importance(self) -> dict[str, Importance]:
        return {event.id: event for event in self.all(Importance)}

    @cached_property
    def talk(self) -> dict[str, float]:
        """Each person's seconds, in order of name so that nobody is ranked."""
        return dict(sorted((each.speaker, each.talk_seconds) for each in self.all(Participant)))

    @cached_property
    def voices(self) -> list[str]:
        """The people, and then the unknown speaker if any speech had no clear owner."""
        is_heard = any(line.speaker == UNKNOWN_SPEAKER for line in self.said.values())
        return [*self.talk, *[UNKNOWN_SPEAKER] * is_heard]

    @cached_property
    def votes(self) -> list[Vote]:
        return sorted(self.all(Vote), key=lambda vote: (vote.opened, len(vote.id), vote.id))

    @cached_property
    def items(self) -> list[Item]:
        return sorted(self.all(Item), key=lambda item: (item.start, len(item.id), item.id))

    @cached_property
    def minuted(self) -> list[Item]:
        return [item for item in self.items if item.minuted]

    @cached_property
    def topics(self) -> list[Topic]:
        """The topics in the order in which they were reached, and then the rest of the agenda."""
        unnamed = {"text": self.translation.gettext(UNNAMED)}
        topics = (t.model_copy(update=unnamed) if t.text == UNNAMED else t for t in self.all(Topic))
        return sorted(topics, key=lambda t: (t.start is None, t.start or 0, t.place or 0))

    @cached_property
    def minutes(self) -> Minutes:
        return next(iter(self.all(Minutes)), Minutes())

    def name_of(self, speaker: str) -> str:
        """Translates `Facilitator` and `Unknown speaker`, which events always give in English."""
        _ = self.translation.gettext
        roles = {UNKNOWN_SPEAKER: _("Unknown speaker"), FACILITATOR: _("Facilitator")}
        return roles.get(speaker, speaker)

    def topic_at(self, time: float) -> str | None:
        begun = [
            topic.id for topic in self.topics if topic.start is not None and topic.start <= time
        ]
        return begun[-1] if begun else None

    @cached_property
    def points(self) -> list[Point]:
        votes = defaultdict(list)
        for vote in self.votes:
            votes[vote.statement].append(vote)
        points = []
        for tally in self.all(Statement):
            lines = [self.said[id] for id in tally.utterances]
            scores = (self.importance[id].score for id in tally.utterances if id in self.importance)
            taken = (each for each in tally.positions if each.label != "neutral" or each.abstains)
            sides = [
                (each, self.said.get(each.response or ""))
                for each in sorted(taken, key=lambda each: _SIDES.index(each.label))
            ]
            points.append(Point(tally, lines, sides, votes[tally.id], max(scores, default=0)))
        return sorted(points, key=lambda point: point.start)

    def _stands(self, event: Event) -> bool:
        match event:
            case Utterance() | Importance():
                return event.id in self.said
            case Stance() if event.evidence:
                return all(id in self.said for id in (event.statement, event.response) if id)
            case Statement():
                return bool(event.utterances)
        return not (is_void(event) or event.type == "prompt")


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
