"""Only a small share of a meeting's lines is key."""

import random

import pytest

from hearhear.estimates.classifier import Prediction, Thresholds
from hearhear.meeting import Meeting
from hearhear.meeting.key_lines import KEY_SHARE
from hearhear.recordings.erasures import erased
from hearhear.report.pseudonyms import without_names
from hearhear.report.record import Record
from tests.meeting.talk import Literal, Talk


class Numbered(Literal):
    """A line begins with its score. A tag may follow, and then its chance."""

    def thresholds(self, language):
        tags = dict.fromkeys(["proposal", "decision", "action"], 0.5)
        return Thresholds(important=0.2, tags=tags, firm={"decision": 0.8})

    def predict(self, window, language):
        score, tag, chance, *_ = *window.target.text.split(), "", ""
        if score == "no":
            return super().predict(window, language)
        return Prediction(
            importance=float(score),
            tags={tag: float(chance)} if tag in self.thresholds(language).tags else {},
            subject=window.before[-1] if window.before else None,
            outcome="deferred",
            owner="Ben",
        )


def flagged(talk):
    return {id for id, row in talk.last("importance").items() if row["important"]}


def share(talk):
    sizes = {id: len(row["text"]) for id, row in talk.last("utterance").items()}
    return sum(sizes[id] for id in flagged(talk)) / sum(sizes.values())


@pytest.mark.parametrize("seed", range(5))
def test_the_flags_keep_to_their_share_and_are_the_same_after_a_restart(seed):
    dice, talk = random.Random(seed), Talk(Numbered())
    for _ in range(120):
        score = dice.uniform(0.3, 1)
        said = talk.say(
            dice.choice(["Ana", "Ben"]), f"{score:.2f} " + "word " * dice.randint(2, 40)
        )
        if dice.random() < 0.03:
            talk.say("Cy", "no")
        elif dice.random() < 0.05:
            talk.reword(said, dice.choice(["", "0.99 shorter"]))
        elif dice.random() < 0.05:
            talk.do("sensitivity", value=dice.random())
    talk.do("sensitivity", value=0.5)
    assert KEY_SHARE - 0.02 < share(talk) <= KEY_SHARE
    restarted = Meeting(talk.meeting.log).events()
    assert {each.id for each in restarted if getattr(each, "important", False)} == flagged(talk)
    talk.do("sensitivity", value=1)
    assert share(talk) > 2 * KEY_SHARE


def test_a_short_decision_displaces_long_talk_that_scored_higher():
    talk = Talk(Numbered())
    speeches = [talk.say("Ana", "0.9 " + "word " * 59) for _ in range(4)]
    assert flagged(talk) == set(speeches[:3])
    decision = talk.say("Ben", "0.1 decision 0.9 we wait")
    assert flagged(talk) == {decision, *speeches[:2]}


def test_an_action_stays_an_item_when_there_is_no_room_for_it_among_the_key_lines():
    talk = Talk(Numbered())
    action = talk.say("Ben", "0.3 action 0.9 I will ring the builder on Monday")
    for _ in range(4):
        talk.say("Ana", "0.9 " + "word " * 59)
    talk.do("sensitivity", value=0)
    assert action not in flagged(talk)
    assert talk.last("importance")[action]["tag"] == talk.last("item")[action]["kind"] == "action"


def test_idle_talk_is_not_flagged_to_fill_the_allowance():
    talk = Talk(Numbered())
    talk.say("Ana", "0.1 nice weather")
    assert not flagged(talk)


def test_a_decision_says_what_it_settles_and_whether_it_is_firm():
    talk = Talk(Numbered())
    proposal = talk.say("Ana", "0.5 proposal 0.9 a new roof")
    sure, unsure = (talk.say("Ben", f"0.5 decision {chance} not yet") for chance in (0.9, 0.6))
    rows = talk.last("importance")
    assert (rows[sure]["settles"], rows[sure]["outcome"]) == (proposal, "deferred")
    assert [rows[id]["firm"] for id in (proposal, sure, unsure)] == [False, True, False]


def test_an_action_has_the_owner_it_names_and_the_date_of_its_present_words():
    talk = Talk(Numbered())
    named = talk.say("Ana", "0.5 action 0.9 Cy will ring them by Friday")
    guessed = talk.say("Ana", "0.5 action 0.9 and could you write")
    rows = talk.last("importance")
    assert (rows[named]["owner"], rows[named]["due"]) == ("Cy", "by Friday")
    assert (rows[guessed]["owner"], rows[guessed]["due"]) == ("Ben", None)
    talk.reword(named, "0.5 action 0.9 Cy will ring them by Monday")
    assert talk.last("importance")[named]["due"] == "by Monday"


def test_an_owner_leaves_with_their_name():
    talk = Talk(Numbered())
    talk.say("Ana", "0.5 action 0.9 could you write")
    for events in (
        erased(talk.meeting, "Ben", 9).events(),
        without_names(Record(talk.events)).events,
    ):
        assert not any("Ben" in each.model_dump_json() for each in events)
