"""A small meeting, written as its events."""

from hearhear.events import Chair, Gaze, Importance, Participant, Stance, Statement, Utterance
from hearhear.report.record import Record


def said(id, speaker, start, end, text):
    return Utterance(id=id, speaker=speaker, start=start, end=end, text=text, final=True)


def stance(id, speaker, statement, response, label, evidence="words"):
    about = {"speaker": speaker, "statement": statement, "response": response, "label": label}
    return Stance(id=id, p_support=0.5, evidence=(evidence,), final=True, **about)


def tally(id, speaker, status, supporters=(), opponents=()):
    sides = {"supporters": supporters, "opponents": opponents, "unanswered": ()}
    return Statement(id=id, speaker=speaker, utterances=(id,), status=status, **sides)


def record(proposal="Let us wait until September.", ben="Ben"):
    events = [
        *(Participant(id=name, speaker=name, present=True) for name in ("Ana Lee", ben, "Cleo")),
        Chair(seating=("Ana Lee", ben, "Cleo", "Dora")),
        Gaze(id="g1", speaker="Cleo", start=1, direction="left", target="Ana Lee"),
        said("u1", "Ana Lee", 1, 5, proposal),
        Importance(id="u1", score=0.9, important=True, tag="proposal"),
        said("u2", ben, 6, 8, "Yes, Ana is right."),
        stance("u2", ben, "u1", "u2", "support"),
        stance("vote-u1-Cleo", "Cleo", "u1", None, "support", "confirmed"),
        tally("u1", "Ana Lee", "agreed", supporters=(ben, "Cleo")),
        said("u3", "Cleo", 20, 24, "Drop the blue one."),
        Importance(id="u3", score=0.7, important=True),
        said("u4", ben, 23, 25, "No, keep it."),
        stance("u4", ben, "u3", "u4", "oppose"),
        stance("nod-u3-Ana Lee", "Ana Lee", "u3", None, "support", "gesture"),
        tally("u3", "Cleo", "contested", opponents=(ben,)),
        said("u5", "Cleo", 40, 42, "I will ask the supplier."),
        Importance(id="u5", score=0.6, important=True, tag="action"),
        tally("u5", "Cleo", "unanswered"),
        said("u6", ben, 50, 52, "Struck words."),
        stance("u6", ben, "u5", "u6", "oppose"),
        said("u6", ben, 50, 52, ""),
    ]
    numbered = [event.model_copy(update={"seq": seq}) for seq, event in enumerate(events, start=1)]
    return Record(numbered, "Ana's review", 60)
