"""The rules for putting a question, casting a ballot and declaring the result."""

from collections.abc import Sequence

from hearhear.errors import UserError
from hearhear.events import FACILITATOR
from hearhear.meeting import commands, log
from hearhear.meeting.answers import answer
from hearhear.meeting.checks import check_present, said
from hearhear.meeting.commands import ForbiddenError
from hearhear.meeting.fold import State
from hearhear.meeting.redaction import drawn_from
from hearhear.meeting.votes import CHOICES, LABELS, Poll, choice_of
from hearhear.wording import N_


def effects_of(
    command: commands.VoteCommand, by: str, state: State, at: float, seq: int
) -> Sequence[log.Effect]:
    match command:
        case commands.Ask(text=text):
            id = f"q{seq}"
            typed = log.Caption(id=id, speaker=FACILITATOR, start=at, end=at, text=text, typed=True)
            vote = log.VoteOpened(
                id=f"v{seq}",
                statement=id,
                utterance=id,
                words={id: text},
                options=command.options,
                secret=command.secret,
            )
            is_open = _is_open(vote, state)
            return [] if is_open else [*close_vote(state), typed, vote]
        case commands.Pin(statement=str(id)):
            _, statement = said(id, state)
            earlier = state.votes.on(statement)
            vote = log.VoteOpened(
                id=f"v{seq}",
                statement=statement,
                utterance=id,
                words={line.id: line.text for line in state.transcript.lines(statement)},
                options=earlier[-1].question.options if earlier else (),
                secret=command.secret,
                text=command.text,
                quoted=_quoted(id, state) if command.text else (),
            )
            is_open = _is_open(vote, state) and state.votes.open in earlier
            return [] if is_open else [*close_vote(state), vote]
        case commands.Pin():
            return close_vote(state)
        case commands.Ballot():
            return _ballot(command, by, state)
        case commands.CountHands():
            return _hands(command, state)
        case commands.Decide():
            return decide(command, state)


def close_vote(state: State) -> list[log.Fact]:
    if not (poll := state.votes.open):
        return []
    secret = poll.count(poll.secret_ballots.values()) if poll.question.secret else None
    return [log.VoteClosed(id=poll.question.id, secret=secret)]


def as_ballot(given: commands.Answer, state: State) -> commands.Ballot | None:
    """An answer to a secret question or a choice of options must not be logged as a stance."""
    polls = state.votes.on(state.transcript.statement_of(given.statement) or "")
    if not polls or polls[-1].takes_stances or given.response:
        return None
    if polls[-1].question.options and given.label != "neutral":
        raise UserError("That vote has options. Choose one of them with a ballot.")
    choice = CHOICES[given.label]
    return commands.Ballot(vote=polls[-1].question.id, speaker=given.speaker, choice=choice)


def decide(command: commands.Decide, state: State) -> list[log.Fact]:
    poll, chosen = _poll(command.vote, state), None
    if poll.closed is None:
        raise UserError(N_("Close the vote first."))
    if poll.question.options and command.outcome == "accepted":
        chosen = state.votes.vote(poll, 0).chosen if command.chosen is None else command.chosen
        if chosen is None:
            raise UserError(N_("The count does not settle it. Say which option was chosen."))
        _check_choice(chosen, poll)
    decided = log.VoteDecided(vote=command.vote, outcome=command.outcome, chosen=chosen)
    return [] if decided == poll.decided else [decided]


def _quoted(utterance: str, state: State) -> tuple[str, ...]:
    """The lines that its item's text may repeat, also by way of a rewording or an earlier vote."""
    if not (found := state.items.find(utterance)):
        return ()
    item, group = found
    lines = {*item.quoted, *(group.review.quoted if group.review else ())}
    return tuple(sorted(lines.union(*(drawn_from(_poll(id, state).question) for id in item.votes))))


def _is_open(vote: log.VoteOpened, state: State) -> bool:
    def terms(question: log.VoteOpened) -> object:
        return list(question.words.values()), question.text, question.options, question.secret

    return bool(state.votes.open and terms(state.votes.open.question) == terms(vote))


def _ballot(command: commands.Ballot, by: str, state: State) -> Sequence[log.Effect]:
    check_present(command.speaker, state)
    poll, speaker = _poll(command.vote, state), command.speaker
    question = poll.question
    _check_choice(command.choice, poll)
    if question.secret and by == FACILITATOR:
        raise ForbiddenError("Nobody can cast another's secret ballot. Count paper ones as hands.")
    if poll.closed is not None and by != FACILITATOR:
        raise UserError(N_("That vote has closed."))
    if question.secret:
        return [command]
    lines = state.transcript.lines(question.statement)
    is_latest = poll is state.votes.on(question.statement)[-1]
    may_answer = lines and lines[0].speaker != speaker and speaker in state.attendance
    if poll.takes_stances and is_latest and may_answer and speaker not in poll.choices:
        label = LABELS[command.choice]
        given = commands.Answer(speaker=speaker, statement=lines[0].id, label=label)
        return answer(given, by, state)
    last = poll.choices.get(speaker)
    if last and choice_of(last) == command.choice:
        return []
    return [log.Chose(vote=question.id, speaker=speaker, choice=command.choice)]


def _hands(command: commands.CountHands, state: State) -> list[log.Fact]:
    poll = _poll(command.vote, state)
    if len(command.counts) != poll.size:
        raise UserError(f"That vote has {poll.size} choices. Give a count for each.")
    hands = log.HandsShown(vote=command.vote, counts=command.counts, abstained=command.abstained)
    return [] if hands == poll.hands else [hands]


def _poll(id: str, state: State) -> Poll:
    if id not in state.votes.polls:
        raise UserError("There is no such vote in this meeting.")
    return state.votes.polls[id]


def _check_choice(choice: int | None, poll: Poll) -> None:
    if choice is not None and choice >= poll.size:
        raise UserError(f"That vote has {poll.size} choices, numbered from 0.")
