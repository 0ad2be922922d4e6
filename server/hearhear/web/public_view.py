"""What everyone in the room may see of a meeting: no estimate, and nobody's ballot."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import Field

from hearhear.events import BaseEvent, Event, Position, Seat, SeatKind, Seconds, Statement, Vote
from hearhear.meeting.votes import choice_of


class Poll(BaseEvent):
    """A vote, as a voter or the display sees it. Its totals come once it has closed."""

    type: Literal["poll"] = "poll"
    statement: str
    text: str
    options: tuple[str, ...]
    secret: bool
    opened: Seconds
    closed: Seconds | None
    turnout: int
    electorate: int
    counts: tuple[int, ...] = ()
    abstentions: int = 0
    verdict: str = ""
    may_vote: bool = False
    voted: bool = False
    choice: int | None = Field(default=None, description="Their own, in a named vote.")


class Display(BaseEvent):
    type: Literal["display"] = "display"
    id: str = "display"
    topic: str = ""
    on_record: bool = True
    shared: list[SeatKind] = Field(default=[], description="The shared channels that are on now.")
    poll: Poll | None = Field(default=None, description="The latest, until the topic moves on.")


_ALWAYS = {"id", "seq", "statement", "text", "options", "secret", "opened", "closed"}


def position_of(counted: Statement | Vote, speaker: str) -> Position | None:
    """The fold lists people by name. Each of hundreds of voters is looked up in each count."""
    place = bisect_left(counted.positions, speaker, key=lambda each: each.speaker)
    return next((p for p in counted.positions[place : place + 1] if p.speaker == speaker), None)


def poll_of(vote: Vote, voter: str | None = None) -> Poll:
    result = {"counts", "abstentions", "verdict"} if vote.closed is not None else set()
    ballot = position_of(vote, voter) if voter else None
    place = bisect_left(vote.voted, voter or "")
    return Poll(
        **{field: getattr(vote, field) for field in _ALWAYS | result},
        turnout=vote.turnout,
        electorate=vote.electorate,
        may_vote=voter is not None and vote.closed is None,
        voted=voter in vote.voted[place : place + 1],
        choice=choice_of(ballot) if ballot else None,
    )


def shared_channels(events: Iterable[Event]) -> list[SeatKind]:
    """The shared microphones that are on.

    Everyone is told, since these hear people who have no page.
    """
    seats = (each for each in events if isinstance(each, Seat) and each.connection == "connected")
    return sorted({seat.kind for seat in seats if seat.kind != "person"})


def latest_vote(votes: Iterable[Vote]) -> Vote | None:
    return max(votes, key=lambda each: (each.closed is None, each.opened), default=None)


def display(events: Sequence[Event]) -> Display:
    topic, votes, on_record = None, [], True
    for event in events:
        if event.type == "topic" and event.current and event.source == "facilitator":
            topic = event
        elif event.type == "vote":
            votes.append(event)
        elif event.type == "chair":
            on_record = event.on_record
    vote = latest_vote(votes)
    is_past = vote and vote.closed is not None and topic and vote.closed < (topic.start or 0)
    poll = poll_of(vote) if vote and not is_past else None
    return Display(
        topic=topic.text if topic else "",
        on_record=on_record,
        shared=shared_channels(events),
        poll=poll,
    )
