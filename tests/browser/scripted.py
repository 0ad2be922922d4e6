"""Meetings with set words and estimates, so that a page's test depends on no model."""

from hearhear.events import Seat, Stance
from hearhear.meeting.log import Caption, Presence, Score


def seated(*names):
    for name in names:
        yield Seat(id=name, speaker=name, connection="connected")
        yield Presence(speaker=name, present=True)


def said(start, speaker, text, tag=None, firm=True, **details):
    """It lasts two seconds, and its id is "u" and its start."""
    yield Caption(id=f"u{start}", speaker=speaker, start=start, end=start + 2, text=text)
    yield Score(id=f"u{start}", score=bool(tag), threshold=0.5, tag=tag, firm=firm, **details)


def answered(start, speaker, text, label, to, firm=True):
    yield from said(start, speaker, text)
    about = {"id": f"u{start}", "response": f"u{start}", "statement": f"u{to}", "speaker": speaker}
    yield Stance(**about, label=label, p_support=0.5, evidence=("words",), final=True, firm=firm)


def chatter(start, speaker, other, turns=12):
    """Enough filler talk to separate two items, and to leave room for key lines."""
    for turn in range(turns):
        text = "Last year the hall was open from the morning, and most people came in by the side."
        yield from said(start + 8 * turn, (speaker, other)[turn % 2], text)


def planning(ana="Ana", ben="Ben", cleo="Cleo"):
    """A contested proposal, an action, and a doubtful proposal, in 400 seconds."""
    yield from seated(ana, ben, cleo)
    yield from chatter(0, ana, ben)
    yield from said(100, ana, "I suggest that we hold the conference in Lisben.", "proposal")
    yield from answered(103, ben, "Yes.", "support", to=100)
    yield from said(106, ben, "Definitely.")
    yield from said(109, ben, "that would help people who cannot travel far.")
    yield from answered(112, cleo, "No, the flights to Lisben cost too much.", "oppose", to=100)
    yield from chatter(120, ana, ben)
    yield from said(220, ben, "I will ask the three hotels for their prices.", "action")
    yield from chatter(230, cleo, ana)
    yield from said(330, cleo, "Maybe we could print the badges ourselves.", "proposal", firm=False)
    yield from answered(333, ana, "That might be cheaper, I suppose.", "support", 330, firm=False)
    yield from said(350, ben, "Nobody knows yet who pays for the coffee.")
