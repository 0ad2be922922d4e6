"""Where each person stands on each statement: by their last answer, or else by the estimates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypedDict

from hearhear.events import FACILITATOR, UNKNOWN_SPEAKER, Label, Position, Source, Stance, Statement
from hearhear.meeting.log import Answered, Entry, Undone
from hearhear.meeting.transcript import Transcript


def source_of(entry: Entry) -> Source:
    sources: dict[str | None, Source] = {None: "unrecorded", FACILITATOR: "facilitator"}
    return sources.get(entry.by, "own")


@dataclass(frozen=True, slots=True)
class GivenAnswer:
    """What a person, or the facilitator for them, said that they meant."""

    seq: int
    at: float
    source: Source
    act: Answered

    def is_by(self, author: str) -> bool:
        """An answer with no recorded author counts as the facilitator's."""
        return (self.source == "own") != (author == FACILITATOR)

    def position(self, response: str | None = None) -> Position:
        act = self.act
        # The first release took every neutral answer for an abstention.
        is_ballot = (act.vote and not act.response) or self.source == "unrecorded"
        return Position(
            speaker=act.speaker,
            label=act.label,
            source=self.source,
            abstains=act.label == "neutral" and bool(is_ballot),
            response=response,
            at=self.at,
        )


class Sides(TypedDict):
    supporters: tuple[str, ...]
    opponents: tuple[str, ...]
    abstained: tuple[str, ...]
    unanswered: tuple[str, ...]
    positions: tuple[Position, ...]


def count(positions: Iterable[Position], audience: Iterable[str]) -> Sides:
    """Statements and votes are both counted here."""
    held = tuple(sorted(positions, key=lambda each: each.speaker))
    answered = {
        each.speaker
        for each in held
        if each.label != "neutral" or each.abstains or each.option is not None
    }
    return Sides(
        supporters=tuple(each.speaker for each in held if each.label == "support"),
        opponents=tuple(each.speaker for each in held if each.label == "oppose"),
        abstained=tuple(each.speaker for each in held if each.abstains),
        unanswered=tuple(sorted(set(audience) - answered)),
        positions=held,
    )


class Tally:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self.estimates: dict[str, Stance] = {}
        self._estimates_on: dict[str, dict[str, Stance]] = defaultdict(dict)  # by utterance
        self.onsets: dict[str, float] = {}  # of replies and gestures, by their stances' ids
        self._given: dict[int, Answered] = {}
        self._undone: set[int] = set()
        self._given_on: dict[str, list[GivenAnswer]] = defaultdict(list)  # by statement
        self._given_for: dict[str | None, list[GivenAnswer]] = defaultdict(list)  # by response

    def add_estimate(self, stance: Stance) -> None:
        if earlier := self.estimates.get(stance.id):
            del self._estimates_on[earlier.statement][stance.id]
        self.estimates[stance.id] = self._estimates_on[stance.statement][stance.id] = stance

    def add_answer(self, entry: Entry, act: Answered | Undone) -> Answered:
        """Gives the answer that it adds, or takes back."""
        if isinstance(act, Undone):
            self._undone.add(act.answer)
            return self._given[act.answer]
        answer = GivenAnswer(entry.seq, entry.at, source_of(entry), act)
        self._given[entry.seq] = act
        self._given_on[act.statement].append(answer)
        self._given_for[act.response].append(answer)
        return act

    def answered_by(self, stance: str | None) -> Iterator[str]:
        """Yields the utterances that a reply or gesture answers, by estimate or by correction."""
        if stance in self.estimates:
            yield self.estimates[stance].statement
        yield from (each.act.utterance for each in self._given_for[stance] if stance)

    def estimates_about(self, utterance: str) -> list[str]:
        """The ids of the estimated stances towards an utterance, and of the one that it takes."""
        return [*self._estimates_on[utterance], *[utterance] * (utterance in self.estimates)]

    def answers(self, statement: str) -> list[GivenAnswer]:
        """The answers that still hold, oldest first: not undone, and not moved by a correction."""
        passage = self._transcript.passages.get(statement)
        author = passage and passage.speaker

        def holds(answer: GivenAnswer) -> bool:
            latest = self._correction(answer.act.response) or answer
            is_moved = latest.act.statement != statement and not answer.act.vote
            is_of_another = answer.act.vote or answer.act.speaker not in (UNKNOWN_SPEAKER, author)
            return bool(is_of_another) and not is_moved and answer.seq not in self._undone

        return list(filter(holds, self._given_on[statement]))

    def last_answers(self, statement: str) -> dict[str, GivenAnswer]:
        return {each.act.speaker: each for each in self.answers(statement)}

    def stances(self, statement: str) -> list[Stance]:
        """Every stance that is or was on it. One that no longer holds is void."""
        passage, last = self._transcript.passages.get(statement), self.last_answers(statement)
        found: dict[str, Stance] = {}
        for answer in self._given_on[statement]:
            act = answer.act
            stance = self._as_stance(answer, f"vote-{act.utterance}-{act.speaker}", None)
            holds = last.get(act.speaker) is answer and not self._transcript.stands(act.response)
            if holds and self._transcript.lines(statement):
                found[stance.id] = stance
            found.setdefault(stance.id, stance.voided())
        replies = [each.act.response for each in self._given_on[statement]]
        for utterance in passage.utterances if passage else ():
            replies += self._estimates_on[utterance]
        return [*map(self.stance, dict.fromkeys(filter(None, replies))), *found.values()]

    def stance(self, id: str) -> Stance:
        """The stance of a reply or a gesture. A correction takes the estimate's place."""
        stands = self._transcript.stands
        if correction := self._correction(id):
            stance = self._as_stance(correction, id, id)
        elif id in self.estimates:
            stance = self.estimates[id]
        else:
            return self._as_stance(self._given_for[id][-1], id, id).voided()
        holds = stands(stance.statement) and stands(stance.response or stance.statement)
        return stance if holds and self._is_between_two(stance) else stance.voided()

    def statement(self, id: str, stances: Iterable[Stance]) -> Statement:
        passage = self._transcript.passages[id]
        lines = [each.id for each in self._transcript.lines(id)]
        told = [s for s in stances if s.final and s.statement in lines and s.label != "neutral"]
        silent = (each for each in told if each.evidence == ("gesture",) and not each.response)
        gestures = {each.speaker: each.label for each in sorted(silent, key=self._weight)}
        replies = [each for each in told if each.response]
        # A later reply overrules an earlier one, but a bare "yeah" is no change of mind.
        estimated = (each for each in replies if each.source == "estimated")
        decisive = {each.speaker: each for each in sorted(estimated, key=self._weight)}
        given = self.last_answers(id) if lines else {}

        def quote(speaker: str, label: Label) -> str | None:
            own = (s.id for s in replies if (s.speaker, s.label) == (speaker, label))
            return max(
                own, key=lambda id: (len(self._transcript.captions[id].text), id), default=None
            )

        positions = {
            name: Position(
                speaker=name, label=s.label, source="estimated", response=quote(name, s.label)
            )
            for name, s in decisive.items()
        } | {name: each.position(quote(name, each.act.label)) for name, each in given.items()}
        sides = count(positions.values(), passage.audience)
        status: Literal["agreed", "contested", "unanswered"] = "unanswered"
        if sides["opponents"]:
            status = "contested"
        elif any(name in given or not decisive[name].backchannel for name in sides["supporters"]):
            status = "agreed"
        return Statement(
            id=id,
            speaker=passage.speaker,
            utterances=tuple(lines),
            status=status,
            nodded=tuple(sorted(name for name in gestures if gestures[name] == "support")),
            shook_head=tuple(sorted(name for name in gestures if gestures[name] == "oppose")),
            **sides,
        )

    def _is_between_two(self, stance: Stance) -> bool:
        """Whether it is between two different known people, which a merge or a move can change."""
        author = self._transcript.captions[stance.statement].speaker
        is_guess = stance.source == "estimated" and stance.response and author == UNKNOWN_SPEAKER
        return stance.speaker not in (author, UNKNOWN_SPEAKER) and not is_guess

    def _correction(self, response: str | None) -> GivenAnswer | None:
        given = reversed(self._given_for[response]) if response else ()
        return next((each for each in given if each.seq not in self._undone), None)

    def _weight(self, stance: Stance) -> tuple[bool, float]:
        return not stance.backchannel, self.onsets.get(stance.id, 0)

    def _as_stance(self, answer: GivenAnswer, id: str, response: str | None) -> Stance:
        act = answer.act
        return Stance(
            id=id,
            speaker=act.speaker,
            statement=self._transcript.or_first_line(act.utterance, act.statement) or act.utterance,
            response=response,
            label=act.label,
            p_support=act.label == "support",
            p_oppose=act.label == "oppose",
            evidence=("confirmed",),
            final=True,
            firm=True,
            source=answer.source,
            vote=act.vote,
        )
