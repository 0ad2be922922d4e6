"""Quiet suggestions for the facilitator: what the room seems to have passed over."""

from collections.abc import Iterator, Mapping, Sequence

from hearhear.events import UNKNOWN_SPEAKER, Prompt, Statement
from hearhear.meeting.log import Caption
from hearhear.meeting.transcript import Transcript
from hearhear.meeting.votes import Votes
from hearhear.wording import N_

_GRACE_SECONDS = 30  # time for the room to get there by itself
_STALE_SECONDS = 600


class Prompts:
    def __init__(
        self, transcript: Transcript, statements: Mapping[str, Statement], votes: Votes
    ) -> None:
        self._transcript = transcript
        self._statements = statements
        self._votes = votes
        self._objections: dict[str, list[Caption]] = {}  # of the statements that have any

    def follow(self, changed: Sequence[str]) -> Iterator[Prompt]:
        """Whatever is said after an objection, or about it, may take it up."""
        captions, passages = self._transcript.captions, self._transcript.passages
        for id in changed:
            self._objections.pop(id, None)
            opposed = (each for each in self._statements[id].positions if each.label == "oppose")
            if objections := [captions[each.response] for each in opposed if each.response]:
                self._objections[id] = objections
        if starts := [captions[line].start for id in changed for line in passages[id].utterances]:
            first, last = min(starts) - _STALE_SECONDS, max(starts)
            pairs = ((id, each) for id, said in self._objections.items() for each in said)
            near = (id for id, objection in pairs if first <= objection.start <= last)
            for statement in map(self._statements.__getitem__, dict.fromkeys([*changed, *near])):
                yield self._ignored(statement) or self._unanswered(statement)

    def _ignored(self, statement: Statement) -> Prompt | None:
        """An objection is taken up by any answer to it, or if its addressee speaks next."""
        for objection in self._objections.get(statement.id, ()):
            later = self._transcript.after(objection)
            reply = next((each for each in later if each.speaker not in statement.opponents), None)
            is_prompt = reply and reply.start - objection.start < _STALE_SECONDS
            is_met = reply and is_prompt and reply.speaker == statement.speaker
            own = self._statements.get(objection.statement or "")
            if not (is_met or (own and own.positions)):
                return Prompt(
                    id=statement.id,
                    kind="ignored objection",
                    utterance=objection.id,
                    message=N_("Nobody seems to have taken up {name}'s objection").format(
                        name=objection.speaker
                    ),
                    start=objection.end + _GRACE_SECONDS,
                    end=objection.start + _STALE_SECONDS,
                )
        return None

    def _unanswered(self, statement: Statement) -> Prompt:
        if statement.tag != "proposal" or statement.positions or self._votes.on(statement.id):
            return Prompt(id=statement.id)
        lines = self._transcript.lines(statement.id)
        message = N_("Nobody has answered {name}'s proposal").format(name=statement.speaker)
        if statement.speaker == UNKNOWN_SPEAKER:
            message = N_("Nobody has answered this proposal")
        return Prompt(
            id=statement.id,
            kind="unanswered proposal",
            utterance=lines[0].id,
            message=message,
            start=lines[-1].end + _GRACE_SECONDS,
            end=lines[0].start + _STALE_SECONDS,
        )
