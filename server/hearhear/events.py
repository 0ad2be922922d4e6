"""Events: the only output of a meeting. The dashboard and every export are views of them."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter

Seconds = Annotated[float, AfterValidator(lambda seconds: round(seconds, 3))]
Probability = Annotated[float, Field(ge=0, le=1), AfterValidator(lambda p: round(p, 3))]
Label = Literal["support", "oppose", "neutral"]
Tag = Literal["proposal", "decision", "action"]
Outcome = Literal["accepted", "refused", "deferred"]
ItemKind = Literal["proposal", "decision", "action", "question", "note"]
Evidence = Literal["words", "audio", "gesture", "reaction", "confirmed"]
SeatKind = Literal["person", "room", "call"]
"""One person, a microphone for the whole room, or the sound of a call held elsewhere."""
Source = Literal["estimated", "own", "facilitator", "unrecorded"]
"""Who gave a stance. The first release did not record that, so its answers are `unrecorded`."""

MOST_PEOPLE = 16  # at one time

UNKNOWN_SPEAKER = "Unknown speaker"
"""The `speaker` of speech that several microphones hear alike. Nobody can take the name."""

VOICE_NAME = "Speaker {}"
"""What a voice on a shared channel is called, by number, until someone names it."""

FACILITATOR = "Facilitator"
"""The `speaker` of a typed statement, and the author of a host's or facilitator's acts."""

_FIRM = "About nine in ten such estimates are right. Any other is only a suggestion."


class BaseEvent(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)

    id: str = Field(description="A later event with the same type and id replaces this one.")
    seq: int = Field(default=0, description="Rises through the meeting.")


class Utterance(BaseEvent):
    """A stretch of one person's speech. Final with empty text, it is withdrawn."""

    type: Literal["utterance"] = "utterance"
    speaker: str
    start: Seconds
    end: Seconds
    text: str
    final: bool
    edited: bool = False
    paragraph: str | None = Field(
        default=None, description="The first of the utterances that read as one, across pauses."
    )
    channel: str | None = Field(
        default=None, description="The shared channel it came from, so its speaker is an estimate."
    )
    chat: bool = Field(default=False, description="Typed in the call's chat, and not spoken.")


class Stance(BaseEvent):
    """How one response, gesture or answer stands towards one statement.

    Neutral with no evidence, it no longer holds.
    """

    type: Literal["stance"] = "stance"
    speaker: str
    statement: str = Field(description="The id of the utterance that is answered.")
    response: str | None = Field(description="An utterance id, or null for a gesture or a vote.")
    label: Label
    p_support: Probability
    p_oppose: Probability = 0
    evidence: tuple[Evidence, ...]
    final: bool
    source: Source = "estimated"
    vote: str | None = Field(default=None, description="The vote in which it is a ballot.")
    firm: bool = Field(default=False, description=_FIRM)
    backchannel: bool = Field(default=False, description='It may mean only "I am listening".')

    def voided(self) -> "Stance":
        about = self.model_dump(include={"id", "speaker", "statement", "response"})
        return Stance(**about, label="neutral", p_support=0, evidence=(), final=True)


class Importance(BaseEvent):
    """How much the utterance with the same id matters."""

    type: Literal["importance"] = "importance"
    score: Probability
    important: bool
    tag: Tag | None = Field(default=None, description="It may have one without being `important`.")
    firm: bool = Field(default=False, description=f"Of the tag. {_FIRM}")
    outcome: Outcome | None = Field(default=None, description="Of a decision.")
    settles: str | None = Field(default=None, description="The utterance that a decision is about.")
    owner: str | None = Field(default=None, description="Of an action, if it is someone present.")
    due: str | None = Field(default=None, description="An action's date, as it was said.")
    topic: bool = Field(default=False, description="Whether a new subject seems to begin here.")


class Position(BaseModel):
    """Where one person stands. Neutral, they abstain or else take no side."""

    model_config = BaseEvent.model_config

    speaker: str
    label: Label
    source: Source
    abstains: bool = False
    response: str | None = Field(default=None, description="Their fullest reply to that effect.")
    at: Seconds | None = Field(default=None, description="When it was given, unless estimated.")
    option: int | None = Field(default=None, description="What they chose, of a vote's options.")


class Statement(BaseEvent):
    """The utterances that make one point, and where everyone else now stands on it.

    Its id is that of its first utterance.
    """

    type: Literal["statement"] = "statement"
    speaker: str
    utterances: tuple[str, ...]
    supporters: tuple[str, ...]
    opponents: tuple[str, ...]
    unanswered: tuple[str, ...]
    status: Literal["agreed", "contested", "unanswered"]
    abstained: tuple[str, ...] = ()
    nodded: tuple[str, ...] = Field(default=(), description="A gesture is not yet an answer.")
    shook_head: tuple[str, ...] = ()
    positions: tuple[Position, ...] = ()
    key: bool = Field(default=False, description="Whether any of its utterances is `important`.")
    tag: Tag | None = None
    erased: int = Field(default=0, description="The positions that left with an erased person.")


class Vote(BaseEvent):
    """A question in the words that were put, and its ballots. No estimate counts in it."""

    type: Literal["vote"] = "vote"
    statement: str = Field(description="The id of the statement that was put.")
    text: str
    edited: bool = Field(description="Whether the statement's captions have changed since.")
    opened: Seconds
    closed: Seconds | None
    supporters: tuple[str, ...]
    opponents: tuple[str, ...]
    abstained: tuple[str, ...]
    unanswered: tuple[str, ...]
    positions: tuple[Position, ...]
    erased: int = Field(default=0, description="The ballots that left with an erased person.")
    options: tuple[str, ...] = Field(default=(), description="With none, it is yes or no.")
    secret: bool = Field(default=False, description="It has counts, and never positions.")
    counts: tuple[int, ...] = Field(
        default=(),
        description="For each option, or for and against. Empty while a secret vote is open.",
    )
    abstentions: int = 0
    hands: tuple[int, ...] = Field(default=(), description="The part of `counts` given by hand.")
    hands_abstained: int = 0
    turnout: int = 0
    electorate: int = 0
    voted: tuple[str, ...] = Field(default=(), description="Empty once a secret vote has closed.")
    outcome: Outcome | None = Field(default=None, description="By the count, until `confirmed`.")
    chosen: int | None = None
    confirmed: bool = False
    verdict: str = Field(default="", description="The outcome and the count, in words.")


class Motion(BaseModel):
    """A question that is ready to be put."""

    model_config = BaseEvent.model_config

    text: str
    options: tuple[str, ...] = ()
    secret: bool = False


class Topic(BaseEvent):
    """An item of the agenda, or a subject found in the talk. Without text, it is withdrawn."""

    type: Literal["topic"] = "topic"
    text: str = ""
    start: Seconds | None = Field(default=None, description="Null until it is reached.")
    place: int | None = Field(default=None, description="On the agenda, from 0.")
    source: Literal["estimated", "facilitator"] = "estimated"
    current: bool = False
    motions: tuple[Motion, ...] = ()


class ItemPosition(Position):
    """To support an objection to an item is to oppose the item. A bare "yeah" is no position."""

    text: str = Field(default="", description="Their reason, in whole sentences.")
    firm: bool = Field(default=False, description="It was given, or is a firm estimate.")


class Item(BaseEvent):
    """A proposal, decision, action, open question or note. Without text, it is withdrawn.

    Its id is that of one of its utterances. A proposal that is settled becomes a decision.
    """

    type: Literal["item"] = "item"
    kind: ItemKind = "proposal"
    text: str = ""
    speaker: str | None = Field(default=None, description="Whose words they are.")
    conclusion: str = Field(default="", description="The words that seem to settle it, if others.")
    start: Seconds = 0
    topic: str | None = None
    utterances: tuple[str, ...] = Field(default=(), description="Those that are marked as it.")
    quoted: tuple[str, ...] = Field(default=(), description="Those that its words come from.")
    firm: bool = Field(default=False, description="It is reviewed, voted on or a firm estimate.")
    reviewed: bool = Field(default=False, description="Not while its outcome is an estimate.")
    by_signing: bool = Field(default=False, description="Only the signature accepted it.")
    dismissed: bool = False
    minuted: bool = Field(default=False, description="It is in the minutes as they stand.")
    outcome: Outcome | None = None
    basis: Literal["estimated", "vote", "facilitator"] | None = Field(
        default=None, description="Of the outcome."
    )
    verdict: str = Field(default="", description='The outcome in words, such as "Seems refused".')
    heard: str = Field(default="", description='Such as "2 spoke for, none against".')
    positions: tuple[ItemPosition, ...] = ()
    votes: tuple[str, ...] = Field(default=(), description="Their ids, oldest first.")
    owner: str | None = None
    due: str | None = None
    done: bool = False


class Attendance(BaseEvent):
    """The facilitator's lists of who is present without a device, and who is absent."""

    type: Literal["attendance"] = "attendance"
    id: str = "attendance"
    present: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()


class Minutes(BaseEvent):
    """Any change to the meeting, other than ticking an action, withdraws the signature."""

    type: Literal["minutes"] = "minutes"
    id: str = "minutes"
    summary: str = ""
    signed_by: str | None = None
    signed_at: Seconds | None = None


class Prompt(BaseEvent):
    """A suggestion for the facilitator, about the statement with the same id.

    It is worth showing from `start` until `end`. With no `kind`, it no longer applies.
    """

    type: Literal["prompt"] = "prompt"
    kind: Literal["ignored objection", "unanswered proposal"] | None = None
    utterance: str | None = Field(default=None, description="The objection or the proposal.")
    message: str = ""
    start: Seconds = 0
    end: Seconds = 0


class Gesture(BaseEvent):
    """A nod or a shake of the head."""

    type: Literal["gesture"] = "gesture"
    speaker: str
    kind: Literal["nod", "shake"]
    start: Seconds
    end: Seconds

    @property
    def stance(self) -> str:
        """The id of the stance that it gives, if it answers anything."""
        return f"gesture-{self.id}"


class Gaze(BaseEvent):
    """Where a person's head points from `start` on, against their own resting pose."""

    type: Literal["gaze"] = "gaze"
    speaker: str
    start: Seconds
    direction: Literal["front", "left", "right", "down"] | None
    target: str | None = Field(default=None, description="Who sits there, given a seating order.")


class Participant(BaseEvent):
    """Someone in the meeting. Their id is their name.

    With no `speaker`, it was a voice that has since been named or merged, and is withdrawn.
    """

    type: Literal["participant"] = "participant"
    speaker: str = ""
    present: bool = False
    talk_seconds: Seconds = 0
    last_heard: Seconds | None = None
    voice: bool = Field(default=False, description="Told apart by voice, on a shared channel.")
    sample: str | None = Field(default=None, description="An utterance to know that voice by.")


class Health(BaseEvent):
    """What is shed or broken, and for whom. It is replaced by `ok` once that has passed.

    Its ids include `microphone:NAME`, `sound:NAME`, `camera:NAME`, `crosstalk`, `load`, `models`,
    `store` and `room`.
    """

    type: Literal["health"] = "health"
    state: Literal["ok", "shed", "broken"]
    speaker: str | None = None
    message: str
    since: Seconds | None = Field(default=None, description="If it began before it was known.")


class Gap(BaseEvent):
    """A stretch in which the record is incomplete, for one person or for everyone."""

    type: Literal["gap"] = "gap"
    kind: Literal["off the record", "outage", "offline", "shed", "fault", "erasure"]
    speaker: str | None = None
    start: Seconds
    end: Seconds | None = Field(default=None, description="Null while it lasts.")
    message: str


class Seat(BaseEvent):
    """The state of one person's connection to a live room. Their id is their name."""

    type: Literal["seat"] = "seat"
    speaker: str
    connection: Literal["connecting", "connected", "lost", "left", "removed"]
    kind: SeatKind = "person"
    joined: Seconds = 0
    muted: bool = False
    camera: bool = False
    vote_only: bool = Field(default=False, description="They have no microphone or camera.")
    stalled: bool = Field(default=False, description="They are online, but send no sound.")
    recorded: bool = Field(default=False, description="Whether their sound and camera are kept.")
    reason: str = Field(default="", description="Why the server ended the connection, if it did.")


class Chair(BaseEvent):
    """What the facilitator of a live room has set."""

    type: Literal["chair"] = "chair"
    id: str = "chair"
    on_record: bool = Field(default=True, description="Off the record, nobody is analysed.")
    sensitivity: Probability = 0.5
    question: str | None = Field(default=None, description="The utterance put to the vote.")
    seating: tuple[str, ...] = Field(
        default=(), description="Names clockwise round the table, as seen from above."
    )


Event = Annotated[
    Utterance
    | Stance
    | Importance
    | Statement
    | Vote
    | Topic
    | Item
    | Attendance
    | Minutes
    | Prompt
    | Gesture
    | Gaze
    | Participant
    | Health
    | Gap
    | Seat
    | Chair,
    Field(discriminator="type"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
