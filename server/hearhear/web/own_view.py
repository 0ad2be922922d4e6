"""The part of a meeting that one participant may see."""

from collections.abc import Iterable
from typing import Literal

from hearhear.events import BaseEvent, Chair, Event, Stance, Statement, Utterance


class Quote(BaseEvent):
    """The whole statement around an utterance that they answered, or are asked to vote on."""

    type: Literal["quote"] = "quote"
    statement: str
    speaker: str
    text: str


class OwnView:
    """Their own indicators, and of other people's words only those that they need to judge them.

    It has to be shown the whole log.
    """

    def __init__(self, speaker: str) -> None:
        self._speaker = speaker
        self._utterances: dict[str, Utterance] = {}
        self._statements: dict[str, Statement] = {}
        self._quotes: dict[str, Quote | None] = {}

    def filter(self, events: Iterable[Event]) -> list[BaseEvent]:
        shown: list[BaseEvent] = []
        touched: list[str] = []
        for event in events:
            touched += self._remember(event)
            if self._is_own(event):
                shown.append(event)
        for id in dict.fromkeys(touched):
            if id in self._quotes and (quote := self._quote(id)) and quote != self._quotes[id]:
                self._quotes[id] = quote
                shown.append(quote)
        return shown

    def _is_own(self, event: Event) -> bool:
        if event.type == "chair" or (event.type == "health" and event.speaker is None):
            return True
        # A statement carries everyone else's stances.
        return event.type != "statement" and getattr(event, "speaker", None) == self._speaker

    def _remember(self, event: Event) -> tuple[str, ...]:
        """Gives the utterances whose quotes it may change."""
        match event:
            case Utterance():
                self._utterances[event.id] = event
                statement = self._statements.get(event.id)
                return (event.id, *(statement.utterances if statement else ()))
            case Statement():
                self._statements |= dict.fromkeys(event.utterances, event)
                return event.utterances
            case Chair(question=str(id)):
                self._quotes.setdefault(id)
                return (id,)
            case Stance(statement=id) if event.speaker == self._speaker:
                self._quotes.setdefault(id)
                return (id,)
        return ()

    def _quote(self, id: str) -> Quote | None:
        if not (utterance := self._utterances.get(id)):
            return None
        statement = self._statements.get(id) if utterance.text else None
        ids = statement.utterances if statement else (id,)
        texts = [self._utterances[each].text for each in ids if each in self._utterances]
        text = " ".join(filter(None, texts))
        return Quote(
            id=id, statement=(statement or utterance).id, speaker=utterance.speaker, text=text
        )
