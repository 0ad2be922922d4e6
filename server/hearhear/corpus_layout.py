"""A corpus is a folder with one JSON file for each meeting. docs/corpus.md has an example."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, model_validator

from hearhear.errors import UserError, first_problem
from hearhear.events import Label, Outcome, Tag

Split = Literal["train", "dev", "test"]
BACKCHANNEL = "backchannel"
SHORT_SECONDS = 1.5
"""A response this short can be recognised by its sound: "yeah", "no way", "I agree"."""


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Media(_Record):
    path: Path
    channel: int | None = Field(default=None, ge=0, description="None mixes all channels.")
    offset: float = Field(default=0, description="The file's time at the meeting's start.")


class Person(_Record):
    name: str
    audio: Media | None = None
    video: Media | None = None


class Span(_Record):
    """Labels point at times, so that they hold however the talk is cut into utterances."""

    speaker: str
    start: float
    end: float

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.end < self.start:
            raise ValueError(f"it ends at {self.end}, before its start at {self.start}")
        return self


class Word(NamedTuple):
    start: float
    end: float
    text: str


class Utterance(Span):
    text: str = Field(pattern=r"\S")
    act: str | None = Field(default=None, description='Any dialogue act, such as "backchannel".')
    words: tuple[Word, ...] = Field(default=(), description="They let training cut at pauses.")
    votes: dict[str, bool] = Field(default={}, description="Important or not, by annotator.")
    tags: tuple[Tag, ...] = ()
    clip: Path | None = Field(default=None, description="Its own audio, in place of its speaker's.")

    @property
    def important(self) -> bool | None:
        return 2 * sum(self.votes.values()) >= len(self.votes) if self.votes else None


class Response(_Record):
    statement: Span
    response: Span
    label: Label


Lines = tuple[int, ...]
"""Indices into the meeting's list of utterances, from 0."""


class _Case(_Record):
    unsure: bool = Field(default=False, description="Careful readers could differ.")


class StanceCase(_Case):
    label: Literal["support", "oppose"]
    lines: Lines
    on: Lines


class DecisionCase(_Case):
    what: Lines
    settled: Lines
    outcome: Outcome | None = None


class ActionCase(_Case):
    lines: Lines
    owner: int | None = Field(default=None, description="Any line that the owner speaks.")


class Labelling(_Record):
    """One complete reading of a meeting under the guide in docs/labels.md."""

    proposals: tuple[Lines, ...] = ()
    stances: tuple[StanceCase, ...] = ()
    decisions: tuple[DecisionCase, ...] = ()
    actions: tuple[ActionCase, ...] = ()
    topics: Lines = ()
    key: Lines = ()

    def moved(self, places: Callable[[int], Iterable[int]]) -> "Labelling":
        """The same labels, with each line's index replaced by those that `places` gives for it."""

        def move(lines: Lines) -> Lines:
            return tuple(sorted({place for line in lines for place in places(line)}))

        def first(line: int | None) -> int | None:
            return None if line is None else min(places(line), default=None)

        return Labelling(
            proposals=tuple(map(move, self.proposals)),
            stances=tuple(
                each.model_copy(update={"lines": move(each.lines), "on": move(each.on)})
                for each in self.stances
            ),
            decisions=tuple(
                each.model_copy(update={"what": move(each.what), "settled": move(each.settled)})
                for each in self.decisions
            ),
            actions=tuple(
                each.model_copy(update={"lines": move(each.lines), "owner": first(each.owner)})
                for each in self.actions
            ),
            topics=tuple(place for place in map(first, self.topics) if place is not None),
            key=move(self.key),
        )


class Review(_Record):
    """What a facilitator said of some lines. It says nothing of the others."""

    accepted: Labelling = Labelling()
    dismissed: Lines = Field(default=(), description="No proposal, decision or action.")

    def moved(self, places: Callable[[int], Iterable[int]]) -> "Review":
        dismissed = Labelling(key=self.dismissed).moved(places).key
        return Review(accepted=self.accepted.moved(places), dismissed=dismissed)


class HeadGesture(Span):
    kind: Literal["nod", "shake"]
    meaning: Label | None = Field(default=None, description="It is scored, and never an input.")


class Look(Span):
    direction: Literal["front", "left", "right", "down"] = "front"
    target: str | None = Field(default=None, description="If not given, the seating tells.")


class Meeting(_Record):
    id: str = Field(pattern=r"^[^/\\]+$")
    source: str = Field(description="The corpus it comes from. Each is scored by itself.")
    group: str
    split: Split
    language: str
    credit: str = Field(default="", description="It is copied into the model card.")
    people: tuple[Person, ...]
    utterances: tuple[Utterance, ...] = Field(min_length=1)
    responses: tuple[Response, ...] = ()
    replies: tuple[Response, ...] = Field(default=(), description="Looser labels, never scored.")
    labellings: tuple[Labelling, ...] = Field(default=(), description="Each is learnt alike.")
    review: Review | None = None
    gestures: tuple[HeadGesture, ...] = ()
    gazes: tuple[Look, ...] = ()
    seating: tuple[str, ...] = Field(default=(), description="Clockwise, seen from above.")
    train_on_votes: bool = Field(default=True, description="If not, they are only scored.")
    complete: bool = Field(
        default=False,
        validation_alias=AliasChoices("complete", "drill"),
        description="An utterance in none of the responses is surely neutral.",
    )

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        pairs = (*self.responses, *self.replies)
        spans = [span for pair in pairs for span in (pair.statement, pair.response)]
        named = {span.speaker for span in (*self.utterances, *self.gestures, *self.gazes, *spans)}
        named |= {look.target for look in self.gazes if look.target}
        if strangers := named - {person.name for person in self.people}:
            raise ValueError(f"{min(strangers)!r} is named but not listed under people")
        if len(set(self.seating)) < len(self.seating):
            raise ValueError("seating names someone twice")
        return self

    @model_validator(mode="after")
    def _labelled_lines_exist(self) -> Self:
        def existing(line: int) -> list[int]:
            if not 0 <= line < len(self.utterances):
                raise ValueError(f"a labelling names utterance {line}, and there is none")
            return [line]

        labelled: list[Labelling | Review] = [*self.labellings, *filter(None, [self.review])]
        for labels in labelled:
            labels.moved(existing)
        starts = [said.start for said in self.utterances]
        if labelled and starts != sorted(starts):
            raise ValueError("with labellings, the utterances must be in order of their start")
        return self


def read_corpus(folders: Iterable[Path], *splits: Split) -> list[Meeting]:
    """The meetings of the named splits, or of all, with their media paths made absolute."""
    meetings = []
    for folder in folders:
        files = sorted(folder.glob("*.json"))
        if not files:
            raise UserError(
                f"{folder} holds no meeting files (*.json). Fill it with `hearhear corpus`."
            )
        for meeting in map(_read_meeting, files):
            if not splits or meeting.split in splits:
                meetings.append(meeting)
    return meetings


def write_meeting(meeting: Meeting, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        text = meeting.model_dump_json(exclude_defaults=True)
        (folder / f"{meeting.id}.json").write_text(text, encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error.strerror}.") from error


def _read_meeting(file: Path) -> Meeting:
    try:
        meeting = Meeting.model_validate_json(file.read_bytes())
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.") from error
    except ValidationError as error:
        raise UserError(f"{file} is not a meeting file: {first_problem(error)}.") from error
    folder = file.parent.absolute()

    def located(media: Media | None) -> Media | None:
        return media and media.model_copy(update={"path": folder / media.path})

    people = tuple(
        Person(name=person.name, audio=located(person.audio), video=located(person.video))
        for person in meeting.people
    )
    utterances = tuple(
        said.model_copy(update={"clip": folder / said.clip}) if said.clip else said
        for said in sorted(meeting.utterances, key=lambda said: said.start)
    )
    return meeting.model_copy(update={"people": people, "utterances": utterances})
