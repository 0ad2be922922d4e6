"""Groups tagged lines into items. The result does not depend on the order of the estimates."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from hearhear.events import ItemKind, Outcome, Vote
from hearhear.meeting.log import Reviewed
from hearhear.meeting.transcript import Transcript

# The longest pause between two marks of one item. A decision waits for objections.
_PAUSE_SECONDS = {"proposal": 15, "action": 15, "decision": 25}
_LONGEST_SECONDS = 90  # so that a presentation is not one proposal


class Mark(NamedTuple):
    """An estimate that one line is part of an item. They sort by time."""

    start: float
    id: str
    end: float
    speaker: str
    statement: str
    kind: ItemKind
    is_thin: bool
    firm: bool = False
    score: float = 0
    outcome: Outcome | None = None
    settles: str | None = None
    owner: str | None = None
    due: str | None = None

    @property
    def weight(self) -> tuple[bool, float]:
        return self.firm, self.score


@dataclass(slots=True)
class Group:
    """The lines of one item. `held` are those that a review or a vote has fixed in it."""

    id: str
    held: list[str] = field(default_factory=list)
    review: Reviewed | None = None
    votes: list[Vote] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    settling: list[Mark] = field(default_factory=list)
    """The decision marks from the last time that the item was decided."""
    subject: str | None = None
    """The unmarked line that a decision is about."""

    @property
    def outcome(self) -> Outcome | None:
        """The outcome that most marks give, with firm ones counted twice. The first wins a tie."""
        said = [mark.outcome for mark in self.settling if mark.outcome]
        weights = {o: sum(1 + m.firm for m in self.settling if m.outcome == o) for o in said}
        return max(weights, key=weights.__getitem__, default=None)

    @property
    def is_in_doubt(self) -> bool:
        """Whether firm marks give it different outcomes."""
        return len({mark.outcome for mark in self.settling if mark.firm}) > 1

    @property
    def open_until(self) -> float:
        return self.settling[-1].end + _PAUSE_SECONDS["decision"] if self.settling else math.inf

    def takes(self, mark: Mark) -> bool:
        if not self.review:
            return mark.kind != "action" or not self.votes
        is_alike = (mark.kind == "action") == (self.review.kind == "action")
        return is_alike and self.review.kind != "note" and not self.review.dismissed


class Grouping:
    def __init__(
        self,
        transcript: Transcript,
        marks: Iterable[Mark],
        reviews: Iterable[Reviewed],
        votes: Iterable[Vote],
    ) -> None:
        self._transcript = transcript
        self.groups: dict[str, Group] = {}
        self.of_line: dict[str, Group] = {}
        self._proposed_in: dict[str | None, Group] = {}  # by statement
        for review in reviews:
            self._hold(Group(review.id, review=review), review.lines)
        for vote in votes:
            if lines := [line.id for line in transcript.lines(vote.statement)]:
                known = next((self.of_line[id] for id in lines if id in self.of_line), None)
                self._hold(group := known or Group(lines[0]), lines)
                group.votes.append(vote)
        ordered = sorted(marks)
        for run in _proposals(ordered):
            self._place(run, self._own_group)
        for run in _runs((m for m in ordered if m.kind == "action"), _is_one_task):
            self._place(run, self._own_group)
        for run in _runs((m for m in ordered if m.kind == "decision"), lambda *_: True):
            self._settle(run)

    def _hold(self, group: Group, lines: Iterable[str]) -> None:
        for id in filter(self._transcript.stands, lines):
            if id not in self.of_line:
                group.held.append(id)
                self.groups[group.id] = self.of_line[id] = group
                self._proposed_in.setdefault(self._transcript.statement_of(id), group)

    def _own_group(self, mark: Mark) -> Group | None:
        return self.of_line.get(mark.id)

    def _place(self, run: list[Mark], home: Callable[[Mark], Group | None]) -> list[Group]:
        """Puts each mark in its `home` group, or else the nearest mark's, or else a new one."""
        homes = [home(mark) for mark in run]
        housed = [(m, group) for m, group in zip(run, homes, strict=True) if group]
        new, placed = None, []
        for mark, group in zip(run, homes, strict=True):
            if not group and (near := [each for each in housed if each[1].takes(mark)]):
                group = min(near, key=lambda each: abs(each[0].start - mark.start))[1]
            elif not group:
                group = new = new or Group(mark.id)
            group.marks.append(mark)
            self.groups[group.id] = self.of_line[mark.id] = group
            if mark.kind != "action":
                self._proposed_in.setdefault(mark.statement, group)
            placed.append(group)
        return placed

    def _settle(self, run: list[Mark]) -> None:
        placed = self._place(run, self._settled_group)
        for group in {each.id: each for each in placed}.values():
            group.settling = [m for m, own in zip(run, placed, strict=True) if own is group]
            if not group.held and group.marks == group.settling:
                about = [m for m in group.settling if self._subject(m) != m.id]
                if best := max(about, key=lambda mark: mark.weight, default=None):
                    group.subject = self._subject(best)
                    self._proposed_in.setdefault(self._transcript.statement_of(best.settles), group)

    def _subject(self, mark: Mark) -> str:
        is_said = self._transcript.statement_of(mark.settles) and mark.settles
        return is_said if is_said and self._transcript.stands(is_said) else mark.id

    def _settled_group(self, mark: Mark) -> Group | None:
        subject = self._subject(mark)
        found = (
            self.of_line.get(subject),
            self._proposed_in.get(self._transcript.statement_of(subject)),
        )
        open_to_it = (each for each in found if each and each.takes(mark) and not _is_task(each))
        return self._own_group(mark) or next(open_to_it, None)


def _is_task(group: Group) -> bool:
    return not group.held and group.marks[0].kind == "action"


def _runs(marks: Iterable[Mark], fits: Callable[[list[Mark], Mark], bool]) -> Iterator[list[Mark]]:
    run: list[Mark] = []
    for mark in marks:
        if run and not (_is_near(run, mark) and fits(run, mark)):
            yield run
            run = []
        run.append(mark)
    if run:
        yield run


def _is_near(run: list[Mark], mark: Mark) -> bool:
    pause = _PAUSE_SECONDS.get(mark.kind, _PAUSE_SECONDS["proposal"])
    return mark.start - run[-1].end <= pause and mark.start - run[0].start <= _LONGEST_SECONDS


def _is_one_task(run: list[Mark], mark: Mark) -> bool:
    """Whether the mark continues the same task, with no second owner or date.

    Short lines such as "Will do" are ignored.
    """
    full = [each for each in (*run, mark) if not each.is_thin]
    return len({m.owner for m in full} - {None}) < 2 and len({m.due for m in full} - {None}) < 2


def _proposals(ordered: list[Mark]) -> list[list[Mark]]:
    """Splits proposal marks into runs, one speaker each. A decision ends all runs."""
    runs: list[list[Mark]] = []
    latest: dict[str, list[Mark]] = {}
    for mark in ordered:
        if mark.kind == "decision":
            latest = {}
        elif mark.kind != "action":
            if not (mark.speaker in latest and _is_near(latest[mark.speaker], mark)):
                runs.append([])
                latest[mark.speaker] = runs[-1]
            latest[mark.speaker].append(mark)
    return runs
