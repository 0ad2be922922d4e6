"""Naming the voices of a shared channel, merging them, and moving lines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearhear.errors import UserError
from hearhear.events import UNKNOWN_SPEAKER
from hearhear.meeting import Meeting
from hearhear.meeting.commands import ForbiddenError
from hearhear.meeting.playback import moments
from hearhear.meeting.redaction import without_person
from hearhear.recordings.erasures import erased
from hearhear.report.record import Record
from tests.meeting.talk import Talk

ONE, TWO, THREE = "Speaker 1", "Speaker 2", "Speaker 3"


class Table(Talk):
    """Ana has a headset, and everyone else shares the room's microphone."""

    def __init__(self):
        super().__init__(people=["Ana"])
        self.point = self.hear(ONE, "propose we ship")
        self.backing, self.objection = self.hear(TWO, "agree"), self.hear(THREE, "no way")

    def hear(self, voice, text):
        return self.say(voice, text, channel="Room")

    def sides(self, statement=None):
        return self.standing(statement or self.point)[1:3]

    @property
    def people(self):
        return list(Record(self.events).talk)


def test_a_name_reaches_all_that_the_voice_said_and_goes_on_to_say():
    table = Table()
    table.record(TWO, table.point, "support")
    table.do("name", speaker=TWO, name="Ben")
    assert table.sides() == (("Ben",), (THREE,))
    later = table.hear(ONE, "propose we wait")
    table.hear(TWO, "no")
    assert table.sides(later) == ((), ("Ben",))
    assert table.people == ["Ana", "Ben", ONE, THREE]
    assert TWO not in "".join(e.model_dump_json() for e in Record(table.events).events)
    assert table.last("participant")["Ben"]["sample"] == table.backing
    assert table.do("name", speaker=TWO, name="Ben") == []


def test_a_name_can_be_corrected_and_is_erased_with_its_owner():
    table = Table()
    table.do("name", speaker=TWO, name="ben")
    table.do("name", speaker="ben", name="Ben")
    later = table.hear(TWO, "well")
    assert table.last("utterance")[later]["speaker"] == "Ben"
    assert "ben" not in repr(erased(table.meeting, "Ben", table.now).log).lower()


def test_merged_voices_add_up_and_nobody_answers_themselves():
    table = Table()
    talk = Record(table.events).talk
    table.do("name", speaker=TWO, name="speaker 1")
    assert table.sides() == ((), (THREE,))
    assert Record(table.events).talk[ONE] == pytest.approx(talk[ONE] + talk[TWO], abs=0.01)
    table.do("name", speaker=THREE, name="Ana")
    assert (table.sides(), table.people) == (((), ("Ana",)), ["Ana", ONE])
    assert not table.last("participant")["Ana"]["voice"]


def test_a_moved_objection_goes_with_its_line():
    table = Table()
    for speaker, opponents in (
        ("Cleo", ("Cleo",)),
        (UNKNOWN_SPEAKER, ()),
        (ONE, ()),
        (THREE, (THREE,)),
    ):
        table.do("move", utterance=table.objection, speaker=speaker)
        assert table.sides() == ((TWO,), opponents)


def test_a_line_with_no_owner_gets_a_stance_once_it_has_one():
    table = Table()
    table.do("move", utterance=table.hear(UNKNOWN_SPEAKER, "agree"), speaker="Ana")
    assert table.sides() == (("Ana", TWO), (THREE,))


def test_a_line_moved_out_of_a_statement_leaves_the_rest_their_answers():
    table = Table()
    first, second = table.hear(ONE, "first of all"), table.hear(ONE, "propose we wait")
    table.record("Ana", second, "oppose")
    table.do("move", utterance=first, speaker=TWO)
    statement = table.last("statement")[second]
    assert (statement["speaker"], statement["utterances"]) == (ONE, (second,))
    assert (statement["opponents"], table.sides(first)) == (("Ana",), ((), ()))


@pytest.mark.parametrize("moved", [0, 1])
@pytest.mark.parametrize("put", [0, 1])
def test_a_vote_keeps_its_ballots_whichever_of_its_lines_is_moved(put, moved):
    table = Table()
    lines = table.hear(ONE, "first of all"), table.hear(ONE, "propose we wait")
    table.do("pin", statement=lines[put])
    (vote,) = table.last("vote")
    table.answer("Ana", lines[0], "oppose")
    table.record(THREE, lines[1], "oppose")
    table.do("pin", statement=None)
    table.do("move", utterance=lines[moved], speaker=TWO)
    assert table.last("vote")[vote]["opponents"] == table.sides(lines[put])[1] == ("Ana", THREE)


def test_an_open_secret_vote_keeps_its_ballots():
    table = Table()
    table.do("ask", text="Ship?", secret=True)
    (vote,) = table.last("vote")
    table.do("ballot", "Ana", vote=vote, speaker="Ana", choice=0)
    table.do("name", speaker=TWO, name="Ben")
    table.do("pin", statement=None)
    assert table.last("vote")[vote]["counts"] == (1, 0)


def test_what_is_known_cannot_be_renamed_or_moved_and_only_a_facilitator_may():
    table = Table()
    with pytest.raises(UserError, match="No voice"):
        table.do("name", speaker="Ana", name="Anna")
    with pytest.raises(UserError, match="known to be from Ana"):
        table.do("move", utterance=table.say("Ana", "hello"), speaker=ONE)
    for name in "facilitator", UNKNOWN_SPEAKER, "Room":
        with pytest.raises(UserError, match="not one person"):
            table.do("name", speaker=ONE, name=name)
    with pytest.raises(ForbiddenError):
        table.do("name", "Ana", speaker=ONE, name="Ana")


NAMES = st.sampled_from([ONE, TWO, THREE, "Ana", "Ben", UNKNOWN_SPEAKER])
WORDS = st.sampled_from(["propose this", "and that", "agree", "no"])


@given(st.lists(st.tuples(st.integers(0, 4), NAMES, NAMES, WORDS, st.integers(0, 9)), max_size=14))
def test_what_was_sent_is_what_a_restart_finds(steps):
    table = Table()
    for kind, one, other, words, place in steps:
        lines = list(table.last("utterance"))
        line = lines[place % len(lines)]
        try:
            if kind == 0:
                table.do("name", speaker=one, name=other)
            elif kind == 1:
                table.do("move", utterance=line, speaker=one)
            elif kind == 2:
                table.record(one, line, "support")
            else:
                table.hear(one, words)
        except UserError:
            continue

    def shown(events):
        rows = [e.model_dump(exclude={"seq"}) for e in Record(events).events]
        kept = (r for r in rows if r["type"] != "statement" or r["key"] or r["positions"])
        return {(row["type"], row["id"]): row for row in kept if row["type"] != "importance"}

    assert shown(table.events) == shown(Meeting(table.meeting.log).events())
    assert moments(table.meeting)


def test_an_erasure_takes_their_name_from_a_line_that_they_corrected_and_then_lost():
    talk = Talk()
    line = talk.say("Speaker 1", "We met on Monday.", channel="Hall")
    talk.do("move", utterance=line, speaker="Ana")
    talk.do("reword", "Ana", utterance=line, text="We met on Tuesday.")
    talk.do("move", utterance=line, speaker="Ben")
    assert "Ana" not in str(list(without_person(talk.meeting.log, "Ana")))


def test_an_erasure_spares_a_namesake_in_what_was_typed_and_writes_in_the_meetings_language():
    talk = Talk(people=("Dan Roth", "Dan Meyer"))
    talk.do("summary", text="Dan Roth dankt Dan Meyer. Roth geht.")
    rest = erased(talk.meeting, "Dan Roth", talk.now, "de")
    assert rest.state.signature.minutes.summary == "jemand dankt Dan Meyer. jemand geht."
