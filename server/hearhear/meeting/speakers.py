"""Names the voices of a shared channel, merges them, and moves a line from one to another.

Each of these is carried out on the log's earlier entries, which are then folded afresh.
"""

from collections.abc import Iterator, Sequence

from hearhear.errors import UserError
from hearhear.events import FACILITATOR, UNKNOWN_SPEAKER, Stance
from hearhear.meeting import commands
from hearhear.meeting.checks import said
from hearhear.meeting.fold import State
from hearhear.meeting.log import (
    Answered,
    Caption,
    Entry,
    Fact,
    Moved,
    Named,
    Observed,
    Presence,
    Score,
    VoteOpened,
)

_NAME_FIELDS = "speaker", "owner"


def effects_of(command: commands.SpeakerCommand, state: State) -> list[Fact]:
    if isinstance(command, commands.NameVoice):
        return _name(command, state)
    line, _ = said(command.utterance, state)
    if not line.channel and line.speaker != UNKNOWN_SPEAKER:
        raise UserError(f"That line is known to be from {line.speaker}, so it cannot be moved.")
    is_nobody = command.speaker == UNKNOWN_SPEAKER
    speaker = command.speaker if is_nobody else _spelling(command.speaker, state)
    if speaker == line.speaker:
        return []
    is_new = not is_nobody and speaker not in state.attendance
    arrival = Presence(speaker=speaker, present=True, voice=True)
    return [*[arrival] * is_new, Moved(utterance=line.id, speaker=speaker)]


def _name(command: commands.NameVoice, state: State) -> list[Fact]:
    was, attendance = command.speaker, state.attendance
    name = _spelling(command.name, state, but_for=was)
    if name == was or (was not in attendance and attendance.names.get(was) == name):
        return []
    if was in state.seats:
        raise UserError(f"{was} has a seat in this meeting. Move lines from them one by one.")
    if not attendance.is_voice(was):
        raise UserError(f"No voice on a shared channel is called {was}.")
    return [Named(was=was, speaker=name)]


def _spelling(name: str, state: State, but_for: str = "") -> str:
    """The name as it is already spelt in the meeting, if someone has it."""
    channels = {each.channel for each in state.transcript.captions.values() if each.channel}
    channels |= {seat.speaker for seat in state.seats.values() if seat.kind != "person"}
    if name.casefold() in map(str.casefold, {UNKNOWN_SPEAKER, FACILITATOR, *channels}):
        raise UserError(f"{name} is not one person. Choose another name.")
    namesakes = (each for each in state.people if each.casefold() == name.casefold())
    return next((each for each in namesakes if each != but_for), name)


def as_now_named(fact: Observed, state: State) -> Observed:
    """The models go on calling a voice by its number."""
    names, captions = state.attendance.names, state.transcript.captions
    match fact:
        case Caption(channel=str()) if fact.speaker in names:
            return fact.model_copy(update={"speaker": names[fact.speaker]})
        case Stance(response=str(reply)) if reply in captions and captions[reply].channel:
            return fact.model_copy(update={"speaker": captions[reply].speaker})
        case Score(owner=str(owner)) if owner in names and owner not in state.attendance:
            return fact.model_copy(update={"owner": names[owner]})
    return fact


def names_in(facts: Sequence[Fact]) -> set[str]:
    """The names that are taken, which no new voice may be given."""
    spoken = {fact.speaker for fact in facts if isinstance(fact, Presence | Named)}
    return spoken | {fact.was for fact in facts if isinstance(fact, Named)}


def carried_out(log: Sequence[Entry], act: Named | Moved) -> Iterator[Entry]:
    """Yields the new version of each log entry that the act changes."""
    changes = _renaming(log, act) if isinstance(act, Named) else _moving(log, act)
    for entry, update in changes:
        if any(getattr(entry.fact, field) != value for field, value in update.items()):
            yield entry.model_copy(update={"fact": entry.fact.model_copy(update=update)})


_Changes = Iterator[tuple[Entry, dict[str, object]]]


def _renaming(log: Sequence[Entry], act: Named) -> _Changes:
    for entry in log:
        yield entry, {f: act.speaker for f in _NAME_FIELDS if getattr(entry.fact, f, "") == act.was}


def _moving(log: Sequence[Entry], act: Moved) -> _Changes:
    """The line becomes a statement of its own, and what was said of each line stays with it.

    A ballot stays with its vote, whichever line it named.
    """
    lines = [entry.fact for entry in log if isinstance(entry.fact, Caption)]
    old = next(line.statement for line in lines if line.id == act.utterance)
    rest = [line.id for line in lines if line.statement == old and line.id != act.utterance]
    statements = dict.fromkeys(rest, rest[0] if rest else "") | {act.utterance: act.utterance}
    put = {e.fact.id: e.fact.utterance for e in log if isinstance(e.fact, VoteOpened)}
    for entry in log:
        update: dict[str, object] = {}
        match fact := entry.fact:
            case Caption() if fact.id == act.utterance:
                channel = fact.channel or UNKNOWN_SPEAKER  # so that it can be moved again
                update = {"speaker": act.speaker, "statement": fact.id, "channel": channel}
            case Caption() if fact.id in statements:
                update = {"statement": statements[fact.id]}
            case Stance() if fact.response == act.utterance:
                update = {"speaker": act.speaker}
            case Answered() if fact.response == act.utterance:
                is_about_line = entry.by == FACILITATOR and not fact.vote
                update = {"speaker": act.speaker} if is_about_line else {"response": None}
        if isinstance(fact, Answered | VoteOpened):
            line = put[fact.vote] if isinstance(fact, Answered) and fact.vote else fact.utterance
            if line in statements:
                update |= {"statement": statements[line], "utterance": line}
        yield entry, update
