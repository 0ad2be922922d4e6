"""The part of a meeting that one participant may see."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from hearhear.events import BaseEvent, Chair, Event, Position, Stance, Statement, Utterance, Vote
from hearhear.spelling import joined
from hearhear.web.public_view import latest_vote, poll_of, position_of


class Quote(BaseEvent):
    """The whole statement around an utterance that they answered, or are asked to vote on.

    Once it has been put to a vote, its text is the words that were put.
    """

    type: Literal["quote"] = "quote"
    statement: str
    speaker: str
    text: str
    position: Position | None = Field(description="Their own: in an open vote, their ballot.")
    settled: bool = Field(description="They voted on it, and the vote has closed.")


class OwnView:
    """Their own indicators, and of other people's words only those that they need to judge them.

    It must be given every event, including those that it withholds.
    """

    def __init__(self, speaker: str) -> None:
        self._speaker = speaker
        self._utterances: dict[str, Utterance] = {}
        self._statements: dict[str, Statement] = {}  # by their own ids and their utterances'
        self._votes: dict[str, dict[str, Vote]] = {}
        self._quotes: dict[str, Quote | None] = {}

    def filter(self, events: Iterable[Event]) -> list[BaseEvent]:
        shown: list[BaseEvent] = []
        touched: list[str] = []
        for event in events:
            touched += self._remember(event)
            if self._is_own(event):
                shown.append(event)
            elif event.type == "vote":
                shown.append(poll_of(event, self._speaker))
        for id in dict.fromkeys(touched):
            if id in self._quotes and (quote := self._quote(id)) and quote != self._quotes[id]:
                self._quotes[id] = quote
                shown.append(quote)
        return shown

    def _is_own(self, event: Event) -> bool:
        if event.type == "chair" or (event.type == "health" and event.speaker is None):
            return True
        if event.type == "seat" and event.kind != "person":  # everyone is told that it is on
            return True
        is_shared = event.type in ("statement", "item")  # they carry everyone else's stances
        return not is_shared and getattr(event, "speaker", None) == self._speaker

    def _remember(self, event: Event) -> tuple[str, ...]:
        """Gives the utterances whose quotes it may change."""
        match event:
            case Utterance(id=id):
                self._utterances[id] = event
            case Statement(id=id):
                self._statements |= dict.fromkeys((id, *event.utterances), event)
            case Vote(statement=id):
                self._votes.setdefault(id, {})[event.id] = event
            case Chair(question=str(id)):
                self._quotes.setdefault(id)
            case Stance(statement=id) if event.speaker == self._speaker:
                self._quotes.setdefault(id)
            case _:
                return ()
        return id, *(self._statements[id].utterances if id in self._statements else ())

    def _quote(self, id: str) -> Quote | None:
        if not (utterance := self._utterances.get(id)):
            return None
        statement = self._statements.get(id) if utterance.text else None
        ids = statement.utterances if statement else (id,)
        texts = [self._utterances[each].text for each in ids if each in self._utterances]
        votes = list(self._votes.get(statement.id, {}).values()) if statement else []
        vote = latest_vote(votes)
        is_open = vote is not None and vote.closed is None
        counted = vote if is_open else statement
        return Quote(
            id=id,
            statement=(statement or utterance).id,
            speaker=utterance.speaker,
            text=vote.text if vote else joined(texts),
            position=position_of(counted, self._speaker) if counted else None,
            settled=not is_open and any(position_of(each, self._speaker) for each in votes),
        )
