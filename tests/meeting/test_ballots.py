import pytest

from hearhear.errors import UserError
from hearhear.events import Gaze, Gesture, Seat, Stance
from hearhear.meeting import Meeting
from hearhear.meeting.commands import ForbiddenError
from hearhear.report.record import Record
from hearhear.web.public_view import display, poll_of
from tests.meeting.talk import Talk
from tests.report.meetings import written

FIVE = "Ana", "Ben", "Cy", "Dan", "Eve"


@pytest.fixture
def talk():
    return Talk(people=FIVE)


def put(talk, text, choices, *, close=True, **kind):
    talk.do("ask", text=text, **kind)
    id = list(talk.last("vote"))[-1]
    for name, choice in zip(FIVE, choices, strict=False):
        talk.do("ballot", name, vote=id, speaker=name, choice=choice)
    if close:
        talk.do("pin", statement=None)
    return id


def vote(talk, id):
    return next(each for each in talk.meeting.events() if (each.type, each.id) == ("vote", id))


def minutes(talk):
    return written(Record(talk.meeting.events()), "txt", appendix=False)


@pytest.mark.parametrize(
    ("choices", "verdict"),
    [
        ((0, 0, 0, 0, 1), "Carried 4–1"),
        ((1, 1, 1, 1, 1), "Rejected 0–5"),
        ((0,), "No result (1–0)"),
        ((0, 0, 1, 1, None), "No result (2–2)"),
    ],
)
def test_the_count_gives_the_outcome_only_if_it_is_clear(talk, choices, verdict):
    put(talk, "Paint it red?", choices)
    assert [item.verdict for item in talk.items()] == [verdict]
    assert f"- {verdict}: Paint it red?\n" in minutes(talk)


@pytest.mark.parametrize("kind", [{}, {"options": ["Red", "Blue"]}, {"secret": True}])
@pytest.mark.parametrize("name", ["Ana", "Eve"])
def test_nobody_changes_or_casts_their_ballot_after_the_close(talk, kind, name):
    id = put(talk, "Which?", (0, 0, 1), **kind)
    with pytest.raises(UserError, match="has closed"):
        talk.do("ballot", name, vote=id, speaker=name, choice=1)
    assert vote(talk, id).counts == (2, 1)


def test_the_facilitator_declares_the_outcome_once_the_vote_has_closed(talk):
    id = put(talk, "Change the rules?", (0, 0, 0, 1, 1), close=False)
    with pytest.raises(UserError, match="Close the vote"):
        talk.do("outcome", vote=id, outcome="refused")
    talk.do("pin", statement=None)
    talk.do("outcome", vote=id, outcome="refused")
    assert (vote(talk, id).verdict, vote(talk, id).confirmed) == ("Rejected 3–2", True)
    with pytest.raises(UserError, match="stays in the minutes"):
        talk.do("review", item=talk.items()[0].id, dismissed=True)


def test_one_of_several_options_is_chosen_and_is_nobodys_stance(talk):
    id = put(talk, "Which colour?", (1, 1, 0, 1), options=["Red", "Blue", "Green"])
    assert not talk.last("stance")
    assert (
        "- Chosen: Blue (3–1–0): Which colour?\n"
        "  - Red: 1 (Cy). Blue: 3 (Ana, Ben, Dan). Green: 0. No vote from Eve.\n"
    ) in minutes(talk)
    with pytest.raises(UserError, match="3 choices"):
        talk.do("ballot", vote=id, speaker="Eve", choice=3)


def test_people_with_no_microphone_vote_by_phone_by_hand_or_through_the_facilitator(talk):
    talk.meeting.observe([Seat(id="Flo", speaker="Flo", connection="connected", vote_only=True)])
    talk.do("attendance", present=["Gus", "Hal", "Ida"], absent=["Jo"])
    id = put(talk, "Adjourn?", (0, 0))
    talk.do("ballot", vote=id, speaker="Gus", choice=1)
    assert (vote(talk, id).electorate, vote(talk, id).outcome) == (9, None)
    for counts in [9, 9], [2, 0]:
        talk.do("hands", vote=id, counts=counts, abstained=1)
    assert (vote(talk, id).verdict, vote(talk, id).turnout) == ("Carried 4–1", 6)
    assert "Present: Ana, Ben, Cy, Dan, Eve, Flo, Gus, Hal, Ida\n\nAbsent: Jo\n" in minutes(talk)
    assert "For: 4 (Ana, Ben, 2 by show of hands). Against: 1 (Gus as recorded" in minutes(talk)


def test_whoever_moved_it_can_vote_on_it_in_the_words_that_were_put(talk):
    line = talk.say("Ana", "propose um June")
    talk.do("pin", statement=line, text="Meet in June.")
    (id,) = talk.last("vote")
    talk.do("ballot", "Ana", vote=id, speaker="Ana", choice=0)
    assert (vote(talk, id).text, vote(talk, id).counts) == ("Meet in June.", (1, 0))
    talk.reword(line, "")
    assert "June" not in str(talk.meeting.log)


def test_a_secret_vote_shows_turnout_until_it_closes_and_then_only_totals(talk):
    id = put(talk, "Dismiss the treasurer?", (0, 1, 0), secret=True, close=False)
    assert (vote(talk, id).counts, vote(talk, id).turnout) == ((), 3)
    assert (poll_of(vote(talk, id), "Ben").voted, poll_of(vote(talk, id), "Ben").choice) == (
        True,
        None,
    )
    for by in None, "Ana":
        with pytest.raises(ForbiddenError):
            talk.do("ballot", by, vote=id, speaker="Dan", choice=0)
    talk.say("Dan", "no")
    talk.do("pin", statement=None)
    assert not talk.last("stance")
    assert "The ballot was secret. For: 2. Against: 1. Not voting: 2." in minutes(talk)


def test_nothing_is_guessed_about_a_secret_vote_once_it_has_closed_either(talk):
    motion = talk.say("Ana", "Dismiss the treasurer.")
    before = talk.say("Cy", "no")
    talk.do("pin", statement=motion, secret=True)
    during = talk.say("Ben", "no")
    talk.do("pin", statement=None)
    guess = {"statement": motion, "label": "oppose", "p_support": 0, "evidence": ("words",)}
    talk.meeting.observe(  # as a new analysis would
        Stance(id=reply, speaker=name, response=reply, final=True, **guess)
        for name, reply in (("Cy", before), ("Ben", during))
    )
    talk.commit()
    assert talk.last("statement")[motion]["opponents"] == ("Cy",)


@pytest.mark.parametrize("is_late", [False, True])
def test_no_movement_of_a_head_is_logged_during_a_secret_vote(talk, is_late):
    def shake(start):
        return Gesture(id=f"g{start}", speaker="Ben", kind="shake", start=start, end=start + 0.5)

    talk.do("ask", text="Dismiss the treasurer?", secret=True)
    talk.say("Ana", "Please think it over before you choose.")
    seen = shake(talk.now - 1), Gaze(id="z", speaker="Ben", start=talk.now - 1, direction="left")
    talk.tell(*[] if is_late else seen)
    talk.do("pin", statement=None)
    talk.now += 2
    talk.tell(*seen if is_late else [])
    assert not {entry.fact.type for entry in talk.meeting.log} & {"gesture", "gaze", "stance"}
    point = talk.say("Ana", "Now we come to the budget for lunch.")
    talk.tell(shake(talk.now - 1))
    assert talk.last("statement")[point]["shook_head"] == ("Ben",)


def test_after_a_restart_everyone_is_told_that_an_open_secret_vote_has_no_ballots(talk):
    put(talk, "Who?", (0, 1), secret=True, close=False)
    published = {(event.type, event.id): event.seq for event in talk.events}
    (again,) = Meeting(talk.meeting.log, published).commit().events
    assert (again.turnout, again.voted) == (0, ())


def test_the_display_shows_totals_only_after_the_close_and_never_an_estimate(talk):
    talk.mark(talk.say("Ana", "The next item is the budget for lunch."), topic=True)
    put(talk, "Lunch?", (0, 0, 0), close=False)
    shown = display(talk.meeting.events())
    assert (shown.topic, shown.poll.turnout, shown.poll.counts) == ("", 3, ())
    talk.do("pin", statement=None)
    assert display(talk.meeting.events()).poll.verdict == "Carried 3–0"
    talk.now += 1
    talk.do("topic", text="Dinner")
    shown = display(talk.meeting.events())
    assert (shown.topic, shown.poll) == ("Dinner", None)
