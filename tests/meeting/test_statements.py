import pytest

from hearhear.errors import UserError
from hearhear.estimates.backchannel import is_backchannel
from hearhear.estimates.observations import Left, Speech
from hearhear.events import UNKNOWN_SPEAKER
from tests.meeting.talk import Literal, Talk


@pytest.fixture
def talk():
    """Ana has made the proposal u0."""
    talk = Talk()
    talk.say("Ana", "propose we ship on Friday")
    return talk


def test_a_flagged_statement_starts_unanswered(talk):
    assert talk.last("importance")["u0"]["tag"] == "proposal"
    assert talk.standing("u0") == ("unanswered", (), (), ("Ben", "Cy"))


def test_bare_yeahs_never_make_it_agreed(talk):
    talk.say("Ben", "yeah")
    talk.say("Cy", "yeah , Okay.")
    assert talk.standing("u0") == ("unanswered", ("Ben", "Cy"), (), ())
    talk.say("Cy", "yeah that is best")
    assert talk.standing("u0")[0] == "agreed"


def test_a_change_of_mind_is_followed_but_a_bare_yeah_is_not_one(talk):
    talk.say("Ben", "no")
    talk.say("Ben", "yeah")
    assert talk.standing("u0") == ("contested", (), ("Ben",), ("Cy",))
    talk.say("Ben", "agree after all")
    assert talk.standing("u0") == ("agreed", ("Ben",), (), ("Cy",))


def test_a_proposal_in_several_utterances_counts_as_one(talk):
    talk.say("Ben", "yeah")
    second = talk.say("Ana", "because the tests pass")
    talk.say("Cy", "agree")
    assert list(talk.last("statement")) == ["u0"]
    assert talk.last("statement")["u0"]["utterances"] == ("u0", second)
    assert talk.standing("u0") == ("agreed", ("Ben", "Cy"), (), ())


def test_an_answer_or_a_long_pause_ends_a_statement(talk):
    talk.say("Ben", "agree")
    second = talk.say("Ana", "propose a party")
    third = talk.say("Ana", "propose a break", pause=5)
    assert list(talk.last("statement")) == ["u0", second, third]


def test_someone_who_has_left_owes_no_answer(talk):
    talk.tell(Left("Cy"))
    assert talk.standing(talk.say("Ben", "propose a party")) == ("unanswered", (), (), ("Ana",))


def test_importance_is_revised_once_in_hindsight(talk):
    doubtful = talk.say("Ben", "perhaps later")
    for _ in range(4):
        talk.say("Cy", "lunch", pause=6)
    talk.finish()
    flags = [e.important for e in talk.events if e.type == "importance" and e.id == doubtful]
    assert flags == [False, True]


def test_sensitivity_repeats_only_the_flags_that_change(talk):
    doubtful = talk.say("Ben", "perhaps later")
    changed = [e for e in talk.do("sensitivity", value=1) if e.type == "importance"]
    assert [(e.id, e.important) for e in changed] == [(doubtful, True)]
    talk.do("sensitivity", value=0)
    assert not talk.last("importance")[doubtful]["important"]


def test_a_persons_own_word_overrules_every_estimate(talk):
    response = talk.say("Ben", "agree")
    talk.answer("Ben", "u0", "oppose", response)
    talk.say("Ben", "agree")
    talk.reword(response, "agree fully")
    assert talk.last("stance")[response]["evidence"] == ("confirmed",)
    assert talk.standing("u0") == ("contested", (), ("Ben",), ("Cy",))


def test_a_correction_can_move_a_response_to_another_statement(talk):
    second = talk.say("Cy", "propose a party")
    response = talk.say("Ben", "agree")
    talk.do("answer", speaker="Ben", statement="u0", label="support", response=response)
    assert (talk.standing("u0")[0], talk.standing(second)[0]) == ("agreed", "unanswered")


def test_a_vote_reaches_a_statement_however_old(talk):
    for index in range(400):
        talk.tell(Speech(f"x{index}", "Cy", 9 + index, 9.5 + index, "lunch", final=True))
    talk.record("Ben", "u0", "support")
    assert talk.standing("u0")[:2] == ("agreed", ("Ben",))


@pytest.mark.parametrize(
    ("words", "status"), [("no", "contested"), ("lunch", "unanswered"), ("", "unanswered")]
)
def test_a_reworded_response_is_judged_again(talk, words, status):
    talk.reword(talk.say("Ben", "agree"), words)
    assert talk.standing("u0")[:2] == (status, ())


def test_striking_a_statement_voids_all_that_refers_to_it(talk):
    response = talk.say("Ben", "agree")
    talk.reword("u0", "")
    assert talk.last("utterance")["u0"]["text"] == ""
    assert not talk.last("importance")["u0"]["important"]
    assert talk.last("stance")[response]["label"] == "neutral"
    assert talk.last("statement")["u0"]["utterances"] == ()


def test_a_typed_statement_can_be_answered_aloud(talk):
    question = talk.ask("Shall we stop?")
    talk.say("Ben", "agree", pause=3)
    assert talk.standing(question) == ("agreed", ("Ben",), (), ("Ana", "Cy"))
    assert "Facilitator" not in talk.last("participant")


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        ({"statement": "unknown"}, "not in the transcript"),
        ({"speaker": "Ana"}, "Ana's own"),
        ({"speaker": "Zoe"}, "Nobody called Zoe"),
        ({"response": "u0"}, "not Ben's"),
        ({"statement": "u2", "response": "u1"}, "came before"),
    ],
)
def test_an_answer_that_fits_nothing_is_refused_with_the_reason(talk, wrong, reason):
    talk.say("Ben", "lunch")
    talk.say("Cy", "dinner")
    with pytest.raises(UserError, match=reason):
        talk.do("answer", **{"speaker": "Ben", "statement": "u0", "label": "support"} | wrong)
    assert talk.commit() == []


def test_a_struck_line_is_no_talk_time(talk):
    before = talk.last("participant")["Ana"]
    talk.reword(talk.say("Ana", "and some more words", pause=5), "")
    assert talk.last("participant")["Ana"] | {"seq": 0} == before | {"seq": 0}


def test_a_statement_is_key_for_as_long_as_it_is_firmly_contested(talk):
    point = talk.say("Ben", "lunch is at noon")
    talk.say("Ana", "no")
    assert not talk.last("statement")[point]["key"]

    class Firm(Literal):
        def thresholds(self, language):
            return super().thresholds(language).model_copy(update={"firm": {"oppose": 0.85}})

    talk = Talk(Firm())
    point = talk.say("Ben", "lunch is at noon")
    objection = talk.say("Cy", "no")
    assert talk.last("statement")[point]["key"]
    assert talk.last("importance")[point]["important"]
    talk.reword(objection, "")
    assert not talk.last("statement")[point]["key"]
    assert not talk.last("importance")[point]["important"]


def test_a_proposal_prompts_until_it_is_answered_and_an_objection_until_it_is_taken_up(talk):
    def prompt():
        row = talk.last("prompt")["u0"]
        return row["kind"], row["utterance"]

    assert prompt() == ("unanswered proposal", "u0")
    assert talk.last("prompt")["u0"]["start"] == pytest.approx(talk.now + 30, abs=0.01)
    objection = talk.say("Ben", "no")
    aside = talk.say("Cy", "lunch")
    talk.say("Ana", "dinner")
    assert prompt() == ("ignored objection", objection)
    talk.reword(aside, "")
    assert prompt() == (None, None)


def test_bare_words_need_no_spaces():
    assert is_backchannel("はい、うんうん。", ("はい", "うん"))
    assert not is_backchannel("はい、賛成です。", ("はい", "うん"))


def test_speech_with_no_owner_can_matter_and_be_voted_on_but_is_not_answered():
    talk = Talk()
    point = talk.say(UNKNOWN_SPEAKER, "propose that we ship on Friday")
    talk.say("Ben", "agree")
    talk.say("Ana", "lunch is at noon")
    talk.say(UNKNOWN_SPEAKER, "no")
    assert talk.last("importance")[point]["important"]
    assert talk.last("stance") == {}
    talk.record("Cy", point, "support")
    assert talk.standing(point) == ("agreed", ("Cy",), (), ("Ana", "Ben"))
