"""The rules for saying where someone stands on a statement, and for taking that back."""

from hearhear.errors import UserError
from hearhear.events import FACILITATOR
from hearhear.meeting import commands
from hearhear.meeting.checks import check_present, said
from hearhear.meeting.fold import State
from hearhear.meeting.log import Answered, Fact, Undone
from hearhear.wording import N_


def answer(command: commands.Answer, by: str, state: State) -> list[Fact]:
    speaker = command.speaker
    check_present(speaker, state)
    line, statement = said(command.statement, state)
    if line.speaker == speaker:
        raise UserError(
            N_("That statement is {name}'s own, so they cannot answer it.").format(name=speaker)
        )
    if command.response is not None:
        reply, _ = said(command.response, state)
        if reply.speaker != speaker:
            raise UserError(f"That response is not {speaker}'s.")
        if reply.start < state.transcript.lines(statement)[0].start:
            raise UserError("That response came before the statement, so it cannot answer it.")
    _check_may_change(statement, speaker, by, state)
    poll = next(reversed(state.votes.on(statement)), None)
    # The facilitator can still enter a ballot that was given by hand, or correct a wrong one.
    is_ballot = (
        poll
        and poll.takes_stances
        and (poll.closed is None or (by == FACILITATOR and not command.response))
    )
    act = Answered(
        speaker=speaker,
        statement=statement,
        utterance=line.id,
        label=command.label,
        response=command.response,
        vote=poll.question.id if poll and is_ballot else None,
    )
    last = state.tally.last_answers(statement).get(speaker)
    return [] if last and last.act == act and last.is_by(by) else [act]


def undo(command: commands.Undo, by: str, state: State) -> list[Fact]:
    _, statement = said(command.statement, state)
    _check_may_change(statement, command.speaker, by, state)
    last = state.tally.last_answers(statement).get(command.speaker)
    if not (last and last.is_by(by)):
        raise UserError(f"The latest answer for {command.speaker} there is not one that you gave.")
    if (
        last.act.vote
        and by != FACILITATOR
        and last.act.vote != state.votes.on(statement)[-1].question.id
    ):
        raise UserError(N_("That vote has closed, so your ballot stands."))
    return [Undone(speaker=command.speaker, statement=statement, answer=last.seq)]


def _check_may_change(statement: str, speaker: str, by: str, state: State) -> None:
    polls = state.votes.on(statement)
    if by == FACILITATOR or not polls or polls[-1].closed is None:
        return
    if any(speaker in state.votes.ballots(poll) for poll in polls):
        raise UserError(N_("That vote has closed, so your ballot stands."))
