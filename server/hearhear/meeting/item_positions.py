"""Who stands where on an item, from the answers to its statements and to those answers."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from hearhear.events import ItemPosition, Label, Position, Stance, Statement
from hearhear.meeting.sentences import reason, sentences
from hearhear.meeting.tally import Tally
from hearhear.meeting.transcript import Transcript

_LONGEST_CHAIN = 3  # an objection, someone who shares it, and someone who agrees with them


class _Sign(NamedTuple):
    """One person's position on one statement, as it bears on the item."""

    position: Position
    label: Label
    replies: list[Stance]
    is_given: bool
    time: float
    is_firm_behind: bool
    """Whether every reply in the chain between it and the item is firm."""

    @property
    def is_firm(self) -> bool:
        return self.is_given or (self.is_firm_behind and any(each.firm for each in self.replies))


class Positions:
    def __init__(
        self, transcript: Transcript, tally: Tally, statements: Mapping[str, Statement]
    ) -> None:
        self._transcript = transcript
        self._tally = tally
        self._statements = statements

    def on(
        self, own: Iterable[str], proposer: str, until: float
    ) -> tuple[list[ItemPosition], set[str]]:
        """Returns everyone's position, and the ids of the statements that were consulted.

        A person's own answer beats any estimate. Estimates after `until` are ignored, because they
        are more likely to be about whatever came next.
        """
        sides: dict[str, _Sign | None] = dict.fromkeys(own)
        read = set(sides)
        signs: dict[str, list[_Sign]] = {}
        for _ in range(_LONGEST_CHAIN):
            found = [sign for id, side in sides.items() for sign in self._signs(id, side)]
            sides = {}
            for sign in found:
                if sign.is_given or (sign.position.speaker != proposer and sign.time <= until):
                    signs.setdefault(sign.position.speaker, []).append(sign)
                    for reply in sign.replies:
                        if (id := self._transcript.statement_of(reply.id)) and id not in read:
                            read.add(id)
                            sides[id] = sign
        return list(map(self._position, signs.values())), read

    def _signs(self, statement: str, side: _Sign | None) -> Iterator[_Sign]:
        """Yields the positions on a statement.

        If it is itself a reply, `side` is its position, and only its supporters count: disputing a
        reply does not mean taking the other side.
        """
        if not (tallied := self._statements.get(statement)) or not tallied.positions:
            return
        stances = [s for s in self._tally.stances(statement) if s.final and s.response]
        for position in tallied.positions:
            if side and position.label != "support":
                continue
            replies = [
                each
                for each in stances
                if (each.speaker, each.label) == (position.speaker, position.label)
                and each.statement in tallied.utterances
                and each.label != "neutral"
                and self._transcript.statement_of(each.id)
                and not each.backchannel
            ]
            is_estimate = position.source == "estimated"
            if replies or not is_estimate:
                times = (self._tally.onsets[each.id] for each in replies)
                time = max(times) if position.at is None else position.at
                is_given = not (is_estimate or side)
                label = side.label if side else position.label
                yield _Sign(position, label, replies, is_given, time, not side or side.is_firm)

    def _position(self, signs: list[_Sign]) -> ItemPosition:
        last = max(signs, key=lambda sign: (sign.is_given, sign.time))
        alike = [sign for sign in signs if sign.label == last.label]
        replies = {reply.id: reply for sign in alike for reply in sign.replies}
        lines = [self._transcript.captions[id] for id in replies]
        crux = max(lines, key=lambda c: (replies[c.id].firm, len(c.text), c.id), default=None)
        paragraphs = self._transcript.paragraphs
        turn = [c for c in lines if crux and paragraphs[c.id] == paragraphs[crux.id]]
        given = last.position.model_dump(include={"source", "abstains", "at"})
        return ItemPosition(
            speaker=last.position.speaker,
            label=last.label,
            response=crux.id if crux else None,
            text=reason(sentences(self._transcript, turn)).text if crux else "",
            firm=any(sign.is_firm for sign in alike),
            **(given if last.is_given else {"source": "estimated"}),
        )
