"""Votes: a fixed question, and the ballots given on it. A new vote on it starts from nothing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from hearhear.events import Label, Position, Vote
from hearhear.meeting import log
from hearhear.meeting.attendance import Attendance
from hearhear.meeting.tally import Tally, count, source_of
from hearhear.meeting.transcript import Transcript
from hearhear.meeting.verdicts import vote_verdict
from hearhear.spelling import joined

LABELS: dict[int | None, Label] = {0: "support", 1: "oppose", None: "neutral"}
"""The stance that each choice means in a vote of yes or no."""

CHOICES = {label: choice for choice, label in LABELS.items()}
_STRUCK = "[struck]"


@dataclass(slots=True)
class Poll:
    """`electorate` is everyone who was there at some time while it was open."""

    question: log.VoteOpened
    opened: float
    electorate: set[str]
    closed: float | None = None
    choices: dict[str, Position] = field(default_factory=dict)
    secret_ballots: dict[str, int | None] = field(default_factory=dict)
    secret_count: log.Count | None = None
    hands: log.HandsShown | None = None
    decided: log.VoteDecided | None = None

    @property
    def size(self) -> int:
        """How many choices there are, besides abstaining."""
        return len(self.question.options) or 2

    @property
    def takes_stances(self) -> bool:
        return not (self.question.secret or self.question.options)

    def is_secret_during(self, start: float, end: float) -> bool:
        is_open = self.opened <= end and (self.closed is None or start <= self.closed)
        return self.question.secret and is_open

    def count(self, choices: Iterable[int | None]) -> log.Count:
        cast = Counter(choices)
        return log.Count(counts=tuple(cast[n] for n in range(self.size)), abstained=cast[None])


def choice_of(ballot: Position) -> int | None:
    return CHOICES[ballot.label] if ballot.option is None else ballot.option


class Votes:
    def __init__(self, transcript: Transcript, tally: Tally, attendance: Attendance) -> None:
        self._transcript = transcript
        self._tally = tally
        self._attendance = attendance
        self.polls: dict[str, Poll] = {}
        self._on: dict[str, list[Poll]] = defaultdict(list)
        self.open: Poll | None = None

    def put(self, question: log.VoteOpened, at: float, present: Iterable[str]) -> None:
        """Opens a vote. If its id is known, this is its redacted copy, which only updates it."""
        if known := self.polls.get(question.id):
            known.question = question
        else:
            self.open = self.polls[question.id] = Poll(question, at, set(present))
            self._on[question.statement].append(self.open)

    def close(self, closed: log.VoteClosed, at: float) -> Poll:
        poll, self.open = self.polls[closed.id], None
        poll.closed, poll.secret_count, poll.secret_ballots = at, closed.secret, {}
        return poll

    def add(self, entry: log.Entry, fact: log.OnVote) -> Poll:
        poll = self.polls[fact.vote]
        match fact:
            case log.Chose():
                has_options = bool(poll.question.options)
                poll.choices[fact.speaker] = Position(
                    speaker=fact.speaker,
                    label="neutral" if has_options else LABELS[fact.choice],
                    source=source_of(entry),
                    abstains=fact.choice is None,
                    at=entry.at,
                    option=fact.choice if has_options else None,
                )
            case log.HandsShown():
                poll.hands = fact if any(fact.counts) or fact.abstained else None
            case log.VoteDecided():
                poll.decided = fact
        return poll

    def on(self, statement: str) -> list[Poll]:
        return self._on[statement]

    def ballots(self, poll: Poll) -> dict[str, Position]:
        """The ballots that are not secret, by voter."""
        answers = self._tally.answers(poll.question.statement)
        given = (each for each in answers if each.act.vote == poll.question.id)
        return {each.act.speaker: each.position() for each in given} | poll.choices

    def vote(self, poll: Poll, erased: int) -> Vote:
        question, ballots = poll.question, self.ballots(poll)
        now = {line.id: line.text for line in self._transcript.lines(question.statement)}
        asked = poll.electorate.union(self._attendance.roll.present)
        if passage := self._transcript.passages.get(question.statement):
            asked.discard(passage.speaker)  # its mover may vote, but is not waited for
        voted = sorted({*ballots, *poll.secret_ballots})
        vote = Vote(
            id=question.id,
            statement=question.statement,
            text=question.text or joined(words or _STRUCK for words in question.words.values()),
            edited=now != question.words,
            opened=poll.opened,
            closed=poll.closed,
            erased=erased,
            options=question.options,
            secret=question.secret,
            voted=tuple(voted),
            **count(ballots.values(), () if poll.secret_count else asked.difference(voted)),
            **_totals(poll, ballots.values(), len(asked.union(voted))),
        )
        if poll.decided:
            result = poll.decided.model_dump(include={"outcome", "chosen"}) | {"confirmed": True}
        else:
            result = _by_the_count(vote)
        vote = vote.model_copy(update=result)
        return vote.model_copy(update={"verdict": vote_verdict(vote)})


def _totals(poll: Poll, ballots: Collection[Position], people: int) -> dict[str, Any]:
    cast, hands = poll.secret_count or poll.count(map(choice_of, ballots)), poll.hands
    counts, abstentions = cast.counts, cast.abstained
    totals: dict[str, Any] = {}
    if hands:
        counts = tuple(map(sum, zip(counts, hands.counts, strict=True)))
        abstentions += hands.abstained
        totals = {"hands": hands.counts, "hands_abstained": hands.abstained}
    turnout = sum(counts) + abstentions + len(poll.secret_ballots)
    if poll.closed is not None or not poll.question.secret:
        totals |= {"counts": counts, "abstentions": abstentions}
    return totals | {"turnout": turnout, "electorate": max(people, turnout)}


def _by_the_count(vote: Vote) -> dict[str, Any]:
    """The outcome, if half have voted and one choice leads by more than the erased ballots."""
    if vote.closed is None or 2 * vote.turnout + vote.erased < vote.electorate:
        return {}
    first, second, *_ = sorted(vote.counts, reverse=True)
    if first - second <= vote.erased:
        return {}
    leader = vote.counts.index(first)
    if vote.options:
        return {"outcome": "accepted", "chosen": leader}
    return {"outcome": "refused" if leader else "accepted"}
