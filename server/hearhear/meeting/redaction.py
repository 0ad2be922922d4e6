"""What an edit of a caption, or a person's erasure, does to the log's earlier entries."""

import math
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from hearhear.events import UNKNOWN_SPEAKER, Gaze, Health, Stance
from hearhear.meeting.log import (
    AgendaSet,
    Answered,
    Caption,
    Entry,
    Fact,
    Moved,
    Presence,
    Reviewed,
    Reworded,
    RollCalled,
    Score,
    Settings,
    Signed,
    Summarised,
    TopicSet,
    VoteOpened,
)
from hearhear.meeting.respelling import with_words
from hearhear.spelling import letters


def drawn_from(fact: Fact) -> Iterable[str]:
    """The utterances whose words it holds, or was made from."""
    match fact.type:
        case "caption" | "score":
            return [fact.id]
        case "reworded":
            return [fact.utterance]
        case "stance":
            return filter(None, [fact.statement, fact.response])
        case "vote opened":
            return {*fact.words, *fact.quoted}
        case "reviewed":
            return {*fact.lines, *fact.quoted}
        case "topic set":
            return fact.quoted
    return []


def after_edit(fact: Fact, edit: Reworded) -> Fact:
    """A fact that is `drawn_from` the utterance, without the old words or what was made of them."""
    is_strike = not edit.text
    match fact:
        case Caption():
            return fact.model_copy(update={"text": edit.text, "edited": True})
        case Reworded():
            return edit
        case Stance() if is_strike or fact.response == edit.utterance:
            return fact.voided()
        case Score() if is_strike:
            return Score(id=fact.id, score=0, threshold=1)
        case VoteOpened() if is_strike:
            return _without_words(fact, [edit.utterance])
        case Reviewed() | TopicSet() if is_strike and fact.text:
            return fact.model_copy(update={"text": None})
    return fact


def after_rereading(fact: Fact, old: Caption, new: Caption) -> Fact:
    match fact:
        case Caption():
            return fact.model_copy(update={"text": new.text, "backchannel": new.backchannel})
        case Stance() if fact.response == new.id and letters(new.text) != letters(old.text):
            return fact.voided()
    return fact


def speech_of(log: Sequence[Entry], name: str) -> list[Caption]:
    """A person's captions, with the unattributed ones from while they were there."""
    stays: list[list[float]] = []
    for entry in log:
        if isinstance(entry.fact, Presence) and entry.fact.speaker == name:
            if entry.fact.present:
                stays.append([0 if entry.fact.voice else entry.at, math.inf])
            elif stays:
                stays[-1][1] = min(stays[-1][1], entry.at)

    def may_be_theirs(caption: Caption) -> bool:
        was_there = any(came <= caption.end and caption.start <= left for came, left in stays)
        return caption.speaker == UNKNOWN_SPEAKER and was_there

    captions = (entry.fact for entry in log if isinstance(entry.fact, Caption))
    return [
        c for c in captions if (name in (c.speaker, c.channel) and not c.typed) or may_be_theirs(c)
    ]


def without_person(log: Sequence[Entry], name: str) -> Iterator[Entry]:
    """The log without a person. Others' ballots stay, even on that person's statements."""
    gone, dropped = {caption.id for caption in speech_of(log, name)}, set()
    for entry in log:
        if fact := _after_erasure(entry.fact, name, gone):
            if getattr(fact, "answer", None) not in dropped:
                by = None if entry.by == name else entry.by
                yield entry.model_copy(update={"fact": fact, "by": by})
        else:
            dropped.add(entry.seq)


def without_mentions(log: Iterable[Entry], unname: Callable[[str], str]) -> Iterator[Entry]:
    """Removes a name from what the facilitator typed. Spoken words are left as they were said."""
    typed = set()
    for entry in log:
        match fact := entry.fact:
            case Caption(typed=True):
                typed.add(fact.id)
                fact = with_words(fact, unname)
            case Reworded() if fact.utterance in typed:
                fact = with_words(fact, unname)
            case VoteOpened():
                words = {id: unname(t) if id in typed else t for id, t in fact.words.items()}
                fact = with_words(fact, unname).model_copy(update={"words": words})
            case Reviewed() | TopicSet() | AgendaSet() | Summarised():
                fact = with_words(fact, unname)
        yield entry.model_copy(update={"fact": fact})


def _after_erasure(fact: Fact, name: str, gone: set[str]) -> Fact | None:
    def others(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(each for each in names if each.casefold() != name.casefold())

    match fact:
        case Score() if fact.owner == name and fact.id not in gone:
            return fact.model_copy(update={"owner": None})
        case Caption() | Score():
            return None if fact.id in gone else fact
        case _ if getattr(fact, "speaker", None) == name:
            return None
        case Stance() if fact.statement in gone or fact.response in gone:
            return None
        case Reworded() | Moved() | Answered(vote=None) if fact.utterance in gone:
            return None
        case VoteOpened():
            return _without_words(fact, gone)
        case Reviewed() | TopicSet():
            mended = {
                "text": fact.text and (fact.text if gone.isdisjoint(drawn_from(fact)) else None)
            }
            if isinstance(fact, Reviewed) and fact.owner and not others([fact.owner]):
                mended["owner"] = None
            return fact.model_copy(update=mended)
        case RollCalled():
            return RollCalled(present=others(fact.present), absent=others(fact.absent))
        case Signed() if not others([fact.name]):
            return None
        case Settings(seating=tuple(seating)):
            return fact.model_copy(update={"seating": others(seating)})
        case Gaze() if fact.target == name:
            return fact.model_copy(update={"target": None})
        case Health():
            message = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "someone", fact.message)
            return fact.model_copy(update={"message": message})
    return fact


def _without_words(vote: VoteOpened, gone: Container[str]) -> VoteOpened:
    words = {id: "" if id in gone else text for id, text in vote.words.items()}
    text = None if any(id in gone for id in drawn_from(vote)) else vote.text
    return vote.model_copy(update={"words": words, "text": text})
