"""The rules for reviewing items and finishing the minutes.

A review keeps what the person saw, so that no later estimate changes that.
"""

from collections.abc import Sequence
from typing import Any

from hearhear.errors import UserError
from hearhear.events import FACILITATOR, UNKNOWN_SPEAKER, Item
from hearhear.meeting import commands, log, voting
from hearhear.meeting.checks import check_topic, said
from hearhear.meeting.fold import State
from hearhear.meeting.item_groups import Group
from hearhear.meeting.item_wording import word
from hearhear.meeting.log import Reviewed
from hearhear.wording import N_


def effects_of(
    command: commands.MinutesCommand, state: State, at: float, seq: int
) -> Sequence[log.Effect]:
    match command:
        case commands.Review():
            return _review(command, state)
        case commands.Note():
            return _note(command, state, at if state.ended is None else state.ended, f"n{seq}")
        case commands.CallRoll():
            return _roll(command, state)
        case commands.Replace():
            return [command, log.Respelt()]
        case commands.Summarise(text=text):
            return [] if text == state.signature.minutes.summary else [log.Summarised(text=text)]
        case commands.Sign(name=name):
            return _sign(name, state)


def _review(command: commands.Review, state: State) -> list[log.Fact]:
    check_topic(command.topic, state)
    changes = command.model_dump(exclude={"type", "item", "done"}, exclude_none=True)
    if not (found := state.items.find(command.item)):
        line, _ = said(command.item, state)
        if not command.kind:
            raise UserError("That line is not an item. Say what kind of item it should be.")
        review = _changed(Reviewed(id=line.id, kind=command.kind, lines=(line.id,)), changes)
        return [review, *_tick(command, review, was_done=False)]
    item, group = found
    if item.votes:
        return _review_of_vote(command, item, group, state)
    if group.review and command == commands.Review(item=command.item, done=bool(command.done)):
        return _tick(command, group.review, was_done=item.done)
    review = _changed(_as_seen(item, group, state), changes)
    is_new = not group.review or _says(review) != _says(group.review)
    return [*[review] * is_new, *_tick(command, review, was_done=item.done)]


def _review_of_vote(
    command: commands.Review, item: Item, group: Group, state: State
) -> list[log.Fact]:
    if command.dismissed or command.text or command.kind or command.outcome == "open":
        raise UserError(N_("It was put to a vote, so it stays in the minutes in the words put."))
    facts: list[log.Fact] = []
    if command.outcome:
        facts += voting.decide(commands.Decide(vote=item.votes[-1], outcome=command.outcome), state)
    if command.topic not in (None, item.topic):
        facts.append(_as_seen(item, group, state).model_copy(update={"topic": command.topic}))
    return facts


def _as_seen(item: Item, group: Group, state: State) -> Reviewed:
    before = group.review or Reviewed(id=item.id, kind=item.kind, lines=(), owner=item.owner)
    wording = word(group, state.transcript)
    seen = {
        "kind": item.kind,
        "lines": tuple(dict.fromkeys([item.id, *item.utterances])),
        "about": tuple(line.id for line in wording.about),
        "words": tuple(line.id for line in wording.words),
        "quoted": tuple(dict.fromkeys([*before.quoted, *item.quoted])),
        "outcome": (item.outcome or "accepted") if item.basis == "estimated" else before.outcome,
        "by_signing": False,
    }
    return before.model_copy(update=seen)


def _says(review: Reviewed) -> dict[str, Any]:
    return review.model_dump(exclude={"lines", "about", "words", "quoted"})


def _changed(review: Reviewed, changes: dict[str, Any]) -> Reviewed:
    """A decision has an outcome, and nothing else does."""
    new = review.model_copy(update=changes)
    if new.kind != "action" and any(map(changes.get, ("owner", "due"))):
        raise UserError("Only an action has an owner or a date.")
    if new.kind in ("action", "note") and "outcome" in changes:
        raise UserError("An action or a note has no outcome.")
    outcome, kind = new.outcome, new.kind
    if "kind" in changes and "outcome" not in changes:
        if kind == "decision":
            outcome = "accepted" if outcome in (None, "open") else outcome
        elif outcome:
            outcome = "open"
    if kind not in ("action", "note") and outcome:
        kind = "decision" if outcome != "open" else "proposal" if kind == "decision" else kind
    return new.model_copy(update={"kind": kind, "outcome": outcome, "owner": new.owner or None})


def _tick(command: commands.Review, review: Reviewed, *, was_done: bool) -> list[log.Fact]:
    if command.done and review.kind not in ("action", "question"):
        raise UserError("Only an action or an open question can be ticked.")
    if command.done is None or command.done == was_done:
        return []
    return [log.Ticked(item=review.id, done=command.done)]


def _note(command: commands.Note, state: State, at: float, id: str) -> list[log.Fact]:
    check_topic(command.topic, state)
    details = command.model_dump(exclude={"type", "text"}, exclude_none=True)
    review = _changed(Reviewed(id=id, kind=command.kind, lines=(id,)), details)
    last = next(reversed(state.transcript.captions.values()), None)
    if last and last.typed and last.text == command.text and (found := state.items.find(last.id)):
        again = review.model_copy(update={"id": last.id, "lines": (last.id,)})
        if found[1].review == again:
            return []
    text = command.text
    return [
        log.Caption(id=id, speaker=FACILITATOR, start=at, end=at, text=text, typed=True),
        review,
    ]


def _roll(command: commands.CallRoll, state: State) -> list[log.Fact]:
    present, absent = (tuple(dict.fromkeys(names)) for names in (command.present, command.absent))
    if reserved := {FACILITATOR, UNKNOWN_SPEAKER}.intersection(present + absent):
        raise UserError(f"{min(reserved)} is nobody's name.")
    if both := [name for name in absent if name in present or name in state.attendance]:
        raise UserError(
            N_("{name} is in this meeting, and so cannot be absent.").format(name=both[0])
        )
    roll = log.RollCalled(present=present, absent=absent)
    return [] if roll == state.attendance.roll else [roll]


def _sign(name: str, state: State) -> list[log.Fact]:
    if state.ended is None:
        raise UserError("Minutes are signed once the meeting has ended.")
    if name == (state.signature.minutes.signed_by or ""):
        return []
    facts: list[log.Fact] = []
    for item in state.items if name else ():
        if (
            item.minuted
            and not (item.reviewed or item.votes)
            and (found := state.items.find(item.id))
        ):
            facts.append(_as_seen(*found, state).model_copy(update={"by_signing": True}))
    return [*facts, log.Signed(name=name)]
