"""A meeting's log and state. Live, restarted or ended, it changes only through this class."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from hearhear.errors import UserError
from hearhear.events import (
    EVENT,
    FACILITATOR,
    UNKNOWN_SPEAKER,
    Event,
    Gaze,
    Gesture,
    Health,
    Stance,
)
from hearhear.meeting import log as facts
from hearhear.meeting import redaction, respelling, rules, secrecy, speakers, voting
from hearhear.meeting.commands import Answer, Ballot, Command, Replace
from hearhear.meeting.fold import Key, State
from hearhear.meeting.gaps import OUTAGE
from hearhear.meeting.log import Caption, Ended, Entry, Fact, Observed, Presence, Reworded, Score
from hearhear.wording import N_

_WITHDRAWN_WHEN_BLANK = "item", "topic", "minutes", "participant"
_LATEST_ONLY = facts.RollCalled, facts.Summarised, facts.Signed
_CUT_OFF = "[cut off]"
_RESTARTING = N_("Nobody is heard while the server restarts this room. People rejoin unaided.")


@dataclass(slots=True)
class Change:
    """What has to be stored, and then sent. An entry that is None has been superseded."""

    entries: dict[int, Entry | None] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    struck: list[Caption] = field(default_factory=list)
    """The captions that were struck, whose recorded sound must be erased too."""
    redacts: bool = False
    """Whether words or names were removed, so that the store must wipe them from the disk."""

    def extend(self, later: "Change") -> None:
        self.entries |= later.entries
        self.events += later.events
        self.struck += later.struck
        self.redacts |= later.redacts


class Meeting:
    """`published` has the `seq` that each event was last sent with, which a reload preserves.

    Entries and events share one sequence of numbers, which continues from at least `last_seq`.
    """

    def __init__(
        self, log: Iterable[Entry] = (), published: Mapping[Key, int] = {}, last_seq: int = 0
    ) -> None:
        self.state = State()
        self.time = 0.0
        self._log: dict[int, Entry] = {}
        self._provisional: dict[Key, int] = {}
        self._drawn_from: dict[str, list[int]] = defaultdict(list)
        self._change = Change()
        for entry in log:
            self._fold(entry)
        self.seq = max([last_seq, *self._log, *published.values()])
        self._shown: dict[Key, Event] = {}
        for event in self.state.events(published):
            has_lost_ballots = event.type == "vote" and event.secret and event.closed is None
            if (seq := published.get(key := (event.type, event.id))) and not has_lost_ballots:
                self._shown[key] = event.model_copy(update={"seq": seq})
            else:
                self._publish(event)
        for (type, id), seq in published.items():
            if type in _WITHDRAWN_WHEN_BLANK and (type, id) not in self._shown:
                self._shown[type, id] = EVENT.validate_python({"type": type, "id": id, "seq": seq})

    @property
    def log(self) -> list[Entry]:
        return list(self._log.values())

    def events(self) -> list[Event]:
        """The latest of each type and id, in order."""
        self._refresh()
        return sorted(self._shown.values(), key=lambda event: event.seq)

    def commit(self) -> Change:
        """Returns every change since the last call."""
        self._refresh()
        change, self._change = self._change, Change()
        return change

    def follow(self, facts: Iterable[Observed]) -> Iterator[Event]:
        """Logs each fact and yields its events. It is for replays, which take no commands."""
        for fact in facts:
            self.observe([fact])
            yield from self.commit().events

    def observe(self, facts: Iterable[Observed], now: float = 0) -> None:
        """Logs what the pipeline found, at each fact's own time if it has one, or else at `now`."""
        transcript = self.state.transcript
        for fact in facts:
            match fact := speakers.as_now_named(fact, self.state):
                case Caption() if transcript.is_closed(fact.id):
                    self._reread(fact)
                case Caption(speaker=speaker):
                    # A speaker who never joined is marked present.
                    is_sure = not fact.channel or (fact.final and fact.text)
                    if (
                        is_sure
                        and speaker != UNKNOWN_SPEAKER
                        and speaker not in self.state.attendance
                    ):
                        arrival = Presence(speaker=speaker, present=True, voice=bool(fact.channel))
                        self.append(arrival, fact.start)
                    self.append(fact, fact.end)
                case Gesture() | Gaze() | Stance() if secrecy.is_telltale(fact, self.state):
                    pass
                # An estimate may come after its words have been struck.
                case Stance():
                    about = filter(None, (fact.statement, fact.response))
                    holds = all(map(transcript.stands, about))
                    holds = holds and not secrecy.is_guess_at_ballot(fact, self.state, self.time)
                    self.append(fact if holds else fact.voided())
                case Score():
                    if transcript.stands(fact.id):
                        self.append(fact)
                case Gesture(end=at) | Gaze(start=at):
                    self.append(fact, at)
                case _:
                    self.append(fact, now)

    def command(self, command: Command, by: str | None, now: float) -> list[Fact]:
        """Applies a command, or raises and changes nothing. `by` is None for the facilitator.

        Returns the facts that were logged, except that an edit is returned as the edited caption.
        """
        if not isinstance(command, Ballot | Answer):  # hundreds of those can come at once
            self._refresh()  # a review must see the item's current state
        author, at = by or FACILITATOR, max(now, self.time)
        logged: list[Fact] = []
        for effect in rules.effects_of(command, author, self.state, at, self.seq + 1):
            if isinstance(effect, Ballot):
                self.state.cast_secretly(effect.speaker, effect.choice)
            elif isinstance(effect, Replace):
                self._respell(effect)
            else:
                self.append(effect, at, author)
                logged.append(effect)
        captions = self.state.transcript.captions
        return [
            captions[f.utterance] if isinstance(f, Reworded | facts.Moved) else f for f in logged
        ]

    def interrupt(self, at: float) -> None:
        """Logs an outage: everyone becomes absent, and provisional captions are closed."""
        self._settle()
        self.append(Health(id=OUTAGE, state="broken", message=_RESTARTING), at)
        for name in self.state.attendance.present:
            self.append(Presence(speaker=name, present=False))

    def end(self, at: float) -> None:
        if self.state.ended is None:
            self._settle()
            for fact in *voting.close_vote(self.state), Ended():
                self.append(fact, at)

    def append(self, fact: Fact, at: float = 0, by: str | None = None) -> None:
        """Logs a fact.

        Its time is raised to the previous entry's, so that the log stays in order.
        """
        if isinstance(fact, Caption) and fact.final and fact.text:
            fact = fact.model_copy(update={"statement": self.state.transcript.statement_for(fact)})
        elif isinstance(fact, Reworded):
            self._redact(fact)
        elif isinstance(fact, facts.Named | facts.Moved):
            self._reattribute(fact)
        self.seq += 1
        entry = Entry(seq=self.seq, at=max(at, self.time), by=by, fact=fact)
        self._change.entries[entry.seq] = entry
        self._fold(entry)

    def _fold(self, entry: Entry) -> None:
        """Applies an entry, and drops from the log any provisional entry that it replaces."""
        if isinstance(fact := entry.fact, (Caption, Stance, *_LATEST_ONLY)):
            key = fact.type, getattr(fact, "id", "")
            if earlier := self._provisional.pop(key, None):
                del self._log[earlier]
                self._change.entries[earlier] = None
                self._change.redacts |= isinstance(fact, _LATEST_ONLY)
            if not getattr(fact, "final", False):
                self._provisional[key] = entry.seq
        self._log[entry.seq] = entry
        for utterance in redaction.drawn_from(fact):
            self._drawn_from[utterance].append(entry.seq)
        self.time = max(self.time, entry.at)
        self.state.apply(entry)

    def _redact(self, edit: Reworded) -> None:
        self._rewrite(self._drawn_from[edit.utterance], partial(redaction.after_edit, edit=edit))
        self._change.redacts = True
        if not edit.text:
            self._change.struck.append(self.state.transcript.captions[edit.utterance])

    def _reread(self, new: Caption) -> None:
        """Replaces a caption with a better transcription, unless a person has edited it."""
        old = self.state.transcript.captions[new.id]
        if new.final and new.text and old.text and not old.edited:
            mend = partial(redaction.after_rereading, old=old, new=new)
            self._rewrite(self._drawn_from[new.id], mend)

    def _respell(self, change: Replace) -> None:
        if not self._rewrite(list(self._log), respelling.respeller(change)):
            missing = N_("Nothing here reads “{find}”, or it has been replaced already.")
            raise UserError(missing.format(find=change.find))
        self._change.redacts = True

    def _reattribute(self, act: facts.Named | facts.Moved) -> None:
        """Changes the speaker in earlier entries, and rebuilds the whole state from the log."""
        changed = {entry.seq: entry for entry in speakers.carried_out(self.log, act)}
        self._log |= changed
        self._change.entries |= changed
        poll, self.state = self.state.votes.open, State()
        for entry in self.log:
            self.state.apply(entry)
        for voter, choice in poll.secret_ballots.items() if poll else ():
            is_renamed = isinstance(act, facts.Named) and voter == act.was
            self.state.cast_secretly(act.speaker if is_renamed else voter, choice)
        events = {(event.type, event.id): event for event in self.state.events(self._shown)}
        gone = (_withdrawn(shown) for key, shown in self._shown.items() if key not in events)
        self._show([*filter(None, gone), *events.values()])

    def _rewrite(self, seqs: Iterable[int], mend: Callable[[Fact], Fact]) -> bool:
        """The state takes the new entries in, and so is as a restart would find it."""
        changed = False
        for entry in filter(None, map(self._log.get, seqs)):
            if (fact := mend(entry.fact)) is not entry.fact:
                rewritten, changed = entry.model_copy(update={"fact": fact}), True
                self._log[entry.seq] = self._change.entries[entry.seq] = rewritten
                self.state.apply(rewritten)
        return changed

    def _settle(self) -> None:
        """An unfinished utterance is withdrawn, unless a finished one takes a side on it."""
        unfinished = [self._log[seq].fact for seq in self._provisional.values()]
        stances = [each for each in unfinished if isinstance(each, Stance) and not each.final]
        is_closed = self.state.transcript.is_closed
        answered = {s.statement for s in stances if s.label != "neutral" and is_closed(s.id)}
        for caption in (each for each in unfinished if isinstance(each, Caption)):
            text = f"{caption.text} {_CUT_OFF}".strip() if caption.id in answered else ""
            self.observe([caption.model_copy(update={"text": text, "final": True})])
        self.observe(stance.model_copy(update={"final": True}) for stance in stances)

    def _refresh(self) -> None:
        self._show(self.state.events(self._shown))

    def _show(self, events: Iterable[Event]) -> None:
        for event in events:
            shown = self._shown.get((event.type, event.id))
            if not shown or shown != event.model_copy(update={"seq": shown.seq}):
                self._publish(event)

    def _publish(self, event: Event) -> None:
        self.seq += 1
        self._shown[event.type, event.id] = numbered = event.model_copy(update={"seq": self.seq})
        self._change.events.append(numbered)


def _withdrawn(event: Event) -> Event | None:
    if event.type in _WITHDRAWN_WHEN_BLANK:
        return EVENT.validate_python({"type": event.type, "id": event.id})
    return event.voided() if isinstance(event, Stance) else None
