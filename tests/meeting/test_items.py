import pytest
from pydantic import ValidationError

from hearhear.errors import UserError
from hearhear.events import Stance
from hearhear.report.record import Record
from tests.meeting.talk import Talk
from tests.report.meetings import written

STREAM = "propose that we stream every talk."


@pytest.fixture
def talk():
    return Talk(people=("Ana", "Ben", "Cy", "Dan"))


def reply(talk, speaker, text, label, to, firm=True):
    id = talk.say(speaker, text)
    about = {"speaker": speaker, "statement": to, "response": id, "label": label}
    talk.meeting.observe(
        [Stance(id=id, p_support=0, evidence=("words",), final=True, firm=firm, **about)]
    )
    return id


def minutes(talk):
    return written(Record(talk.meeting.events()), "txt", appendix=False)


def topics(talk):
    return [(t.text, t.start is not None, t.current) for t in Record(talk.meeting.events()).topics]


def test_to_share_an_objection_is_to_oppose_and_a_decision_minutes_later_settles_it(talk):
    proposal = talk.mark(talk.say("Ben", STREAM), "proposal")
    objection = reply(talk, "Dan", "Um, nobody would buy a ticket.", "oppose", proposal)
    reply(talk, "Ana", "Dan is right.", "support", objection)
    (item,) = talk.items()
    assert (item.verdict, item.heard) == ("Not decided", "2 spoke against, none for")
    end = talk.say("Ana", "Okay, so we will drop streaming.", pause=300)
    talk.mark(end, "decision", outcome="refused", settles=proposal)
    assert (
        f"- Seems refused: {STREAM} (Ben, 0:00)\n"
        "  - It ended with: “We will drop streaming.”\n"
        "  - 2 spoke against, none for.\n"
        "  - Ana objected: “Dan is right.”\n"
        "  - Dan objected: “Nobody would buy a ticket.”\n"
    ) in minutes(talk)


def test_sharing_a_doubtful_objection_is_no_firm_objection(talk):
    proposal = talk.mark(talk.say("Ben", STREAM), "proposal")
    doubtful = reply(talk, "Dan", "We could also record them.", "oppose", proposal, firm=False)
    reply(talk, "Ana", "I love that.", "support", doubtful)
    assert "objected" not in minutes(talk)


def test_a_motion_is_minuted_in_its_own_words_unless_its_outcome_is_in_doubt(talk):
    words = "I move that we advertise the public hearing."
    motion = talk.mark(talk.say("Ben", words), "proposal")
    for line in "The motion passes.", "Next comes the consent calendar.":
        talk.mark(talk.say("Ana", line), "decision", outcome="accepted", settles=motion)
    assert f"Seems accepted: {words}" in minutes(talk)
    talk.mark(
        talk.say("Ana", "I take that as a no."), "decision", outcome="refused", settles=motion
    )
    assert [(item.outcome, item.firm) for item in talk.items()] == [("accepted", False)]
    assert "left out until they are reviewed: 1." in minutes(talk)


def test_only_a_person_can_call_it_agreed_and_no_later_estimate_changes_that(talk):
    proposal = talk.mark(talk.say("Ben", STREAM), "proposal")
    end = talk.mark(talk.say("Ana", "Fine."), "decision", outcome="accepted", settles=proposal)
    assert talk.items()[0].verdict == "Seems accepted"
    assert "These minutes are unreviewed" in minutes(talk)
    talk.do("review", item=end)
    for line in proposal, end:
        talk.mark(line)
    assert [(item.verdict, item.text) for item in talk.items()] == [("Agreed", STREAM)]
    assert "reviewed, but not yet signed" in minutes(talk)


def test_an_action_is_a_whole_sentence_and_will_do_is_not_another(talk):
    talk.mark(talk.say("Ana", "So, Cy, could you, like, get a quote"), "action", owner="Cy")
    talk.say("Ana", "for the roof by Friday?")
    talk.mark(talk.say("Cy", "Sure, will do."), "action", owner="Cy")
    assert "- Cy, by Friday: Cy, could you get a quote for the roof by Friday?" in minutes(talk)
    assert len(talk.items()) == 1


@pytest.mark.parametrize(
    ("before", "marked", "quoted"),
    [
        (
            "The gutter over the porch leaks.",
            "I will see to that.",
            "The gutter over the porch leaks. I will see to that.",
        ),
        (
            "The gutter leaks.",
            "I will order green paint for the porch.",
            "I will order green paint for the porch.",
        ),
        (
            "Yes.",
            "I will look into this. The old gutter over the north porch leaks badly.",
            "I will look into this. The old gutter over the north porch leaks badly.",
        ),
    ],
)
def test_an_action_quotes_the_promise_and_what_it_is_about(talk, before, marked, quoted):
    talk.say("Cy", before)
    action = talk.mark(talk.say("Cy", marked), "action", owner="Cy")
    assert [item.text for item in talk.items()] == [quoted]
    talk.do("review", item=action)
    assert [item.text for item in talk.items()] == [quoted]


def test_a_typed_action_is_not_joined_to_the_one_before(talk):
    notes = ["Pay the gardener", "Count the spoons"]
    for text in notes:
        talk.do("note", kind="action", text=text, owner="Ana")
    assert [item.text for item in talk.items()] == notes


def test_a_struck_line_leaves_the_action_that_it_led_up_to(talk):
    lead = talk.say("Cy", "The gutter over the porch leaks.")
    talk.mark(talk.say("Cy", "I will see to that."), "action", owner="Cy")
    talk.do("reword", utterance=lead, text="")
    assert [item.text for item in talk.items()] == ["I will see to that."]


def test_signing_accepts_the_firm_suggestions_and_any_change_but_a_tick_withdraws_it(talk):
    firm = talk.mark(talk.say("Ana", "I will order the paint."), "action")
    talk.mark(talk.say("Ben", "I might wash the brushes.", pause=60), "action", firm=False)
    with pytest.raises(UserError, match="once the meeting has ended"):
        talk.do("sign", name="Ana")
    talk.meeting.end(talk.now)
    talk.do("sign", name="Ana")
    talk.do("review", item=firm, done=True)
    assert minutes(talk).endswith(
        "- No owner, done: I will order the paint. (Ana, 0:00)\n\nSigned by Ana.\n"
    )
    talk.do("review", item=firm, owner="Cy")
    assert "Signed by" not in minutes(talk)


def test_a_dismissed_item_leaves_the_minutes_and_can_be_brought_back(talk):
    line = talk.mark(talk.say("Ana", "I will order the paint."), "action")
    talk.do("review", item=line, dismissed=True)
    assert "paint" not in minutes(talk)
    talk.do("review", item=line)
    assert "paint" in minutes(talk)


def test_a_strike_takes_the_rewording_that_may_repeat_it(talk):
    line = talk.say("Ana", "Sell the Rembrandt.")
    talk.do("review", item=line, kind="decision", text="The Rembrandt is to be sold.")
    with pytest.raises(ValidationError, match="only spaces"):
        talk.reword(line, " ")
    talk.reword(line, "")
    assert "Rembrandt" not in str(talk.meeting.log) + str(talk.meeting.events())


def test_a_strike_reaches_every_vote_that_repeats_its_words(talk):
    start = talk.say("Ana", "I think that the Rembrandt in the hall")
    talk.do("pin", statement=start)  # which parts the sentence into two statements
    talk.do("pin", statement=None)
    rest = talk.say("Ana", "should be sold this year.")
    talk.do("review", item=rest, kind="proposal")
    text = talk.last("item")[rest]["text"]
    assert "Rembrandt" in text
    for _ in range(2):
        talk.do("pin", statement=rest, text=text)
        talk.do("pin", statement=None)
    talk.reword(start, "")
    assert "Rembrandt" not in str(talk.meeting.log) + str(talk.meeting.events())


def test_the_agenda_files_items_and_takes_over_from_the_estimated_topics(talk):
    talk.mark(talk.say("Ana", "Okay, let's start with last month's accounts."), topic=True)
    talk.do("agenda", topics=[{"text": "Roof"}, {"text": "Garden"}])
    roof = Record(talk.meeting.events()).topics[1]
    talk.now += 60
    talk.do("topic", topic=roof.id)
    talk.do("note", text="Mend it", kind="decision")
    talk.mark(talk.say("Ben", "Next is the gutter cleaning.", pause=100), topic=True)
    talk.do("agenda", topics=[{"text": "Garden"}, {"text": "The roof", "id": roof.id}])
    assert topics(talk) == [
        ("Last month's accounts", True, False),
        ("The roof", True, True),
        ("Garden", False, False),
    ]
    assert "The roof\n\n- Agreed: Mend it\n\nGarden\n\nThis was not reached.\n" in minutes(talk)


def test_a_term_is_replaced_everywhere_but_in_a_vote_and_estimates_stay(talk):
    line = talk.say("Ana", "propose that Maria calls MARIA Diaz and Mariana")
    talk.say("Ben", "agree with maría")
    talk.do("summary", text="Maria spoke.\n\nAll listened.")
    talk.ask("Thank Maria?")
    talk.do("replace", find="maria", replacement="Maria Diaz")
    record = Record(talk.meeting.events())
    assert record.said[line].text == "propose that Maria Diaz calls MARIA Diaz and Mariana"
    assert record.minutes.summary == "Maria Diaz spoke.\nAll listened."
    assert (record.votes[0].text, talk.standing(line)[1]) == ("Thank Maria?", ("Ben",))
    with pytest.raises(UserError, match="Nothing here reads"):
        talk.do("replace", find="maria", replacement="Maria Diaz")


def test_the_transcript_joins_a_sentence_across_pauses_and_another_persons_yeah(talk):
    for speaker, text in ("Ana", "yeah"), ("Ana", "that would"), ("Ben", "okay"), ("Ana", "help"):
        talk.say(speaker, text)
    talk.say("Cy", "Who pays?")
    talk.say("Ana", "We do.")
    assert [line["paragraph"] for line in talk.last("utterance").values()] == [
        "u0", "u0", "u2", "u0", "u4", "u5",
    ]  # fmt: skip


def test_an_accepted_proposal_comes_up_for_review_again_when_it_seems_settled(talk):
    proposal = talk.mark(talk.say("Ben", STREAM), "proposal")
    talk.do("review", item=proposal)
    talk.mark(talk.say("Ana", "Fine."), "decision", outcome="accepted", settles=proposal)
    assert [(item.reviewed, item.minuted) for item in talk.items()] == [(False, True)]
    talk.say("Cy", "no")
    talk.meeting.end(talk.now)
    talk.do("sign", name="Ana")
    assert f"- Agreed: {STREAM} (Ben, 0:00)\n\n" in minutes(talk)


def test_a_title_or_a_trailing_off_does_not_end_a_quoted_sentence(talk):
    talk.say("Ana", "So am I. Cy will ask Prof. Diaz and Dr. Wu about... Friday's")
    talk.mark(talk.say("Ana", "lecture on the roof."), "action", owner="Cy")
    (item,) = talk.items()
    assert item.text.startswith("Cy will ask Prof. Diaz and Dr. Wu about")
