"""Each statement as it now stands: its stances, its count, whether it is key, and its votes."""

from collections import Counter
from collections.abc import Iterable, Iterator

from hearhear.events import Event, Statement
from hearhear.meeting.key_lines import KeyLines
from hearhear.meeting.prompts import Prompts
from hearhear.meeting.tally import Tally
from hearhear.meeting.transcript import Transcript
from hearhear.meeting.votes import Votes


class Statements:
    def __init__(self, transcript: Transcript, tally: Tally, votes: Votes) -> None:
        self._transcript = transcript
        self._tally = tally
        self._votes = votes
        self.shown: dict[str, Statement] = {}
        self.key_lines = KeyLines(transcript)
        self.erased = Counter[str]()  # how many left each statement's or vote's count
        self._prompts = Prompts(transcript, self.shown, votes)
        self._touched: dict[str, None] = {}  # a set that keeps its order

    def touch(self, *statements: str) -> None:
        self._touched |= dict.fromkeys(statements)

    def touch_lines(self, utterances: Iterable[str]) -> None:
        self.touch(*filter(None, map(self._transcript.statement_of, utterances)))

    def events(self) -> Iterator[Event]:
        """A statement's lines may displace other statements' key lines, or make room for them."""
        counted = list(self._touched)
        for id in counted:
            yield from self._count(id)
        changed, self._touched = [id for id in self._touched if id in self.shown], {}
        for id in changed:
            yield from self._rate(id)
        for poll in (poll for id in counted for poll in self._votes.on(id)):
            yield self._votes.vote(poll, self.erased[poll.question.id])
        yield from self._prompts.follow(changed)

    def _count(self, id: str) -> Iterator[Event]:
        yield from (stances := self._tally.stances(id))
        if passage := self._transcript.passages.get(id):
            self.shown[id] = self._tally.statement(id, stances)
            is_firm = any(each.label == "oppose" and each.firm for each in stances)
            is_contested = is_firm and self.shown[id].opponents
            is_asked = any(not each.act.response for each in self._tally.answers(id))
            matters = bool(self._votes.on(id) or is_asked or is_contested or self.erased[id])
            self.touch_lines(self.key_lines.review(passage.utterances, must_be_key=matters))

    def _rate(self, id: str) -> list[Event]:
        rated = list(map(self.key_lines.importance, self._transcript.passages[id].utterances))
        best = max(rated, key=lambda each: (bool(each.tag), each.score))
        is_key = any(each.important for each in rated)
        known = {"key": is_key, "tag": best.tag, "erased": self.erased[id]}
        self.shown[id] = self.shown[id].model_copy(update=known)
        return [*rated, self.shown[id]]
