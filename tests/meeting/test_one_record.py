"""Random meetings, in which every view must agree at each step and a restart changes nothing."""

import csv
import io
import json
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from hearhear.errors import UserError
from hearhear.estimates.estimator import Estimator
from hearhear.estimates.observations import Joined, Left, Speech
from hearhear.events import UNKNOWN_SPEAKER, Gesture, Health, Seat
from hearhear.meeting import Meeting
from hearhear.meeting.log import Entry
from hearhear.meeting.playback import is_played, moments
from hearhear.recordings.erasures import erased
from hearhear.report.coverage import notes
from hearhear.report.highlight_selection import choose_cuts
from hearhear.report.record import Record
from hearhear.sources.losses import LossNotes
from hearhear.sources.timing import Loss
from hearhear.web.own_view import OwnView
from tests.meeting.talk import Literal, Talk
from tests.report.meetings import written

PEOPLE = "Ana", "Ben", "Cy", "Dan"
OPENINGS = "agree", "yeah", "no", "hmm", "propose", "propose", "perhaps", "lunch"
LABELS = "support", "oppose", "neutral"


class Watched(Literal):
    """Notes all that each prediction was made from."""

    def __init__(self):
        self.contexts = []

    def predict(self, window, language):
        turns = [*window.before, window.target, *window.after]
        people = {
            n: (p.utterances, p.letters) for n, p in window.signals.people.items() if p.utterances
        }
        self.contexts.append(([(t.id, t.text, sorted(t.movements)) for t in turns], people))
        return super().predict(window, language)


class RandomMeeting(Talk):
    """Every caption's words are unique. What it commits is kept as the store would keep it."""

    def __init__(self, seed):
        self.dice, self.classifier = random.Random(seed), Watched()
        self.stored, self.published, self.speaking, self.struck = {}, {}, [], []
        self.count = 0
        super().__init__(self.classifier, PEOPLE)

    def commit(self):
        change = self.meeting.commit()
        self.stored |= {n: e and e.model_dump_json() for n, e in change.entries.items()}
        self.published |= {(event.type, event.id): event.seq for event in change.events}
        self.events += change.events
        return change.events

    def loaded(self):
        log = [Entry.model_validate_json(body) for body in self.stored.values() if body]
        return Meeting(log, self.published)

    def restart(self):
        self.meeting, self.estimator = self.loaded(), Estimator(self.classifier)
        self.estimator.restore(self.meeting.log)

    def fail_over(self):
        self.meeting.interrupt(self.now)
        self.meeting.observe([Health(id="room", state="ok", message="")], self.now + 1)
        self.commit()
        self.speaking = []
        self.restart()
        self.tell(*map(Joined, PEOPLE))

    def step(self):
        self.now += self.dice.choice([0.25, 0.5, 1, 4])
        self.count += 1
        acts = {
            self.speak: 10,
            self.overlap: 3,
            self.nod: 1,
            self.move: 1,
            self.correct: 9,
            self.chair: 3,
        }
        with suppress(UserError):
            self.dice.choices(list(acts), list(acts.values()))[0]()

    def words(self):
        opening = self.dice.choice(OPENINGS)
        return opening if opening == "yeah" else f"{opening} w{self.count}w"

    def speak(self):
        if not self.speaking:
            self.overlap()
        id, speaker, start = self.speaking.pop()
        self.now += 1.5
        self.tell(Speech(id, speaker, start, self.now, self.words() * (self.count % 13 > 0), True))

    def overlap(self):
        speaker = self.dice.choice([*PEOPLE, "Ana", "Ana", UNKNOWN_SPEAKER])
        self.speaking.append((f"u{self.count}", speaker, self.now))
        self.tell(Speech(f"u{self.count}", speaker, self.now, self.now, "so"))

    def nod(self):
        about = {"speaker": self.dice.choice(PEOPLE), "kind": self.dice.choice(["nod", "shake"])}
        self.tell(Gesture(id=f"g{self.count}", start=self.now - 0.25, end=self.now, **about))

    def move(self):
        self.tell(self.dice.choice([Joined, Left])(self.dice.choice(PEOPLE)))

    def line(self, speaker=None):
        captions = sorted(
            self.meeting.state.transcript.captions.values(), key=lambda c: (c.end, c.id)
        )
        ids = [each.id for each in captions if each.text and speaker in (None, each.speaker)]
        return self.dice.choice(ids[-5:] or ["none"])

    def correct(self):
        name, chair = self.dice.choice(PEOPLE), self.last("chair").get("chair", {})
        statement = self.dice.choice([self.line(), chair.get("question") or self.line()])
        by, about = self.dice.choice([name, name, None]), {"speaker": name, "statement": statement}
        match self.dice.randrange(8):
            case 0:
                self.reword(statement, self.words())
            case 1:
                old = self.last("utterance").get(statement, {}).get("text", "")
                self.reword(statement, "")
                self.struck += old.split()[1:]
            case 2:
                self.do("undo", by, **about)
            case _:
                response = self.dice.choice([None, None, self.line(name)])
                self.do("answer", by, label=self.dice.choice(LABELS), response=response, **about)

    def chair(self):
        commands = [
            {"type": "ask", "text": f"shall w{self.count}w"},
            *({"type": "pin", "statement": id} for id in (self.line(), self.line(), None)),
            {"type": "sensitivity", "value": self.dice.random()},
            {"type": "record", "on": self.dice.random() < 0.7},
        ]
        self.do(**self.dice.choice(commands))


def by_key(events):
    return {(event.type, event.id): event for event in events}


def check_views(meeting):
    live, record = by_key(meeting.events()), Record(meeting.events())
    played = by_key(event for _, event in moments(meeting))
    assert played == {key: event for key, event in live.items() if is_played(event)}

    statements = [event for event in live.values() if event.type == "statement"]
    key = {each.id for each in statements if each.key}
    flagged = {
        event.id for event in live.values() if event.type == "importance" and event.important
    }
    assert key == {each.id for each in statements if flagged & set(each.utterances)}
    cuts = choose_cuts(record)
    for point in (each for each in record.points if each.tally.key or each.tally.opponents):
        for line in filter(None, [*point.lines, *(reply for _, reply in point.sides)]):
            is_shown = any(cut.start <= line.start and line.end <= cut.end for cut in cuts)
            assert is_shown or line.start == line.end

    talk = Counter()
    for line in record.said.values():
        talk[line.speaker] += line.end - line.start
    assert record.talk == pytest.approx({name: talk[name] for name in record.talk})
    check_exports(record, statements)
    for name in record.talk:
        for quote in (e for e in OwnView(name).filter(meeting.events()) if e.type == "quote"):
            if quote.position:
                assert quote.position.label == side_of(live["statement", quote.statement], name)


def side_of(statement, name):
    return next(each.label for each in statement.positions if each.speaker == name)


def check_exports(record, statements):
    minutes = written(record, "txt", appendix=False)
    assert all(vote.verdict in minutes and vote.text in minutes for vote in record.votes)
    rows = list(csv.DictReader(io.StringIO(written(record, "csv")[1:])))
    lines = [json.loads(line) for line in written(record, "jsonl").splitlines()]
    exported = {row["id"]: row for row in lines if row["type"] == "statement"}
    for each in (each for each in statements if each.utterances):
        assert exported[each.id] == each.model_dump(mode="json")
        said = {(r["speaker"], r["stance"]) for r in rows if r["statement"] in each.utterances}
        assert {(position.speaker, position.label) for position in each.positions} <= said


@pytest.mark.parametrize("seed", range(12))
def test_every_view_agrees_at_each_step(seed):
    talk = RandomMeeting(seed)
    for number in range(60):
        talk.fail_over() if number % 23 == 22 else talk.step()
        assert (
            by_key(talk.events) == by_key(talk.meeting.events()) == by_key(talk.loaded().events())
        )
        assert not [word for word in talk.struck if word in str(talk.stored)]
        if not talk.speaking and number % 4 == 0:
            check_views(talk.meeting)
    talk.meeting.end(talk.now)
    talk.commit()
    talk.restart()
    for _ in range(10):
        talk.now += 1000
        with suppress(UserError):
            talk.correct()
    check_views(talk.meeting)

    before = talk.meeting.events()
    rest = erased(talk.meeting, "Dan", talk.now)
    check_views(rest)
    assert "Dan" not in str(rest.log) + str(rest.events())
    after = by_key(rest.events())
    for vote in (each for each in before if each.type == "vote"):
        others = tuple(each for each in vote.positions if each.speaker != "Dan")
        now = after["vote", vote.id]
        assert (now.positions, now.erased) == (others, len(vote.positions) - len(others))


@pytest.mark.parametrize("seed", range(12))
def test_a_restart_changes_nothing_not_even_what_the_model_reads(seed):
    unbroken, restarted = RandomMeeting(seed), RandomMeeting(seed)
    for number in range(80):
        unbroken.step()
        restarted.step()
        if number % 3 == 0 and not restarted.speaking:
            restarted.restart()
    assert restarted.events == unbroken.events
    assert restarted.classifier.contexts == unbroken.classifier.contexts


def test_a_finished_objection_outlasts_a_restart_with_the_words_that_it_objects_to():
    talk = RandomMeeting(0)
    talk.tell(Speech("a", "Ana", 0, 2, "propose we"), Speech("c", "Cy", 4, 5, "I was about to"))
    talk.tell(Speech("b", "Ben", 2, 3, "no", final=True))
    talk.meeting = talk.loaded()
    talk.fail_over()
    said = {id: row["text"] for id, row in talk.last("utterance").items()}
    assert said == {"a": "propose we [cut off]", "b": "no", "c": ""}
    assert talk.standing("a")[:3] == ("contested", (), ("Ben",))


def test_a_restart_runs_no_model_and_then_estimates_what_was_still_waiting():
    talk = RandomMeeting(0)
    point = talk.say("Ana", "propose lunch")
    talk.meeting.observe(talk.estimator.report(Speech("b", "Ben", 5, 6, "no", final=True)))
    talk.commit()
    talk.restart()
    assert len(talk.classifier.contexts) == 1
    talk.tell(Joined("Ana"))
    assert talk.standing(point)[:3] == ("contested", (), ("Ben",))


def test_each_stretch_that_is_missing_is_in_playback_and_the_minutes_with_when_and_for_whom():
    meeting = Meeting()
    for at, fact in [
        (0, Seat(id="Ben", speaker="Ben", connection="connected")),
        (10, Health(id="load", state="shed", message="It skips speech.")),
        (20, Health(id="load", state="ok", message="")),
        (30, Seat(id="Ben", speaker="Ben", connection="lost")),
        (40, Seat(id="Ben", speaker="Ben", connection="connected", muted=True)),
        (50, Health(id="microphone:Ben", state="broken", speaker="Ben", message="It is silent.")),
    ]:
        meeting.observe([fact], at)
    meeting.interrupt(60)
    meeting.observe([Health(id="room", state="ok", message="")], 75)
    assert notes(Record(meeting.events())) == [
        "It skips speech. (0:10 to 0:20)",
        "Ben was offline. (0:30 to 0:40)",
        "The server was down, and nobody was heard. (1:00 to 1:15)",
    ]
    opened = [
        (at, e.kind, e.speaker) for at, e in moments(meeting) if e.type == "gap" and not e.end
    ]
    assert opened == [(10, "shed", None), (30, "offline", "Ben"), (60, "outage", None)]


def test_a_damaged_file_has_one_note_with_no_times_but_its_own():
    meeting, losses = Meeting(), LossNotes("Ana")
    for start in 17, 40:
        meeting.observe(losses.add(Path("Ana.wav"), Loss(start, start + 6)), start)
    assert notes(Record(meeting.events())) == [
        "The recording of Ana is damaged from 17 s to 23 s, from 40 s to 46 s, where nothing "
        "could be heard."
    ]
