"""Preconditions that several commands share."""

from hearhear.errors import UserError
from hearhear.meeting.fold import State
from hearhear.meeting.log import Caption
from hearhear.wording import N_


def check_present(name: str, state: State) -> None:
    if name in state.seats and state.seats[name].kind != "person":
        raise UserError(
            N_("{name} is shared by several people, so it has no vote or stance.").format(name=name)
        )
    if name not in state.people:
        raise UserError(N_("Nobody called {name} is in this meeting.").format(name=name))


def check_topic(id: str | None, state: State) -> None:
    if id is not None and id not in state.topics.shown:
        raise UserError(N_("That topic is no longer in this meeting."))


def said(id: str, state: State) -> tuple[Caption, str]:
    """Returns a final utterance and its statement's id, or refuses the command."""
    line = state.transcript.captions.get(id)
    if not (line and line.text and line.statement):
        raise UserError(N_("Those words are still being spoken, or are not in the transcript."))
    return line, line.statement
