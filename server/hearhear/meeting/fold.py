"""The one fold: entries in, and the events that show the state they lead to.

`apply` only takes an entry in and notes what it touches. `events` then works out those things
afresh, so that one entry at a time and a whole log at once end in the same state.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator

from hearhear import events as shown
from hearhear.events import Chair, Event, Gaze, Gesture, Health, Seat, Stance, Statement
from hearhear.meeting import log, prompts
from hearhear.meeting.attendance import Attendance
from hearhear.meeting.gaps import Gaps
from hearhear.meeting.items import Items
from hearhear.meeting.key_lines import KeyLines
from hearhear.meeting.signature import Signature
from hearhear.meeting.tally import GivenAnswer, Tally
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
        self.topics = Topics(self.transcript)
        self.items = Items(self.transcript, self.tally, self.topics)
        self.signature = Signature()
        self.chair: Chair | None = None
        self.seats: dict[str, Seat] = {}
        self.ended: float | None = None
        self.erased_names: list[str] = []
        self._key_lines = KeyLines(self.transcript)
        self._gaps = Gaps()
        self._erased = Counter[str]()
        self._statements: dict[str, Statement] = {}
        self._objected: dict[str, list[log.Caption]] = {}
        self._ready: dict[Key, Event] = {}
        # Dictionaries, as sets that keep their order.
        self._touched_people: dict[str, None] = {}
        self._touched_stances: dict[str, None] = {}
        self._touched_statements: dict[str, None] = {}

    def apply(self, entry: log.Entry) -> None:
        """An entry that holds words may come again, redacted."""
        self.signature.follow(entry)
        self._ready |= {(gap.type, gap.id): gap for gap in self._gaps.follow(entry)}
        match fact := entry.fact:
            case log.Caption():
                self._add_caption(fact)
            case Stance():
                self._touch(self.tally.answered_by(fact.id))
                self.tally.add_estimate(fact)
                self._touch([fact.statement])
                self._touched_stances[fact.id] = None
            case log.Score():
                self._key_lines.add(fact)
                self._touch([fact.id])
            case log.Presence():
                self.attendance.mark(fact)
                self._touched_people[fact.speaker] = None
                if fact.present and (poll := self.votes.open):
                    poll.electorate.add(fact.speaker)
                    self._touch_polls([poll])
            case log.Named():
                self.attendance.names.setdefault(fact.was, fact.speaker)
            case Gesture():
                self.tally.onsets[fact.stance] = fact.start
                self._ready[fact.type, fact.id] = fact
            case Seat():
                self._ready[fact.type, fact.id] = self.seats[fact.speaker] = fact
                if _is_there_to_vote(fact) and (poll := self.votes.open):
                    poll.electorate.add(fact.speaker)
                    self._touch_polls([poll])
            case Gaze() | Health():
                self._ready[fact.type, fact.id] = fact
            case log.Answered():
                self.tally.add_answer(GivenAnswer.of(entry, fact))
                self._touch_answer(fact)
            case log.Undone():
                self._touch_answer(self.tally.undo(fact))
            case log.VoteOpened():
                voters = [seat.speaker for seat in filter(_is_there_to_vote, self.seats.values())]
                self.votes.put(fact, entry.at, [*self.attendance.present, *voters])
                self.chair = self.chair or Chair()
                self.transcript.finish(fact.statement)
                self._touched_statements[fact.statement] = None
            case log.VoteClosed():
                self._touch_polls([self.votes.close(fact, entry.at)])
            case log.Chose() | log.HandsShown() | log.VoteDecided():
                self._touch_polls([self.votes.add(entry, fact)])
            case log.Reviewed():
                self.items.add_review(entry.seq, fact)
            case log.Ticked():
                self.items.tick(fact)
            case log.AgendaSet() | log.TopicSet():
                self.topics.add(entry.seq, fact)
            case log.RollCalled():
                self.attendance.roll = fact
                listed = shown.Attendance(present=fact.present, absent=fact.absent)
                self._ready[listed.type, listed.id] = listed
                self._touch_polls(self.votes.polls.values())
            case log.Settings():
                changes = fact.model_dump(exclude={"type"}, exclude_none=True)
                self.chair = Chair.model_validate(dict(self.chair or Chair()) | changes)
                self._touch(self._key_lines.set_sensitivity(self.chair.sensitivity))
            case log.Erased():
                self.erased_names += fact.mentioned_as
                self._erased.update(fact.counted_in.keys())
                self._touched_statements |= dict.fromkeys(fact.counted_in.values())
            case log.Ended():
                self.ended = entry.at

    def cast_secretly(self, ballot: log.SecretBallot) -> None:
        assert self.votes.open
        self.votes.open.secret_ballots[ballot.speaker] = ballot.choice
        self._touch_polls([self.votes.open])

    def events(self, published: Container[Key]) -> list[Event]:
        """For all that was touched since the last call.

        What says nothing, such as a void stance, comes only in place of one that was `published`.
        """
        events: list[Event] = [*self._ready.values()]
        events += (self.tally.stance(id) for id in self._touched_stances)
        for id in list(self._touched_statements):
            self._review(id)
        for id in self._touched_statements:
            events += self._about(id)
        events += self.items.follow(events)
        events += self.signature.events()
        events += self._prompts()
        people = filter(self.attendance.__contains__, self._touched_people)
        events += map(self.attendance.participant, people)
        if self.chair:
            events.insert(0, self.chair.model_copy(update={"question": self._question()}))
        self._ready, self._touched_people = {}, {}
        self._touched_stances, self._touched_statements = {}, {}
        latest = {(event.type, event.id): event for event in events}
        return [event for key, event in latest.items() if key in published or self._tells(event)]

    def _add_caption(self, caption: log.Caption) -> None:
        self.transcript.add(caption, self.attendance.present)
        self.attendance.add(caption)
        self.tally.onsets[caption.id] = caption.start
        self._ready["utterance", caption.id] = caption.as_event(
            self.transcript.paragraphs.get(caption.id)
        )
        if caption.final:
            self._touched_people[caption.speaker] = None
            self._touched_stances |= dict.fromkeys(self.tally.estimates_about(caption.id))
            self._touch([caption.id, *self.tally.answered_by(caption.id)])

    def _touch(self, utterances: Iterable[str]) -> None:
        statements = filter(None, map(self.transcript.statement_of, utterances))
        self._touched_statements |= dict.fromkeys(statements)

    def _touch_polls(self, polls: Iterable[Poll]) -> None:
        self._touched_statements |= dict.fromkeys(poll.question.statement for poll in polls)

    def _touch_answer(self, answer: log.Answered) -> None:
        self._touched_statements[answer.statement] = None
        self._touch(self.tally.answered_by(answer.response))

    def _review(self, id: str) -> None:
        """Its lines may displace other statements' key lines, or make room for them."""
        if passage := self.transcript.passages.get(id):
            stances = self.tally.stances(id)
            is_contested = self.tally.statement(id, stances).opponents and any(
                each.label == "oppose" and each.firm for each in stances
            )
            is_asked = any(not each.act.response for each in self.tally.answers(id))
            matters = bool(self.votes.on(id) or is_asked or is_contested or self._erased[id])
            self._touch(self._key_lines.review(passage.utterances, must_be_key=matters))

    def _about(self, id: str) -> Iterator[Event]:
        polls, stances = self.votes.on(id), self.tally.stances(id)
        yield from stances
        if passage := self.transcript.passages.get(id):
            statement = self.tally.statement(id, stances)
            rated = list(map(self._key_lines.importance, passage.utterances))
            best = max(rated, key=lambda each: (bool(each.tag), each.score))
            is_key = any(each.important for each in rated)
            known = {"key": is_key, "tag": best.tag, "erased": self._erased[id]}
            self._statements[id] = statement.model_copy(update=known)
            yield from rated
            yield self._statements[id]
            self._objected.pop(id, None)
            if objections := prompts.objections(statement, self.transcript):
                self._objected[id] = objections
        yield from (self.votes.vote(poll, self._erased[poll.question.id]) for poll in polls)

    def _prompts(self) -> Iterator[Event]:
        """Whatever is said after an objection, or about it, may take it up."""
        touched = [id for id in self._touched_statements if id in self._statements]
        lines = (line for id in touched for line in self.transcript.passages[id].utterances)
        if not (starts := [self.transcript.captions[line].start for line in lines]):
            return
        first, last = min(starts) - prompts.STALE_SECONDS, max(starts)
        near = (
            id
            for id, said in self._objected.items()
            if any(first <= each.start <= last for each in said)
        )
        for id in dict.fromkeys([*touched, *near]):
            is_put = bool(self.votes.on(id))
            yield prompts.prompt(
                self._statements[id], self.transcript, self._is_answered, is_put=is_put
            )

    def _is_answered(self, statement: str) -> bool:
        return statement in self._statements and bool(self._statements[statement].positions)

    def _question(self) -> str | None:
        if not (poll := self.votes.open):
            return None
        return self.transcript.or_first_line(poll.question.utterance, poll.question.statement)

    def _tells(self, event: Event) -> bool:
        match event.type:
            case "stance":
                return bool(event.evidence)
            case "importance":
                return event.important or self._key_lines.is_scored(event.id)
            case "statement":
                return bool(event.key or event.positions or event.nodded or event.shook_head)
            case "item" | "topic":
                return bool(event.text)
            case "minutes":
                return bool(event.summary or event.signed_by)
            case "prompt":
                return event.kind is not None
        return True


def _is_there_to_vote(seat: Seat) -> bool:
    return seat.vote_only and seat.connection not in ("left", "removed")
