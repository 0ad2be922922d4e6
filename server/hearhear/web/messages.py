"""What the API takes and gives, apart from events and commands."""

import unicodedata
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from hearhear.estimates.classifier import Indicator
from hearhear.events import MOST_PEOPLE, UNKNOWN_SPEAKER, BaseEvent, Event, SeatKind, Utterance
from hearhear.meeting.commands import MOST_TOPICS, AgendaItem, one_line
from hearhear.sources.names import LONGEST_NAME, looks_like

Kind = Literal["in_person", "beside_call", "remote"]
Reach = Literal["computer", "network", "anyone"]
Days = Annotated[int, Field(ge=0, le=36_500, description="0 keeps nothing past the meeting.")]


def _visible(text: str) -> str:
    if all(unicodedata.category(character)[0] in "CMZ" for character in text):
        raise ValueError("it needs a character that can be seen")
    return text


def _of_a_person(name: str) -> str:
    if looks_like(name, UNKNOWN_SPEAKER):
        raise ValueError(
            f"{UNKNOWN_SPEAKER} marks speech with no clear owner, and is nobody's name"
        )
    return name


Name = Annotated[
    str,
    StringConstraints(min_length=1, max_length=LONGEST_NAME),
    AfterValidator(one_line),
    AfterValidator(_visible),
]
PersonName = Annotated[Name, AfterValidator(_of_a_person)]


class Request(BaseModel):
    """A misspelt field is refused, so that a privacy setting is never silently dropped."""

    model_config = ConfigDict(extra="forbid")


class Limits(BaseModel):
    """The server's own settings, which no room can loosen."""

    words_only: bool = False
    recording: bool = True
    retention_days: Days = 30


class Terms(Limits):
    """What people are told before they join a meeting."""

    kind: Kind
    carry_over: bool = Field(
        default=False, description="Open items stay with the room, even once the meeting expires."
    )


class RoomSettings(Request):
    name: Name = "Meeting"
    kind: Kind = "in_person"
    language: str | None = Field(
        default=None, pattern=r"^[a-z]{2,3}$", description="Null takes the server's."
    )
    seating: list[PersonName] = Field(
        default=[], max_length=MOST_PEOPLE, description="Who is expected, in order round the table."
    )
    vocabulary: list[Name] = Field(
        default=[], max_length=100, description="Names and terms that captions should spell so."
    )
    words_only: bool = False
    recording: bool = Field(default=False, description="Ask each person to be recorded.")
    retention_days: Days | None = Field(default=None, description="Null takes the server's.")
    carry_over: bool = Field(default=True, description="Keep open items until they are ticked.")


class Link(BaseModel):
    token: str
    url: str


class Invite(Link):
    reach: Reach
    qr: str = Field(description="The URL's QR code, as a `data:` image.")


class HostedRoom(BaseModel):
    id: str
    host: str | None = Field(description="The name of its host. Null is the admin.")
    settings: RoomSettings
    terms: Terms
    invite: Link
    facilitator: Link
    display: Link
    live: bool


class MeetingInfo(BaseModel):
    id: str
    started: float = Field(description="Seconds from the Unix epoch.")
    clock: float = Field(description="Seconds from the meeting's start.")
    ended: bool
    terms: Terms
    language: str
    analysed: bool = Field(description="Whether a model reads its words, for stances and items.")
    shared: list[SeatKind] = Field(default=[], description="The shared channels that are on now.")


class MeetingStatus(MeetingInfo):
    title: str
    people: int = Field(description="How many have had a seat. It falls when one is erased.")


class Title(Request):
    title: Annotated[str, StringConstraints(max_length=80), AfterValidator(one_line)]


class Attendee(BaseModel):
    id: str
    name: str
    recording: bool
    training: bool


class KeptMeeting(MeetingInfo):
    title: str
    imported: bool
    expires: float | None = Field(description="When it will be erased. Null until it has ended.")
    people: list[Attendee]


class Search(Request):
    words: Name


class Found(BaseModel):
    """A meeting that matches a search, with the first hundred lines that do."""

    meeting: KeptMeeting
    lines: list[Utterance]
    total: int = Field(description="How many lines match.")


class Agenda(Request):
    topics: list[AgendaItem] = Field(max_length=MOST_TOPICS)


class OpenItem(BaseModel):
    id: str
    kind: Literal["action", "question"]
    text: str
    owner: str | None
    due: str | None
    done: bool
    meeting: str
    started: float = Field(description="When it was raised, in seconds from the Unix epoch.")


class Plan(BaseModel):
    """What the room's next meeting begins with."""

    topics: list[AgendaItem]
    open_items: list[OpenItem]


class Tick(Request):
    done: bool


class NewImport(Title):
    size: int = Field(default=0, ge=0, description="Its bytes, so that too many are refused now.")


class JobInfo(BaseModel):
    id: str
    title: str
    state: Literal["uploading", "waiting", "working", "failed"]
    progress: float = Field(description="From 0 to 1.")
    problem: str


class Camera(BaseModel):
    id: str
    speaker: str | None = Field(description="Null is a picture of the whole meeting.")


class Playback(BaseModel):
    title: str
    seconds: float
    has_sound: bool
    cameras: list[Camera]
    highlights: list[tuple[float, float]]
    moments: list[tuple[float, Event]] = Field(description="Each event, after its time.")


class RoomInfo(BaseModel):
    id: str
    name: str
    seating: list[str]
    language: str
    indicators: list[Indicator] = Field(description="Which estimates there are in that language.")
    terms: Terms = Field(description="Those under which someone would join now.")
    meeting: MeetingInfo | None = Field(description="The one that runs, or else the latest.")
    earlier: str | None = Field(description="The id of one before it that can still be reviewed.")


class Consent(Request):
    """A person's consent to be analysed, and optionally to recording and training."""

    name: Name
    terms: Terms = Field(description="As the person was shown them.")
    recording: bool = False
    training: bool = False
    earlier_token: str = Field(default="", description="Takes back their seat, with this consent.")
    key: str = Field(
        default="",
        pattern=r"^(\S{24,200})?$",
        description="A random secret. With it, the same name always gets the same seat and token.",
    )
    may_erase: bool = Field(
        default=True, description="If not, it is refused where it would erase their recording."
    )
    vote_only: bool = Field(default=False, description="They will send no sound or video.")
    kind: SeatKind = Field(default="person", description="Whose sound this seat will send.")
    told: bool = Field(
        default=False, description="Needed for a room or a call: all who are heard have been told."
    )


class IceServer(BaseModel):
    urls: list[str]
    username: str = ""
    credential: str = ""


class SeatInfo(BaseModel):
    name: str
    vote_only: bool
    kind: SeatKind
    meeting: MeetingInfo
    ice_servers: list[IceServer]


class NewSeat(SeatInfo):
    token: str


class Offer(Request):
    sdp: str = Field(max_length=64_000)
    muted: bool = False
    camera: bool = True


class Answer(BaseModel):
    sdp: str


class Subscription(Request):
    """The first message on a socket. In the URL, a token would reach proxies' logs."""

    token: str
    meeting: str | None = Field(default=None, description="Null waits for one to run.")
    after: int = Field(default=0, description="The last `seq` seen, when reconnecting.")
    pulse: bool = Field(default=False, description="Ask for a `pulse` at least every second.")


class Visibility(Request):
    """A later message on the events socket. No partial captions are made for a hidden page."""

    hidden: bool


class Pulse(BaseEvent):
    """A heartbeat: the subscriber is up to date.

    It tells a quiet meeting from a lost connection.
    """

    type: Literal["pulse"] = "pulse"
    id: str = "pulse"
    ended: bool


class Signal(Request):
    """Passed as it is between two browsers of a remote room."""

    peer: str
    data: dict[str, Any]


class HostName(Request):
    name: Name


class Host(BaseModel):
    id: str
    name: str
    created: float


class NewHost(Host):
    link: Link


class Account(BaseModel):
    name: str
    admin: bool
    language: str
    reach: Reach
    limits: Limits
    disk_full: bool


class Readiness(BaseModel):
    status: Literal["ok"] = "ok"
    device: str = Field(description="What the loaded models really run on.")


class Problem(BaseModel):
    loc: list[str | int]
    msg: str
    type: str


class Refusal(BaseModel):
    detail: str | list[Problem] = Field(description="A sentence, or what is wrong in each field.")


class Ticket(Request):
    ticket: str
