"""Votes and answers: whose they are, and what an edit does to them."""

import pytest

from hearhear.errors import UserError
from hearhear.meeting.commands import ForbiddenError
from hearhear.meeting.playback import moments
from hearhear.report.record import Record
from tests.meeting.talk import Talk
from tests.report.meetings import written

WORDS = "propose we move to June because of the rain"


@pytest.fixture
def talk():
    """Ana has made one statement, in u0 and u1."""
    talk = Talk()
    talk.say("Ana", "propose we move to June")
    talk.say("Ana", "because of the rain")
    return talk


def votes(talk):
    return [(v["text"], v["supporters"], v["opponents"]) for v in talk.last("vote").values()]


def minutes(talk):
    return written(Record(talk.meeting.events()))


def test_the_later_answer_holds_whichever_utterance_it_names(talk):
    reply = talk.say("Ben", "agree")
    talk.answer("Ben", "u1", "support", reply)
    talk.do("pin", statement="u0")
    talk.now += 5
    talk.answer("Ben", "u0", "oppose")
    talk.meeting.end(talk.now)
    played = [(at, e.status) for at, e in moments(talk.meeting) if e.type == "statement"]
    assert [status for _, status in played[-2:]] == ["agreed", "contested"]
    assert played[-1][0] == pytest.approx(talk.now, abs=0.001)
    assert talk.standing("u0") == ("contested", (), ("Ben",), ("Cy",))


def test_a_strike_takes_its_words_from_a_vote_and_leaves_the_ballots(talk):
    talk.say("Cy", "no")
    talk.do("pin", statement="u0")
    for name in "Ben", "Cy":
        talk.answer(name, "u0", "support")
    talk.reword("u0", "")
    assert votes(talk) == [("[struck] because of the rain", ("Ben", "Cy"), ())]
    assert talk.standing("u0") == ("agreed", ("Ben", "Cy"), (), ())
    assert talk.last("chair")["chair"]["question"] == "u1"
    assert "June" not in str(talk.meeting.log)
    talk.reword("u1", "")
    assert talk.last("chair")["chair"]["question"] is None
    assert "For: 2 (Ben, Cy). Against: 0." in minutes(talk)


def test_a_vote_keeps_the_words_that_were_put_and_an_edit_shows_as_one(talk):
    talk.do("pin", statement="u1")
    talk.answer("Ben", "u1", "support")
    talk.say("Ana", "and to Paris")
    talk.reword("u0", "propose we do NOT move to June")
    assert votes(talk) == [(WORDS, ("Ben",), ())]
    assert talk.last("utterance")["u0"]["edited"]
    assert "Edited after it was put. The caption now reads “propose we do NOT" in minutes(talk)


def test_a_closed_ballot_cannot_be_changed_and_a_new_vote_starts_from_nothing(talk):
    reply = talk.say("Ben", "agree")
    talk.do("pin", statement="u0")
    talk.answer("Ben", "u0", "oppose")
    talk.do("pin", statement=None)
    for response in None, reply:
        with pytest.raises(UserError, match="has closed"):
            talk.answer("Ben", "u1", "support", response)
    with pytest.raises(ForbiddenError):
        talk.answer("Cy", "u0", "support")
    talk.do("pin", statement="u0")
    with pytest.raises(UserError, match="has closed"):
        talk.do("undo", "Ben", speaker="Ben", statement="u0")
    talk.answer("Cy", "u0", "support")
    assert votes(talk) == [(WORDS, (), ("Ben",)), (WORDS, ("Cy",), ())]


def test_striking_ones_reply_does_not_bring_back_an_earlier_vote(talk):
    talk.do("pin", statement="u0")
    talk.answer("Ben", "u0", "oppose")
    reply = talk.say("Ben", "agree")
    talk.answer("Ben", "u1", "support", reply)
    talk.do("reword", "Ben", utterance=reply, text="")
    assert talk.standing("u0")[:3] == ("agreed", ("Ben",), ())
    sides = [s["label"] for s in talk.last("stance").values() if s["evidence"]]
    assert sides == ["support"]


@pytest.mark.parametrize(
    "command",
    [
        {"type": "ask", "text": "Lunch?"},
        {"type": "pin", "statement": "u0"},
        {"type": "pin", "statement": None},
        {"type": "answer", "speaker": "Ben", "statement": "u0", "label": "oppose"},
        {"type": "reword", "utterance": "u0", "text": "propose May"},
    ],
)
def test_a_command_sent_twice_takes_effect_once(talk, command):
    talk.ask("Coffee?")
    assert talk.do(**command)
    log = talk.meeting.log
    assert (talk.do(**command), talk.meeting.log) == ([], log)


def test_what_the_facilitator_records_is_marked_so_and_can_be_undone(talk):
    talk.say("Ben", "agree")
    talk.record("Ben", "u0", "oppose")
    record = Record(talk.meeting.events())
    assert "Ben opposes (recorded by the facilitator)" in written(record)
    assert all("recorded by the facilitator" in written(record, each) for each in ("html", "csv"))
    with pytest.raises(UserError, match="not one that you gave"):
        talk.do("undo", "Ben", speaker="Ben", statement="u0")
    talk.do("undo", speaker="Ben", statement="u1")
    assert "Ben supports (estimated)" in minutes(talk)


def test_neither_takes_no_side_and_only_a_ballot_abstains(talk):
    talk.say("Ben", "agree")
    talk.record("Ben", "u0", "neutral")
    talk.do("pin", statement="u0")
    talk.answer("Cy", "u0", "neutral")
    assert talk.standing("u0") == ("unanswered", (), (), ("Ben",))
    assert talk.last("statement")["u0"]["abstained"] == ("Cy",)
    assert "Ben abstains" not in minutes(talk)


def test_off_the_record_nothing_is_asked_or_answered_but_words_can_be_struck(talk):
    talk.say("Ben", "agree")
    talk.ask("Lunch?")
    talk.do("topic", text="Staff")
    (vote,), (topic,) = talk.last("vote"), talk.last("topic")
    talk.now = 60
    talk.do("record", on=False)
    assert talk.last("chair")["chair"]["question"] is None
    for act in (
        lambda: talk.ask("Secretly?"),
        lambda: talk.do("pin", statement="u0"),
        lambda: talk.answer("Ben", "u1", "oppose"),
        lambda: talk.record("Cy", "u0", "oppose"),
        lambda: talk.do("ballot", "Ben", vote=vote, speaker="Ben", choice=0),
        lambda: talk.do("hands", vote=vote, counts=[3, 1]),
        lambda: talk.do("note", text="Dismiss Cy"),
        lambda: talk.do("agenda", topics=[{"text": "Dismissing Cy"}]),
        lambda: talk.do("retitle", topic=topic, text="Dismissing Cy"),
        lambda: talk.do("review", item="u0", kind="action", due="once Cy has gone"),
    ):
        with pytest.raises(UserError, match="Off the record"):
            act()
    assert talk.reword("u1", "")
    talk.now = 125
    talk.do("record", on=True)
    assert "The meeting was off the record. (1:00 to 2:05)" in minutes(talk)


def test_an_ended_meeting_takes_corrections_and_no_new_vote(talk):
    talk.do("pin", statement="u0")
    talk.meeting.end(talk.now)
    talk.now += 7 * 24 * 3600
    talk.record("Ben", "u0", "support")
    assert votes(talk) == [(WORDS, ("Ben",), ())]
    with pytest.raises(UserError, match="has ended"):
        talk.ask("Lunch?")
