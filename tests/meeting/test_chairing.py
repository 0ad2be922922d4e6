"""Random meetings with an agenda, reviews and votes of every kind, down to the signed minutes."""

import re
from contextlib import suppress

import pytest

from hearhear.errors import UserError
from hearhear.meeting import Meeting
from hearhear.meeting.playback import is_played, moments
from hearhear.recordings.erasures import erased
from hearhear.report.exports import MEDIA_TYPES
from hearhear.report.pseudonyms import without_names
from hearhear.report.record import Record
from hearhear.web.own_view import OwnView
from hearhear.web.public_view import display
from tests.meeting.test_one_record import PEOPLE, RandomMeeting, by_key
from tests.report.meetings import written

GUESTS = "Eve", "Flo"
OUTCOMES = "accepted", "refused", "deferred"
KINDS = "proposal", "decision", "action", "question", "note"


class Chaired(RandomMeeting):
    """Each command is sent twice. What is typed names people, for pseudonyms and erasure."""

    def __init__(self, seed, *, secret_choices=(0, 1, None)):
        self.secret_choices, self.typed_off_record = secret_choices, []
        super().__init__(seed)

    def step(self):
        if self.meeting.state.ended is None and self.dice.random() < 0.5:
            return super().step()
        self.now, self.count = self.now + 1, self.count + 1
        acts = (
            self.estimate,
            self.estimate,
            self.review,
            self.review,
            self.steer,
            self.vote,
            self.vote,
        )
        with suppress(UserError):
            return self.dice.choice(acts)()

    def words(self):
        said = super().words()
        return said if said == "yeah" else f"{said} we should buy more blue paint."

    def pick(self, *choices):
        return self.dice.choice(choices)

    def some(self, kind):
        return self.pick(*sorted(self.last(kind))[-4:], "none")

    def typed(self):
        chair = self.meeting.state.chair
        if chair and not chair.on_record and self.meeting.state.ended is None:
            self.typed_off_record.append(f"t{self.count}t")
        return f"Ask Cy and Dan about t{self.count}t"

    def twice(self, type, by=None, **fields):
        before = self.meeting.log
        try:
            self.do(type, by, **fields)
        except UserError:
            assert (self.meeting.log, self.commit()) == (before, [])
            raise
        once = self.meeting.log
        with suppress(UserError):
            assert (self.do(type, by, **fields), self.meeting.log) == ([], once)

    def estimate(self):
        tag = self.pick("proposal", "decision", "action", None)
        details = {
            "decision": {"outcome": self.pick(*OUTCOMES), "settles": self.line()},
            "action": {"owner": self.pick(*PEOPLE)},
        }.get(tag, {})
        is_firm, is_topic = self.pick(True, False), self.pick(True, False, False)
        self.mark(self.line(), tag, firm=is_firm, topic=is_topic, **details)

    def review(self):
        changes = self.pick(
            {},
            {"kind": self.pick(*KINDS)},
            {"text": self.typed()},
            {"outcome": self.pick(*OUTCOMES, "open")},
            {"kind": "action", "owner": self.pick(*PEOPLE), "due": "when Cy or Dan is back"},
            {"done": self.pick(True, False)},
            {"topic": self.some("topic")},
            {"dismissed": True},
        )
        self.twice("review", item=self.pick(self.some("item"), self.line()), **changes)

    def steer(self):
        motion = {"text": "Thank Cy and Dan", "options": ["Cy now", "Dan later"]}
        agenda = [{"text": f"Cy {n}", "motions": [motion]} for n in self.dice.sample(range(4), 3)]
        begins = self.pick({"topic": self.some("topic")}, {"text": self.typed()})
        commands = [
            {"type": "agenda", "topics": agenda},
            {"type": "topic", "utterance": self.pick(None, self.line()), **begins},
            {"type": "retitle", "topic": self.some("topic"), "text": self.pick("", "Cy, Dan")},
            {"type": "note", "kind": self.pick(*KINDS), "text": self.typed()},
            {"type": "attendance", "present": self.pick(GUESTS, ["Dan"]), "absent": ["Gus"]},
            {"type": "summary", "text": self.typed()},
            {"type": "replace", "find": "BLUE", "replacement": "pale green"},
            {"type": "sign", "name": self.pick("Ana", "Dan", "")},
        ]
        self.twice(**self.pick(*commands))

    def vote(self):
        vote, name = self.some("vote"), self.pick(*PEOPLE, *GUESTS)
        is_secret = self.last("vote").get(vote, {}).get("secret")
        choices = self.secret_choices if is_secret else (0, 1, 2)
        ballot = {"type": "ballot", "vote": vote, "speaker": name, "choice": self.pick(*choices)}
        kind = {"secret": self.pick(True, False)}
        options = self.pick((), ("Cy", "Dan", "Soup"))
        commands = [
            {"type": "ask", "text": self.typed(), "options": options, **kind},
            {
                "type": "pin",
                "statement": self.line(),
                "text": self.pick(None, "Pay Cy and Dan"),
                **kind,
            },
            {"type": "pin", "statement": None},
            {"type": "hands", "vote": vote, "counts": self.pick([2, 1], [0, 3, 1])},
            {"type": "outcome", "vote": vote, "outcome": self.pick(*OUTCOMES)},
            ballot,
            *[ballot | {"by": name}] * 4,
        ]
        self.twice(**self.pick(*commands))


def stored_events(events):
    """An open secret vote's ballots are not stored."""
    return by_key(e for e in events if not (e.type == "vote" and e.secret and e.closed is None))


def check(meeting, struck=()):
    events = meeting.events()
    assert by_key(e for _, e in moments(meeting)) == by_key(filter(is_played, events))
    record = Record(events)
    minutes = written(record, "txt", appendix=False)
    for vote in record.votes:
        assert vote.text in minutes
        assert vote.verdict in minutes
        assert vote.turnout == sum(vote.counts) + vote.abstentions <= vote.electorate
        if vote.secret:
            assert vote.positions == vote.voted == vote.unanswered == ()
    assert all(item.text in minutes for item in record.minuted)
    assert all(item.basis != "estimated" for item in record.items if item.verdict == "Agreed")
    assert {item.topic for item in record.items} <= {None, *(t.id for t in record.topics)}
    assert not [word for word in struck if word in str(events) + str(meeting.log)]


@pytest.mark.parametrize("seed", range(10))
def test_every_view_agrees_and_nothing_private_is_left(seed):
    talk = Chaired(seed)
    for _ in range(110):
        talk.step()
        live = talk.meeting.events()
        assert by_key(talk.events) == by_key(live)
        assert display(live).topic in ["", *(t.text for t in live if t.type == "topic")]
    assert stored_events(live) == stored_events(talk.loaded().events())
    talk.meeting.end(talk.now)
    talk.commit()
    talk.restart()
    for _ in range(30):
        talk.step()
    talk.do("sign", name="Dan")
    assert by_key(talk.meeting.events()) == by_key(talk.loaded().events())
    struck = [word for word in talk.struck if re.fullmatch(r"w\d+w", word)]
    check(talk.meeting, struck + talk.typed_off_record)

    own = OwnView("Ben").filter(talk.meeting.events())
    assert not {event.type for event in own} & {"item", "topic", "vote", "attendance", "minutes"}

    hidden = without_names(Record(talk.meeting.events()))
    for ending in MEDIA_TYPES.keys() - {"docx"}:
        assert not re.findall(rf"\b(?:{'|'.join(PEOPLE + GUESTS)})\b", written(hidden, ending))

    captions = talk.meeting.state.transcript.captions.values()
    theirs = [word for c in captions if c.speaker == "Dan" for word in re.findall(r"w\d+w", c.text)]
    rest = erased(talk.meeting, "Dan", talk.now)
    check(rest, ["Dan", *theirs])
    assert not Record(rest.events()).minutes.signed_by


@pytest.mark.parametrize("seed", range(6))
def test_what_is_stored_of_a_secret_vote_is_its_totals_and_nothing_else(seed):
    """Two meetings differ only in what people choose in secret."""

    def without_totals(meeting: Meeting):
        return [e.model_dump(exclude={"seq": True, "fact": {"secret"}}) for e in meeting.log]

    one, other = Chaired(seed, secret_choices=(0, 1, None)), Chaired(seed, secret_choices=(1, 0, 0))
    for talk in one, other:
        talk.do("ask", text="Who?", secret=True)
        vote = next(iter(talk.last("vote")))
        for _ in range(12):
            name, choice = talk.pick(*PEOPLE), talk.pick(*talk.secret_choices)
            label = {0: "support", 1: "oppose", None: "neutral"}[choice]
            if talk.pick(True, False):
                talk.do("ballot", name, vote=vote, speaker=name, choice=choice)
            else:
                talk.answer(name, talk.last("chair")["chair"]["question"], label)
    assert one.events == other.events
    assert (one.stored, one.published) == (other.stored, other.published)
    for talk in one, other:
        talk.do("pin", statement=None)
    assert without_totals(one.meeting) == without_totals(other.meeting)
