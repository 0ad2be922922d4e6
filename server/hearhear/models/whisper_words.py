"""Groups Whisper's tokens into words, and times each by the decoder's cross-attention."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hearhear.models.whisper_graphs import FRAME_SECONDS
from hearhear.signals import Vectors


@dataclass(frozen=True, slots=True)
class Word:
    """With the space before it and its punctuation, so that a text is its words end to end.

    `first` and `last` are moments within its first and last tokens, and not its edges.
    """

    text: str
    tokens: tuple[int, ...]
    first: float
    last: float
    log_probability: float


def timed_words(
    tokens: Sequence[int],
    log_probabilities: Sequence[float],
    attention: Sequence[Vectors],
    decode: Callable[[Sequence[int]], str],
) -> Iterator[Word]:
    # Punctuation is written while listening ahead. A part of a character decodes as U+FFFD.
    spoken = [
        at
        for at, token in enumerate(tokens)
        if any(letter.isalnum() or letter == "\ufffd" for letter in decode([token]))
    ]
    if not spoken:
        return
    times = _moments([attention[at] for at in spoken])
    for begin, end in _spans(tokens, decode):
        first, last = np.interp(
            [begin, max([begin, *(a for a in spoken if a < end)])], spoken, times
        )
        own, likelihood = tuple(tokens[begin:end]), sum(log_probabilities[begin:end])
        yield Word(decode(own), own, float(first), float(last), likelihood)


def _moments(attention: Sequence[Vectors]) -> list[float]:
    """The frames, in order, that together hold most of the tokens' attention."""
    totals = [attention[0]]
    for row in attention[1:]:
        totals.append(row + np.maximum.accumulate(totals[-1]))
    frames = [len(totals[0])]
    for row in reversed(totals):
        frames.append(int(row[: frames[-1] + 1].argmax()))
    return [frame * FRAME_SECONDS for frame in frames[:0:-1]]


def _spans(tokens: Sequence[int], decode: Callable[[Sequence[int]], str]) -> list[tuple[int, int]]:
    """In scripts that have no spaces, each character may begin a word."""
    spans: list[tuple[int, int]] = []
    begin = 0
    for end in range(1, len(tokens) + 1):
        text = decode(tokens[begin:end])
        if text.endswith("\ufffd") and end < len(tokens):
            continue
        is_wide = text[:1].isalpha() and unicodedata.east_asian_width(text[0]) == "W"
        continues = spans and not (text.startswith(" ") or is_wide)
        spans.append((spans.pop()[0] if continues else begin, end))
        begin = end
    return spans
