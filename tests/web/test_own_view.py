from hypothesis import given
from hypothesis import strategies as st

from hearhear.events import Chair, Stance, Utterance
from hearhear.web.own_view import OwnView

NAMES = st.sampled_from(["Ana", "Ben"])
IDS = st.sampled_from(["u1", "u2", "u3", "u4"])


def said(id, text):
    speaker = "Ana" if id in ("u1", "u2") else "Ben"
    return Utterance(id=id, speaker=speaker, start=0, end=1, text=text, final=True)


def answered(speaker, statement):
    estimate = {"response": None, "label": "support", "p_support": 1, "evidence": ("gesture",)}
    return Stance(
        id=speaker + statement, speaker=speaker, statement=statement, final=True, **estimate
    )


EVENTS = (
    st.builds(said, IDS, st.sampled_from(["", "one", "two"]))
    | st.builds(answered, NAMES, IDS)
    | st.builds(lambda id: Chair(question=id), IDS)
)


@given(st.lists(st.lists(EVENTS, max_size=4), max_size=8))
def test_others_words_come_only_as_current_quotes_of_what_one_answered_or_was_asked(batches):
    view, events = OwnView("Ben"), [event for batch in batches for event in batch]
    shown = [event for batch in batches for event in view.filter(batch)]

    needed = {e.question for e in events if e.type == "chair"}
    needed |= {e.statement for e in events if e.type == "stance" and e.speaker == "Ben"}
    texts = {e.id: e.text for e in events if e.type == "utterance" and e.id in needed}
    assert {e.id: e.text for e in shown if e.type == "quote"} == texts
    assert all(e.speaker == "Ben" for e in shown if e.type not in ("quote", "chair"))
