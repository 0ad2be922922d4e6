"""Other ways to cut a meeting's talk into utterances, and where labels fall in each."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from hearhear.corpus_layout import Meeting, Span, Utterance, Word

Cut = Literal["reference", "pauses", "fragments"]
# As the live segmenter cuts.
_PAUSE_SECONDS = 0.3
_LONG_SECONDS = 8.0
_PAUSE_WHEN_LONG_SECONDS = 0.16
_LONGEST_SECONDS = 15.0
_INSTANT = 0.01  # gives words of no length something to overlap with


class _Piece(NamedTuple):
    word: Word
    origin: Utterance
    last: bool = False


def cut(meeting: Meeting, style: Cut) -> Meeting:
    cutters = {"pauses": at_pauses, "fragments": in_fragments}
    return cutters[style](meeting) if style in cutters else meeting


def at_pauses(meeting: Meeting) -> Meeting:
    """The utterances that the live system would hear."""
    return _regrouped(meeting, _runs_between_pauses)


def in_fragments(meeting: Meeting) -> Meeting:
    """Word times hide many real pauses, so this adds some: mostly at punctuation."""
    dice = random.Random(meeting.id)

    def hesitant(piece: _Piece) -> _Piece:
        start, end, text = piece.word
        if dice.random() > (0.04 if text[-1:].isalnum() else 0.4):
            return piece
        return piece._replace(word=Word(start, max((start + end) / 2, end - 0.2), text), last=True)

    return _regrouped(meeting, lambda pieces: _runs_between_pauses(list(map(hesitant, pieces))))


def at_labels(meeting: Meeting) -> Meeting:
    """Each labelled statement and response becomes one utterance, and the rest stay."""
    spans = sorted(
        {span for pair in meeting.responses for span in (pair.statement, pair.response)},
        key=lambda span: (span.end - span.start, span.start, span.speaker),
    )

    def runs(pieces: list[_Piece]) -> Iterator[list[_Piece]]:
        own = [span for span in spans if span.speaker == pieces[0].origin.speaker]
        middles = np.array([(piece.word.start + piece.word.end) / 2 for piece in pieces])
        owners = np.array([id(piece.origin) for piece in pieces])
        for span in reversed(own):  # where labels nest, the shortest wins
            owners[(middles >= span.start) & (middles <= span.end)] = id(span)
        for _, run in groupby(range(len(pieces)), owners.__getitem__):
            yield [pieces[index] for index in run]

    return _regrouped(meeting, runs)


class Finder:
    """Finds the utterances that a label's span covers."""

    def __init__(self, utterances: Sequence[Span]) -> None:
        self._speakers = np.array([said.speaker for said in utterances], str)
        self._starts = np.array([said.start for said in utterances]) - _INSTANT
        self._ends = np.array([said.end for said in utterances]) + _INSTANT

    def covered(self, span: Span) -> list[int]:
        """Their indices, with the one that holds most of the span first."""
        start, end = span.start - _INSTANT, span.end + _INSTANT
        shared = np.minimum(self._ends, end) - np.maximum(self._starts, start)
        shorter = np.minimum(self._ends - self._starts, end - start)
        found = np.flatnonzero((shared > 0.3 * shorter) & (self._speakers == span.speaker))
        return sorted(found.tolist(), key=lambda index: -shared[index])


def with_utterances(meeting: Meeting, utterances: Sequence[Utterance]) -> Meeting:
    """The meeting with other utterance boundaries. Its labels follow their words."""
    finder = Finder(utterances)

    def places(line: int) -> list[int]:
        return finder.covered(meeting.utterances[line])

    labellings = tuple(each.moved(places) for each in meeting.labellings)
    labels = {"labellings": labellings, "review": meeting.review and meeting.review.moved(places)}
    return meeting.model_copy(update={"utterances": tuple(utterances)} | labels)


def joined(meeting: Meeting) -> Callable[[Sequence[str]], str]:
    """Joins words as this meeting's transcript does: with spaces, or without."""
    spaced = sum(said.text.count(" ") for said in meeting.utterances)
    letters = sum(len(said.text) for said in meeting.utterances)
    return (" " if 20 * spaced > letters else "").join


def _runs_between_pauses(pieces: list[_Piece]) -> Iterator[list[_Piece]]:
    run: list[_Piece] = []
    for piece in pieces:
        if run and _is_cut(run, piece.word):
            yield run
            run = []
        run.append(piece)
    yield run


def _is_cut(run: list[_Piece], following: Word) -> bool:
    start, end = run[0].word.start, run[-1].word.end
    pause = _PAUSE_WHEN_LONG_SECONDS if end - start >= _LONG_SECONDS else _PAUSE_SECONDS
    overlong = following.end - start > _LONGEST_SECONDS
    return run[-1].last or following.start - end >= pause or overlong


def _regrouped(meeting: Meeting, runs: Callable[[list[_Piece]], Iterator[list[_Piece]]]) -> Meeting:
    by_speaker = defaultdict(list)
    for said in meeting.utterances:
        for word in said.words or [Word(said.start, said.end, said.text)]:
            by_speaker[said.speaker].append(_Piece(word, said))
    join = joined(meeting)
    utterances = [_utterance(run, join) for pieces in by_speaker.values() for run in runs(pieces)]
    utterances.sort(key=lambda said: said.start)
    return with_utterances(meeting, utterances)


def _utterance(run: list[_Piece], join: Callable[[Sequence[str]], str]) -> Utterance:
    """It takes its act, votes and tags from the utterance that gave it most of its time."""
    seconds: dict[int, float] = defaultdict(float)
    for word, origin, _ in run:
        seconds[id(origin)] += word.end - word.start
    main = max(run, key=lambda piece: seconds[id(piece.origin)]).origin
    words = tuple(piece.word for piece in run)
    same = len(seconds) == 1 and len(words) == max(len(main.words), 1)
    return main.model_copy(
        update={
            "start": words[0].start,
            "end": max(word.end for word in words),
            "text": join([word.text for word in words]),
            "words": words,
            "clip": main.clip if same else None,
        }
    )
