"""Quotes whole sentences, though a caption ends wherever its speaker paused."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hearhear.events import UNKNOWN_SPEAKER
from hearhear.meeting import japanese
from hearhear.meeting.log import Caption
from hearhear.meeting.phrasing import commitment, substance, tidy
from hearhear.meeting.transcript import Transcript
from hearhear.spelling import SENTENCE_GAP, joined, spoken_length

REACH = 4
"""A quote reads no further than this many lines to either side."""

_LEAD_LINES = 2
_PAUSE_SECONDS = 4
_QUOTE_LETTERS = 280  # three printed lines
_SENTENCE_LETTERS = 360  # a longer one is cut where its captions end
_RUN_ON_LETTERS = 150  # a longer one is parted between its clauses
_ENOUGH_SUBSTANCE = 4
_CLAUSE = re.compile(
    r"[,.…] (?:and|so|but)[,…]? (?:(?:and|so|then|yeah|still)[,…]? )*"
    r"(?=(?:I|we|please|let's|my|if|it's|there's)\b)",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\b(?:if|unless|provided|as long as)\b", re.IGNORECASE)


class Quote(NamedTuple):
    """One person's words, tidied, with the lines that they come from."""

    text: str
    lines: tuple[str, ...]
    speaker: str
    start: float

    @property
    def is_question(self) -> bool:
        return self.text.endswith("?") or japanese.is_question(self.text)

    @property
    def is_full(self) -> bool:
        return substance(self.text) >= _ENOUGH_SUBSTANCE

    @property
    def stands_alone(self) -> bool:
        """Whether it says what is to be done, to someone who has not heard the rest."""
        return self.is_full and commitment(self.text) > 0 and not self.is_question

    @property
    def merit(self) -> int:
        about = min(substance(self.text), _ENOUGH_SUBSTANCE + 2)
        is_cut = self.text.startswith("…") or self.text.endswith("…")
        return about + 2 * bool(about) * commitment(self.text) - 2 * self.is_question - is_cut


def sentences(transcript: Transcript, lines: Iterable[Caption]) -> list[Quote]:
    """The whole sentences that the lines overlap, in order."""
    found: dict[tuple[str, int], Quote] = {}
    for line in sorted(lines, key=lambda line: (line.start, line.id)):
        for place, sentence in _sentences_of(transcript, line):
            found.setdefault(place, sentence)
    return list(found.values())


def gist(said: Sequence[Quote]) -> Quote:
    """The sentence that says most, with its neighbours if it says too little."""
    best = max(range(len(said)), key=lambda place: said[place].merit)
    return _extended(said, best, until=_ENOUGH_SUBSTANCE)


def task(transcript: Transcript, lines: Sequence[Caption]) -> Quote:
    """The sentence that takes it on. "I will do that" comes with the words that led up to it."""
    said = sentences(transcript, lines)
    teller = max(said, key=lambda each: each.merit).speaker
    best = max(said, key=lambda s: (s.speaker == teller, commitment(s.text) > 0, s.merit))
    turn = _turn(transcript, first := min(lines, key=lambda line: line.start))
    before = sentences(transcript, turn[: turn.index(first)][-_LEAD_LINES:])
    lead = [each for each in before if each not in said]
    return _extended([*lead, *said], len(lead) + said.index(best), until=_ENOUGH_SUBSTANCE)


def reason(said: Sequence[Quote]) -> Quote:
    """As much of a reply as fits. A bare "No." is part of it."""
    best = max(
        range(len(said)), key=lambda place: min(substance(said[place].text), _ENOUGH_SUBSTANCE)
    )
    return _extended(said, best, until=None)


def _extended(said: Sequence[Quote], best: int, until: int | None) -> Quote:
    quote, first, last = said[best], best, best
    for place in sorted(range(len(said)), key=lambda place: abs(place - best)):
        if until and substance(quote.text) >= until:
            break
        other = said[place]
        is_next = place in (first - 1, last + 1) and other.speaker == quote.speaker
        fits = spoken_length(quote.text + other.text) < _QUOTE_LETTERS
        if is_next and fits and (substance(other.text) or not until):
            quote = _joined(other, quote) if place < first else _joined(quote, other)
            first, last = min(first, place), max(last, place)
    return quote


def _joined(one: Quote, other: Quote) -> Quote:
    lines = tuple(dict.fromkeys(one.lines + other.lines))
    return one._replace(text=joined([one.text, other.text]), lines=lines)


def _sentences_of(transcript: Transcript, crux: Caption) -> Iterator[tuple[tuple[str, int], Quote]]:
    """Yields the sentences that overlap `crux`, each with the line and offset where it begins."""
    if crux.typed:
        yield (crux.id, 0), Quote(crux.text, (crux.id,), crux.speaker, crux.start)
        return
    turn, places, text = _turn(transcript, crux), {}, ""
    for line in turn:
        text = joined([text, line.text])
        places[line.id] = len(text) - len(line.text), len(text)
    shares = {
        part: _overlap(part, places[crux.id])
        for span in _spans(text)
        for part in _clauses(text, span)
    }
    for whole, share in shares.items():
        # Skip a sentence of which this caption holds only a few words.
        is_stray = 4 * share < whole[1] - whole[0] and 3 * share < max(shares.values())
        if not share or is_stray:
            continue
        start, end = whole
        if spoken_length(text[start:end]) > _SENTENCE_LETTERS:
            start, end = max(start, places[crux.id][0]), min(end, places[crux.id][1])
        words = "… " * (start > whole[0]) + tidy(text[start:end])
        joint = _CLAUSE.match(text, end)
        if (
            end < whole[1]
            or text[start:end].endswith((",", "、", "…"))
            or (joint and "but" in joint[0].lower())
        ):
            words = f"{words.rstrip(',、.… ')} …"
        elif joint:
            words += "."
        if start and words[0].islower() and words.split()[0].islower():
            words = words[0].upper() + words[1:]
        within = [line for line in turn if _overlap(places[line.id], (start, end))]
        quote = Quote(words, tuple(line.id for line in within), crux.speaker, within[0].start)
        yield (within[0].id, start - places[within[0].id][0]), quote


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """At a mere pause, a recogniser puts an ellipsis, or a full stop and then lower case."""
    start = 0
    for gap in SENTENCE_GAP.finditer(text):
        goes_on = text[gap.start() - 1].isascii() and text[gap.end()].islower()
        if not (goes_on or text.endswith(("...", "…"), 0, gap.start())):
            yield start, gap.start()
            start = gap.end()
    yield start, len(text)


def _clauses(text: str, span: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """Splits a long sentence into clauses, but never after an "if" or "unless"."""
    start, end = span
    for joint in _CLAUSE.finditer(text, start, end) if end - start > _RUN_ON_LETTERS else ():
        if not _CONDITION.search(text, start, joint.start()):
            yield start, joint.start()
            start = joint.end()
    yield start, end


def _turn(transcript: Transcript, crux: Caption) -> list[Caption]:
    """The same speaker's lines around `crux`, up to a long pause or a struck line."""
    if crux.typed or crux.chat or crux.speaker == UNKNOWN_SPEAKER:
        return [crux]
    near = transcript.around(crux, REACH)
    own = [line for line in near if line.speaker == crux.speaker and not line.chat]

    def joins(one: Caption, next: Caption) -> bool:
        return bool(one.text and next.text) and next.start - one.end <= _PAUSE_SECONDS

    first = last = own.index(crux)
    while first and joins(own[first - 1], own[first]):
        first -= 1
    while last + 1 < len(own) and joins(own[last], own[last + 1]):
        last += 1
    return own[first : last + 1]


def _overlap(one: tuple[int, int], other: tuple[int, int]) -> int:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))
