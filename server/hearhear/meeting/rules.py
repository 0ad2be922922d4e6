"""Checks each command, once, against the state, and gives the facts that carry it out.

A command that would change nothing gives no facts, which makes it safe to send twice.
"""

from collections.abc import Sequence

from hearhear.errors import UserError
from hearhear.events import FACILITATOR
from hearhear.meeting import agenda, commands, reviews, speakers, voting
from hearhear.meeting.answers import answer, undo
from hearhear.meeting.checks import said
from hearhear.meeting.commands import Command, ForbiddenError
from hearhear.meeting.fold import State
from hearhear.meeting.log import Effect, Fact, Reworded, Settings
from hearhear.meeting.voting import close_vote
from hearhear.wording import N_

_WHILE_IT_RUNS = (
    commands.SeatCommand
    | commands.Ask
    | commands.Pin
    | commands.SetSeating
    | commands.SetRecord
    | commands.End
)


def effects_of(command: Command, by: str, state: State, at: float, seq: int) -> Sequence[Effect]:
    """`by` is a participant's name or FACILITATOR. `seq` is the next free number, for new ids."""
    _check_allowed(command, by, state)
    if state.ended is not None and isinstance(command, _WHILE_IT_RUNS):
        raise UserError(N_("This meeting has ended."))
    if state.ended is None and state.chair and not state.chair.on_record and _adds(command):
        raise UserError(
            N_("Off the record, no question or answer is kept. Go back on the record first.")
        )
    if isinstance(command, commands.VoteCommand):
        return voting.effects_of(command, by, state, at, seq)
    if isinstance(command, commands.TopicCommand):
        return agenda.effects_of(command, state, at, seq)
    if isinstance(command, commands.MinutesCommand):
        return reviews.effects_of(command, state, at, seq)
    if isinstance(command, commands.SpeakerCommand):
        return speakers.effects_of(command, state)
    match command:
        case commands.Reword():
            return _reword(command, state)
        case commands.Answer():
            if ballot := voting.as_ballot(command, state):
                return voting.effects_of(ballot, by, state, at, seq)
            return answer(command, by, state)
        case commands.Undo():
            return undo(command, by, state)
        case commands.SetSensitivity(value=value):
            return [Settings(sensitivity=value)]
        case commands.SetSeating(order=order):
            return [Settings(seating=order)]
        case commands.SetRecord(on=on):
            return [*([] if on else close_vote(state)), Settings(on_record=on)]
    return []


def _adds(command: Command) -> bool:
    """Whether it would store a question, an answer or new words. A correction is none of these."""
    match command:
        case commands.Pin():
            return command.statement is not None
        case commands.Reword():
            return False
        case commands.Answer() | commands.Ballot() | commands.CountHands():
            return True
    return any(getattr(command, typed, None) for typed in ("text", "owner", "due", "topics"))


def _check_allowed(command: Command, by: str, state: State) -> None:
    match command:
        case commands.SetDevices(speaker=speaker) | commands.Leave(speaker=speaker):
            if by != speaker:
                raise ForbiddenError(f"Only {speaker} can do that.")
        case _ if by == FACILITATOR:
            pass
        case commands.Answer(statement=id) | commands.Undo(statement=id) if command.speaker == by:
            # An answer is shown with its statement, so any other would reveal the transcript.
            statement, poll = state.transcript.statement_of(id) or "", state.votes.open
            is_put = poll and poll.question.statement == statement
            if not (is_put or any(s.speaker == by for s in state.tally.stances(statement))):
                raise ForbiddenError("That statement is not open for a vote.")
        case commands.Ballot() if command.speaker == by:
            pass
        case commands.Reword(utterance=id) if said(id, state)[0].speaker == by:
            pass
        case _:
            raise ForbiddenError(N_("Only the facilitator can do that."))


def _reword(command: commands.Reword, state: State) -> list[Fact]:
    line, statement = said(command.utterance, state)
    if command.text == line.text:
        return []
    is_put = state.votes.open and state.votes.open.question.statement == statement
    leaves_nothing = not command.text and state.transcript.lines(statement) == [line]
    closing = close_vote(state) if is_put and leaves_nothing else []
    return [*closing, Reworded(utterance=line.id, text=command.text)]
