"""The shipped model on ordinary meetings. Of these sentences, it was trained only on the stock
phrases: "I agree", "No, you're right" and the like.
"""

import pytest

from hearhear.bundles import load_bundle
from hearhear.events import Gesture
from hearhear.meeting.observations import Speech
from tests.meeting.talk import Talk

PROPOSAL = "I think we should replace the boiler before the winter."
RAMBLE = (
    "My brother-in-law, he's got one of those camper vans, and he's always, you know, tinkering "
    "with it, and last Sunday he had the whole thing in pieces on the drive, it was quite a sight."
)


@pytest.fixture(scope="module")
def bundle():
    return load_bundle()


@pytest.fixture
def talk(bundle):
    return Talk(bundle)


def label(talk, response):
    return talk.last("stance").get(response, {"label": "neutral"})["label"]


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("I agree.", "support"),
        ("Yes, that seems sensible to me.", "support"),
        ("No, you're right.", "support"),
        ("No, no, you're quite right, it's ancient.", "support"),
        ("I disagree, that is too expensive.", "oppose"),
        ("Yeah, but the old one still works fine.", "oppose"),
        ("I'm not sure about that.", "oppose"),
        ("i really don't think that's wise", "oppose"),
        ("Which boiler do you mean?", "neutral"),
        ("Sorry, my connection dropped.", "neutral"),
    ],
)
def test_responses_come_out_as_people_mean_them(talk, words, meant):
    talk.say("Ana", PROPOSAL)
    assert label(talk, talk.say("Ben", words)) == meant


@pytest.mark.parametrize("words", ["No.", "Yeah, but...", "Mm-hmm."])
def test_a_refusal_or_a_murmur_is_not_support(talk, words):
    talk.say("Ana", PROPOSAL)
    assert label(talk, talk.say("Ben", words)) != "support"


def test_an_answer_to_a_question_of_fact_takes_no_side(talk):
    talk.say("Ana", "Did the plumber ring back this morning?")
    assert label(talk, talk.say("Ben", "No, he didn't.")) == "neutral"


def test_a_response_finds_its_statement_several_turns_back(talk):
    proposal = talk.say("Ana", PROPOSAL)
    talk.say("Ben", "Good thinking.")
    talk.say("Dan", "Mm-hmm.")
    talk.say("Cy", "I'm against it, we have no money for that.")
    status, supporters, opponents, _ = talk.standing(proposal)
    assert (status, opponents) == ("contested", ("Cy",))
    assert "Ben" in supporters


def test_a_response_finds_the_statement_that_it_interrupts(talk):
    talk.say("Cy", "Right, next item.")
    talk.tell(Speech("a", "Ana", 3, 3), Speech("b", "Ben", 6, 7, "Yes, absolutely.", final=True))
    talk.tell(Speech("a", "Ana", 3, 7.5, PROPOSAL, final=True))
    assert talk.standing("a")[:2] == ("agreed", ("Ben",))


def test_a_nod_joins_the_evidence_of_a_spoken_response(talk):
    talk.say("Ana", PROPOSAL)
    talk.tell(
        Speech("b", "Ben", 5, 5), Gesture(id="g", speaker="Ben", kind="nod", start=5, end=5.5)
    )
    talk.tell(Speech("b", "Ben", 5, 5.6, "I agree.", final=True))
    assert talk.last("stance")["b"]["evidence"] == ("words", "gesture")


def test_a_short_decision_is_flagged_and_a_long_ramble_is_not(talk):
    ramble, decision = talk.say("Ben", RAMBLE), talk.say("Ana", "So we ship on Friday.")
    talk.say("Cy", "Okay.")
    assert talk.last("importance")[decision]["important"]
    talk.finish()
    flagged = [id for id, row in talk.last("importance").items() if row["important"]]
    assert decision in flagged
    assert ramble not in flagged


@pytest.mark.parametrize("text", ["…", "はい", "word " * 3000, "\0"])
def test_any_text_gets_a_score(talk, text):
    talk.say("Ana", PROPOSAL)
    assert talk.say("Ben", text) in talk.last("importance")
