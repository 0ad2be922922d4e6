"""What a meeting's log holds. It is stored as it is here, so a new field needs a default."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from hearhear.events import (
    Gaze,
    Gesture,
    Health,
    ItemKind,
    Label,
    Motion,
    Outcome,
    Probability,
    Seat,
    Seconds,
    Stance,
    Tag,
    Utterance,
)
from hearhear.meeting.commands import Ballot, Replace


class _Fact(BaseModel):
    model_config = ConfigDict(frozen=True)


class Caption(_Fact):
    """An utterance's words. Final with none, it was withdrawn or has been struck.

    Its `statement` is chosen once, when it is logged, so that no later edit regroups it.
    """

    type: Literal["caption"] = "caption"
    id: str
    speaker: str
    start: Seconds
    end: Seconds
    text: str = ""
    final: bool = True
    backchannel: bool = False
    typed: bool = False
    edited: bool = False
    statement: str | None = None
    channel: str | None = None
    chat: bool = False
    answers: str | None = None
    """The chat message that it quoted, or its own id if that one is not in the chat."""

    def as_event(self, paragraph: str | None = None) -> Utterance:
        return Utterance.model_validate(dict(self, type="utterance", paragraph=paragraph))


class Score(_Fact):
    """An estimate of how much an utterance matters, with the scale of the model that made it."""

    type: Literal["score"] = "score"
    id: str
    score: Probability
    threshold: float
    key_moment: float | None = None
    """The score that is still flagged at the lowest sensitivity."""
    tags: dict[Tag, Probability] = {}
    tag: Tag | None = None
    firm: bool = False
    outcome: Outcome | None = None
    settles: str | None = None
    owner: str | None = None
    p_topic: Probability = 0
    topic: bool = False
    rationed: bool = True
    """Whether it must fit in the allowance for key lines, which the first release did not have."""


class Presence(_Fact):
    type: Literal["presence"] = "presence"
    speaker: str
    present: bool
    voice: bool = False
    """They are known only by their voice on a shared channel."""


class Named(_Fact):
    """Logging it renames the voice in the earlier entries."""

    type: Literal["named"] = "named"
    was: str
    speaker: str


class Moved(_Fact):
    """Logging it changes the line's speaker in the earlier entries."""

    type: Literal["moved"] = "moved"
    utterance: str
    speaker: str


class Reworded(_Fact):
    """Logging it redacts the old words. Empty text strikes them."""

    type: Literal["reworded"] = "reworded"
    utterance: str
    text: str


class Answered(_Fact):
    """It is about the whole statement, so it outlasts a strike of the `utterance` it named."""

    type: Literal["answered"] = "answered"
    speaker: str
    statement: str
    utterance: str
    label: Label
    response: str | None = None
    vote: str | None = None


class Undone(_Fact):
    type: Literal["undone"] = "undone"
    speaker: str
    statement: str
    answer: int
    """The `seq` of the entry that is undone."""


class VoteOpened(_Fact):
    type: Literal["vote opened"] = "vote opened"
    id: str
    statement: str
    utterance: str
    words: dict[str, str]
    """Each utterance's words when the vote opened. Only a strike or an erasure changes them."""
    options: tuple[str, ...] = ()
    secret: bool = False
    text: str | None = None
    """A reworded question. It is deleted if any line of `words` or `quoted` is struck."""
    quoted: tuple[str, ...] = ()


class Chose(_Fact):
    """A named ballot that is not a stance: a choice of option, or a vote on one's own motion."""

    type: Literal["chose"] = "chose"
    vote: str
    speaker: str
    choice: int | None


class Count(_Fact):
    """Ballots with no names."""

    counts: tuple[int, ...] = ()
    abstained: int = 0


class VoteClosed(_Fact):
    type: Literal["vote closed"] = "vote closed"
    id: str
    secret: Count | None = None
    """All that is ever stored of a secret vote's ballots."""


class HandsShown(Count):
    type: Literal["hands shown"] = "hands shown"
    vote: str


class VoteDecided(_Fact):
    type: Literal["vote decided"] = "vote decided"
    vote: str
    outcome: Outcome
    chosen: int | None = None


class Reviewed(_Fact):
    """All that the facilitator has said of an item, in place of any earlier review of it.

    The text, outcome and date follow the talk while they are None.
    """

    type: Literal["reviewed"] = "reviewed"
    id: str
    kind: ItemKind
    lines: tuple[str, ...]
    about: tuple[str, ...] = ()
    """The lines that people take sides on."""
    words: tuple[str, ...] = ()
    """The lines that say best what it is."""
    quoted: tuple[str, ...] = ()
    """The lines that `text` may repeat. It goes when one of them does."""
    text: str | None = None
    outcome: Outcome | Literal["open"] | None = None
    owner: str | None = None
    due: str | None = None
    topic: str | None = None
    dismissed: bool = False
    by_signing: bool = False
    """It was accepted with the whole minutes, so it is no label to learn from."""


class Ticked(_Fact):
    type: Literal["ticked"] = "ticked"
    item: str
    done: bool


class Planned(_Fact):
    id: str
    text: str
    motions: tuple[Motion, ...] = ()


class AgendaSet(_Fact):
    type: Literal["agenda set"] = "agenda set"
    topics: tuple[Planned, ...]


class TopicSet(_Fact):
    """A change to a topic. A field that is None stays as it was, and empty text removes it."""

    type: Literal["topic set"] = "topic set"
    id: str
    text: str | None = None
    quoted: tuple[str, ...] = ()
    """The lines that `text` may repeat. It goes when one of them does."""
    start: Seconds | None = None
    is_live: bool = False
    """The meeting moved to it then. Otherwise `start` corrects where it began."""


class RollCalled(_Fact):
    """The log keeps only the latest, so that a name taken off it is gone."""

    type: Literal["roll called"] = "roll called"
    present: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()


class Summarised(_Fact):
    """The log keeps only the latest."""

    type: Literal["summarised"] = "summarised"
    text: str


class Signed(_Fact):
    """The log keeps only the latest. With no name, it withdraws the signature."""

    type: Literal["signed"] = "signed"
    name: str


class Respelt(_Fact):
    """A term was replaced in the earlier entries, which keep no trace of it."""

    type: Literal["respelt"] = "respelt"


class Settings(_Fact):
    """A change to the facilitator's settings. A field that is None stays as it was."""

    type: Literal["settings"] = "settings"
    on_record: bool | None = None
    sensitivity: float | None = None
    seating: tuple[str, ...] | None = None


class Erased(_Fact):
    """What remains of an erased person: the counts that lost them, and their mentions."""

    type: Literal["erased"] = "erased"
    counted_in: dict[str, str]
    """The ids of statements and votes, each with that of its statement."""
    unowned: int
    """How many utterances with no clear owner went too."""
    mentioned_as: tuple[str, ...]
    """The parts of their name that are still in other people's words, for pseudonyms to hide."""


class Ended(_Fact):
    type: Literal["ended"] = "ended"


Estimate = Stance | Score
Observed = Caption | Estimate | Presence | Gesture | Gaze | Seat | Health
OnVote = Chose | HandsShown | VoteDecided
OnMinutes = Reviewed | Ticked | AgendaSet | TopicSet | RollCalled | Summarised | Signed | Respelt
Act = (
    Reworded
    | Named
    | Moved
    | Answered
    | Undone
    | VoteOpened
    | VoteClosed
    | OnVote
    | OnMinutes
    | Settings
    | Erased
    | Ended
)
Fact = Observed | Act
Effect = Fact | Ballot | Replace
"""What a command can result in.

Only facts are logged: a secret ballot is held in memory, and a replacement rewrites the existing
entries.
"""


class Entry(BaseModel):
    """`by` is a participant's name or FACILITATOR. What the server saw or did has no author."""

    model_config = ConfigDict(frozen=True)

    seq: int
    at: Seconds
    by: str | None = None
    fact: Annotated[Fact, Field(discriminator="type")]
