"""The shipped model on ordinary meetings. Of these sentences, it was trained only on the stock
phrases: "I agree", "No", "Yeah, but", "No, you're right" and the like.
"""

import random
from dataclasses import replace
from itertools import cycle

import pytest

from hearhear.bundles import load_bundle
from hearhear.estimates.observations import Speech
from hearhear.estimates.timeline import Timeline
from hearhear.events import Gesture
from tests.meeting.talk import Talk

KNOWN_MISS = pytest.mark.xfail(strict=True, reason="The model card lists it.")
PROPOSAL = "I think we should replace the boiler before the winter."
RAMBLE = (
    "My brother-in-law, he's got one of those camper vans, and he's always, you know, tinkering "
    "with it, and last Sunday he had the whole thing in pieces on the drive, it was quite a sight."
)
MUDDLE = 2 * (
    "So, um, the radiators upstairs were, they were sort of lukewarm",
    "Yeah.",
    "and the, the one in the hall too",
    "Mm.",
    "Is that the one by the door?",
    "Uh, no, the other one.",
    "Oh, right.",
    "I mean it's been like that since, I dunno, since the spring",
    "Yeah, yeah.",
)


@pytest.fixture(scope="module")
def bundle():
    return load_bundle()


@pytest.fixture(params=[(), MUDDLE], ids=["at the start", "amid a muddle"])
def talk(bundle, request):
    talk = Talk(bundle)
    for speaker, text in zip(cycle(["Ben", "Cy", "Ana", "Cy"]), request.param):
        talk.say(speaker, text, pause=0.1)
    return talk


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
        ("Yes, but we can't afford it.", "oppose"),
        ("I'm not sure about that.", "oppose"),
        ("i really don't think that's wise", "oppose"),
        ("No.", "oppose"),
        pytest.param("Mm, yes, but...", "oppose", marks=KNOWN_MISS),
        ("Honestly, I'm not at all sure about it.", "oppose"),
        ("Which boiler do you mean?", "neutral"),
        ("Sorry, I was on mute.", "neutral"),
        ("Sorry, my connection dropped.", "neutral"),
    ],
)
def test_responses_come_out_as_people_mean_them(talk, words, meant):
    talk.say("Ana", PROPOSAL)
    assert label(talk, talk.say("Ben", words)) == meant


@pytest.mark.parametrize("talk", [pytest.param((), marks=KNOWN_MISS), MUDDLE], indirect=True)
def test_an_objection_may_trail_off(talk):
    talk.say("Ana", PROPOSAL)
    assert label(talk, talk.say("Ben", "Yeah, but…")) == "oppose"


def test_an_objection_may_begin_with_assent(bundle):
    talk = Talk(bundle)
    talk.say("Ana", PROPOSAL)
    assert label(talk, talk.say("Ben", "Yeah, but the old one still works fine.")) == "oppose"


def test_a_murmur_is_not_support(talk):
    talk.say("Ana", PROPOSAL)
    assert label(talk, talk.say("Ben", "Mm-hmm.")) == "neutral"


@pytest.mark.parametrize("words", ["No.", "No, he didn't.", "Yes."])
def test_an_answer_to_a_question_of_fact_takes_no_side(talk, words):
    talk.say("Ana", "Did the plumber ring back this morning?")
    assert label(talk, talk.say("Ben", words)) == "neutral"


def test_a_response_finds_its_statement_several_turns_back(talk):
    proposal = talk.say("Ana", PROPOSAL)
    talk.say("Ben", "Good idea.")
    talk.say("Dan", "Mm-hmm.")
    talk.say("Cy", "I'm against it, we have no money for that.")
    status, supporters, opponents, _ = talk.standing(proposal)
    assert (status, opponents) == ("contested", ("Cy",))
    assert "Ben" in supporters


def test_a_response_finds_the_statement_that_it_interrupts(bundle):
    talk = Talk(bundle)
    talk.say("Cy", "Right, next item.")
    talk.tell(Speech("a", "Ana", 3, 3), Speech("b", "Ben", 6, 7, "Yes, absolutely.", final=True))
    talk.tell(Speech("a", "Ana", 3, 7.5, PROPOSAL, final=True))
    assert talk.standing("a")[:2] == ("agreed", ("Ben",))


def test_a_nod_joins_the_evidence_of_a_spoken_response(bundle):
    talk = Talk(bundle)
    talk.say("Ana", PROPOSAL)
    talk.tell(
        Speech("b", "Ben", 5, 5), Gesture(id="g", speaker="Ben", kind="nod", start=5, end=5.5)
    )
    talk.tell(Speech("b", "Ben", 5, 5.6, "I agree.", final=True))
    assert talk.last("stance")["b"]["evidence"] == ("words", "gesture")


@pytest.mark.parametrize("words", ["Agreed, we ship on Friday.", "So we ship on Friday."])
def test_a_short_decision_is_flagged_and_a_long_ramble_is_not(talk, words):
    ramble, decision = talk.say("Ben", RAMBLE), talk.say("Ana", words)
    talk.say("Cy", "Okay.")
    assert talk.last("importance")[decision]["important"]
    talk.finish()
    flagged = [id for id, row in talk.last("importance").items() if row["important"]]
    assert decision in flagged
    assert ramble not in flagged


@pytest.mark.parametrize(
    ("words", "tag"),
    [
        ("Hi, folks. We must get four matters decided before lunch.", None),
        ("Welcome. This session covers the roof, the drains and the rent.", None),
        ("Last winter we burned nine hundred litres of oil.", None),
        ("Cheers, folks, see you after the holidays.", None),
        (PROPOSAL, "proposal"),
        ("Good, that's decided, we keep the chimney.", "decision"),
        ("Nadia will ring the builder on Monday.", "action"),
        ("Wim will measure the cellar.", "action"),
    ],
)
def test_only_what_is_proposed_decided_or_assigned_is_tagged(talk, words, tag):
    said = talk.say("Ana", words)
    talk.say("Ben", "Okay.")
    talk.finish()
    assert talk.last("importance")[said]["tag"] == tag


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("Right, that's agreed then.", "accepted"),
        ("Okay, we're not doing it.", "refused"),
        ("Let's leave it until next week.", "deferred"),
    ],
)
def test_a_decision_has_its_outcome(talk, words, outcome):
    talk.say("Ana", PROPOSAL)
    talk.say("Ben", "It's a lot of money, but I can see the case for it.")
    said = talk.say("Cy", words)
    talk.say("Ana", "Okay.")
    talk.finish()
    assert talk.last("importance")[said]["outcome"] == outcome


@pytest.mark.parametrize("text", ["…", "はい", "word " * 3000, "\0"])
def test_any_text_gets_a_score(talk, text):
    talk.say("Ana", PROPOSAL)
    assert talk.say("Ben", text) in talk.last("importance")


def test_a_prediction_is_the_same_whatever_was_read_before(bundle):
    """Lines close out of order and are reworded. A restart has only the result."""
    dice, timeline = random.Random(0), Timeline()
    said = [
        Speech(str(n), dice.choice("ABC"), 7 * n, 7 * n + 5, dice.choice([*MUDDLE, PROPOSAL]), True)
        for n in range(30)
    ]
    order = sorted(said, key=lambda speech: speech.start + dice.uniform(0, 20))
    for speech in [*order, replace(said[3], text="Something else."), said[-1]]:
        window = timeline.window(timeline.update(speech))
        prediction = bundle.predict(window, "en")
    assert prediction == bundle.predict(replace(window, caches={}), "en")
