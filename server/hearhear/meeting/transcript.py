"""What was said, and which utterances make one statement."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from hearhear.events import UNKNOWN_SPEAKER
from hearhear.meeting.log import Caption

_SAME_POINT_PAUSE_SECONDS = 2.5
_LONGEST_POINT_SECONDS = 30.0  # so that one "I agree" does not cover a whole presentation
_LONGEST_PARAGRAPH_SECONDS = 60.0


@dataclass(slots=True)
class Passage:
    """The utterances of a statement, struck ones too, and who was there as the last one ended."""

    speaker: str
    utterances: list[str] = field(default_factory=list)
    audience: tuple[str, ...] = ()


class Transcript:
    def __init__(self) -> None:
        self.captions: dict[str, Caption] = {}
        self.passages: dict[str, Passage] = {}
        self.paragraphs: dict[str, str] = {}
        self._unbroken: dict[str, Caption] = {}  # each uninterrupted speaker's last line
        self._onsets: list[tuple[float, str]] = []
        self._unfinished: str | None = None

    def add(self, caption: Caption, present: Iterable[str]) -> None:
        is_edit = self.is_closed(caption.id)
        self.captions[caption.id] = caption
        if is_edit or not caption.statement:
            return
        insort(self._onsets, (caption.start, caption.id))
        self._add_to_paragraph(caption)
        passage = self.passages.setdefault(caption.statement, Passage(caption.speaker))
        passage.utterances.append(caption.id)
        passage.audience = tuple(name for name in present if name != caption.speaker)
        if not (caption.backchannel or caption.chat):
            self._unfinished = None if caption.typed else caption.statement

    def finish(self, statement: str) -> None:
        """Whatever its speaker says next is another statement."""
        if self._unfinished == statement:
            self._unfinished = None

    def statement_for(self, caption: Caption) -> str:
        """The id of the statement that a new utterance continues, or else its own id."""
        if not self._unfinished or caption.backchannel:
            return caption.id
        passage = self.passages[self._unfinished]
        first, last = (self.captions[passage.utterances[end]] for end in (0, -1))
        continues = _continues(caption, first, last, _LONGEST_POINT_SECONDS)
        return self._unfinished if continues else caption.id

    def statement_of(self, utterance: str | None) -> str | None:
        caption = self.captions.get(utterance or "")
        return caption.statement if caption else None

    def is_closed(self, utterance: str) -> bool:
        return utterance in self.captions and self.captions[utterance].final

    def stands(self, utterance: str | None) -> bool:
        """Whether it has words, or may yet get some."""
        caption = self.captions.get(utterance or "")
        return caption is not None and bool(caption.text or not caption.final)

    def lines(self, statement: str) -> list[Caption]:
        """A statement's lines, without the struck ones."""
        passage = self.passages.get(statement)
        return (
            [self.captions[id] for id in passage.utterances if self.stands(id)] if passage else []
        )

    def or_first_line(self, utterance: str, statement: str) -> str | None:
        """The utterance, or the statement's first remaining line if it has been struck."""
        if self.stands(utterance):
            return utterance
        return next((line.id for line in self.lines(statement)), None)

    def around(self, line: Caption, reach: int) -> list[Caption]:
        """The line and its neighbours in order, including struck ones."""
        place = bisect_left(self._onsets, (line.start, line.id))
        near = self._onsets[max(0, place - reach) : place + reach + 1]
        return [self.captions[id] for _, id in near]

    def _add_to_paragraph(self, line: Caption) -> None:
        """Paragraphs depend only on timing, so no edit moves a line. A backchannel ends none."""
        self.paragraphs[line.id] = line.id
        if last := self._unbroken.get(line.speaker):
            first = self.captions[self.paragraphs[last.id]]
            if _continues(line, first, last, _LONGEST_PARAGRAPH_SECONDS):
                self.paragraphs[line.id] = first.id
        if not line.chat:
            self._unbroken = (self._unbroken if line.backchannel else {}) | {line.speaker: line}

    def after(self, line: Caption) -> Iterator[Caption]:
        for index in range(bisect_right(self._onsets, (line.start, line.id)), len(self._onsets)):
            if (later := self.captions[self._onsets[index][1]]).text:
                yield later


def _continues(line: Caption, first: Caption, last: Caption, longest_seconds: float) -> bool:
    return (
        line.speaker == last.speaker != UNKNOWN_SPEAKER
        and not (line.typed or line.chat)
        and line.start - last.end <= _SAME_POINT_PAUSE_SECONDS
        and line.end - first.start <= longest_seconds
    )
