"""Takes the repeats out of captions that scroll, or that grow a word at a time."""

from dataclasses import replace
from itertools import pairwise

from hearhear.sources.cues import Cue

_MOST_ROWS = 4
_LEAST_WORDS, _MOST_WORDS = 3, 50
_TOUCHING_SECONDS = 0.1


def unrolled(cues: list[Cue]) -> list[Cue]:
    """Each line once, from when it first showed. People repeat themselves too, but seldom."""
    repeats = [_repeated(earlier, later) for earlier, later in pairwise(cues)]
    advances = sum(
        rows > 0 and earlier.lines != later.lines
        for rows, (earlier, later) in zip(repeats, pairwise(cues), strict=True)
    )
    if advances < max(2, len(cues) / 3):
        return _unslid(cues)
    kept = [replace(cues[0], lines=list(cues[0].lines))]
    for rows, (earlier, later) in zip(repeats, pairwise(cues), strict=True):
        if rows and later.lines[rows - 1] != earlier.lines[-1]:
            kept[-1].lines[-1], kept[-1].end = later.lines[rows - 1], later.end
        if later.lines[rows:]:
            kept.append(replace(later, lines=later.lines[rows:]))
    return kept


def _repeated(earlier: Cue, later: Cue) -> int:
    """How many of a cue's first lines were the last of the one before. The last may have grown."""
    if later.speaker != earlier.speaker:
        return 0
    for rows in range(min(len(earlier.lines), len(later.lines), _MOST_ROWS), 0, -1):
        *above, last = earlier.lines[-rows:]
        if later.start > earlier.end + _TOUCHING_SECONDS:  # after a pause, only to make room
            is_kept = later.lines[rows - 1] == last and len(later.lines) > rows
        else:
            is_kept = f"{later.lines[rows - 1]} ".startswith(f"{last} ")
        if is_kept and later.lines[: rows - 1] == above:
            return rows
    return 0


def _unslid(cues: list[Cue]) -> list[Cue]:
    """Removes the repeats from captions that scroll a word at a time, and not by lines."""
    words = [" ".join(cue.lines).split() for cue in cues]
    repeats = [0, *(_repeated_words(*pair) for pair in pairwise(words))]
    if sum(map(bool, repeats)) < max(2, len(cues) / 2):
        return cues
    return [
        replace(cue, lines=[" ".join(said[count:])]) if count else cue
        for cue, said, count in zip(cues, words, repeats, strict=False)
    ]


def _repeated_words(earlier: list[str], later: list[str]) -> int:
    counts = range(min(len(earlier), len(later) - 1, _MOST_WORDS), _LEAST_WORDS - 1, -1)
    return next((count for count in counts if earlier[-count:] == later[:count]), 0)
