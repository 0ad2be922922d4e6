"""The fold (reducer): it applies log entries to the state, and gives the resulting events.

`apply` only stores an entry and marks what it affects as touched. `events` then recomputes whatever
is touched, so applying entries one at a time or all at once gives the same state.
"""

from collections.abc import Container

from hearhear import events as shown
from hearhear.events import Chair, Event, Gaze, Gesture, Health, Seat, Stance
from hearhear.meeting import log
from hearhear.meeting.attendance import Attendance
from hearhear.meeting.gaps import Gaps
from hearhear.meeting.items import Items
from hearhear.meeting.signature import Signature
from hearhear.meeting.statements import Statements
from hearhear.meeting.tally import Tally
from hearhear.meeting.topics import Topics
from hearhear.meeting.transcript import Transcript
from hearhear.meeting.votes import Poll, Votes

Key = tuple[str, str]
"""An event's type and id."""


class State:
    def __init__(self) -> None:
        self.transcript = Transcript()
        self.attendance = Attendance()
        self.tally = Tally(self.transcript)
        self.votes = Votes(self.transcript, self.tally, self.attendance)
        self._statements = Statements(self.transcript, self.tally, self.votes)
        self.topics = Topics(self.transcript)
        self.items = Items(self.transcript, self.tally, self._statements.shown, self.topics)
        self.signature = Signature()
        self.chair: Chair | None = None
        self.seats: dict[str, Seat] = {}
        self.ended: float | None = None
        self.erased_names: list[str] = []
        self._gaps = Gaps(self.seats)
        self._ready: list[Event] = []
        # Dictionaries, as sets that keep their order.
        self._touched_people: dict[str, None] = {}
        self._touched_stances: dict[str, None] = {}

    @property
    def people(self) -> list[str]:
        """Everyone who has spoken, taken a seat or been ticked present."""
        return [*self.attendance.everyone, *self.seats, *self.attendance.roll.present]

    def apply(self, entry: log.Entry) -> None:
        """An entry may be applied a second time, after its words have been redacted."""
        statements = self._statements
        self.signature.follow(entry)
        self._ready += self._gaps.follow(entry)
        match fact := entry.fact:
            case log.Caption():
                self._add_caption(fact)
            case Stance():
                statements.touch_lines([*self.tally.answered_by(fact.id), fact.statement])
                self.tally.add_estimate(fact)
                self._touched_stances[fact.id] = None
            case log.Score():
                statements.key_lines.add(fact)
                statements.touch_lines([fact.id])
            case log.Presence():
                self.attendance.mark(fact)
                self._touched_people[fact.speaker] = None
                self._ask(fact.speaker, is_there=fact.present)
            case log.Named():
                self.attendance.names.setdefault(fact.was, fact.speaker)
            case Gesture():
                self.tally.onsets[fact.stance] = fact.start
                self._ready.append(fact)
            case Seat():
                self.seats[fact.speaker] = fact
                self._ready.append(fact)
                self._ask(fact.speaker, is_there=_is_there_to_vote(fact))
            case Gaze() | Health():
                self._ready.append(fact)
            case log.Answered() | log.Undone():
                answer = self.tally.add_answer(entry, fact)
                statements.touch(answer.statement)
                statements.touch_lines(self.tally.answered_by(answer.response))
            case log.VoteOpened():
                voters = [seat.speaker for seat in filter(_is_there_to_vote, self.seats.values())]
                self.votes.put(fact, entry.at, [*self.attendance.present, *voters])
                self.chair = self.chair or Chair()
                self.transcript.finish(fact.statement)
                statements.touch(fact.statement)
            case log.VoteClosed():
                self._recount(self.votes.close(fact, entry.at))
            case log.Chose() | log.HandsShown() | log.VoteDecided():
                self._recount(self.votes.add(entry, fact))
            case log.Reviewed():
                self.items.add_review(entry.seq, fact)
            case log.Ticked():
                self.items.tick(fact)
            case log.AgendaSet() | log.TopicSet():
                self.topics.add(entry.seq, fact)
            case log.RollCalled():
                self.attendance.roll = fact
                self._ready.append(shown.Attendance(present=fact.present, absent=fact.absent))
                self._recount(*self.votes.polls.values())
            case log.Settings():
                changes = fact.model_dump(exclude={"type"}, exclude_none=True)
                self.chair = Chair.model_validate(dict(self.chair or Chair()) | changes)
                statements.touch_lines(statements.key_lines.set_sensitivity(self.chair.sensitivity))
            case log.Erased():
                self.erased_names += fact.mentioned_as
                statements.erased.update(fact.counted_in.keys())
                statements.touch(*fact.counted_in.values())
            case log.Ended():
                self.ended = entry.at

    def cast_secretly(self, voter: str, choice: int | None) -> None:
        assert self.votes.open
        self.votes.open.secret_ballots[voter] = choice
        self._recount(self.votes.open)

    def events(self, published: Container[Key]) -> list[Event]:
        """Returns the events for everything that was touched since the last call.

        An empty event, such as a void stance, is returned only to replace one that was `published`.
        """
        events = [*self._ready, *map(self.tally.stance, self._touched_stances)]
        events += self._statements.events()
        events += [*self.items.follow(events), self.signature.minutes]
        people = filter(self.attendance.__contains__, self._touched_people)
        events += map(self.attendance.participant, people)
        if self.chair:
            events.insert(0, self.chair.model_copy(update={"question": self._question()}))
        self._ready, self._touched_people, self._touched_stances = [], {}, {}
        latest = {(event.type, event.id): event for event in events}
        return [event for key, event in latest.items() if key in published or self._tells(event)]

    def _add_caption(self, caption: log.Caption) -> None:
        self.transcript.add(caption, self.attendance.present)
        self.attendance.add(caption)
        self.tally.onsets[caption.id] = caption.start
        self._ready.append(caption.as_event(self.transcript.paragraphs.get(caption.id)))
        if caption.final:
            self._touched_people[caption.speaker] = None
            self._touched_stances |= dict.fromkeys(self.tally.estimates_about(caption.id))
            self._statements.touch_lines([caption.id, *self.tally.answered_by(caption.id)])

    def _ask(self, name: str, *, is_there: bool) -> None:
        if is_there and (poll := self.votes.open):
            poll.electorate.add(name)
            self._recount(poll)

    def _recount(self, *polls: Poll) -> None:
        self._statements.touch(*(poll.question.statement for poll in polls))

    def _question(self) -> str | None:
        if not (poll := self.votes.open):
            return None
        return self.transcript.or_first_line(poll.question.utterance, poll.question.statement)

    def _tells(self, event: Event) -> bool:
        if event.type == "importance":
            return event.important or self._statements.key_lines.is_scored(event.id)
        if event.type == "statement":
            return bool(event.key or event.positions or event.nodded or event.shook_head)
        return not is_void(event)


def is_void(event: Event) -> bool:
    """Whether the event does nothing but withdraw the last one with its id."""
    match event.type:
        case "stance":
            return not event.evidence
        case "item" | "topic":
            return not event.text
        case "participant":
            return not event.speaker
        case "minutes":
            return not (event.summary or event.signed_by)
    return event.type == "prompt" and not event.kind


def _is_there_to_vote(seat: Seat) -> bool:
    return seat.vote_only and seat.connection not in ("left", "removed")
