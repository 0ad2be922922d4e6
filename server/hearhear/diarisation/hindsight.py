"""Finds the voices of a whole recording at once, by average linkage."""

from collections.abc import Iterator

import numpy as np

from hearhear.diarisation.turns import Turn
from hearhear.diarisation.voices import ENOUGH_SECONDS, LEAST_SHARE, Voice, closest
from hearhear.events import MOST_PEOPLE

_MOST_CLUSTERED = 1000  # the longest turns; the time taken rises with the cube of this
_ALWAYS_ENOUGH_SECONDS = 8
_LEAST_MERGED = 0.68  # the mean cosine between two clusters

Cluster = list[Turn]


def find_voices(turns: list[Turn], count: int | None = None) -> list[int | None]:
    """A number for each turn, from 0 in order of speaking. `count` is how many voices there are."""
    longest = sorted(turns, key=lambda turn: -turn.seconds)[:_MOST_CLUSTERED]
    clear = [turn for turn in longest if turn.seconds >= ENOUGH_SECONDS]
    voices: list[Voice] = []
    for voice in map(Voice.of, _clusters(clear, count) if clear else ()):
        if count or not any(map(voice.may_be, voices)):
            voices.append(voice)
    found = [closest(list(map(Voice.of([turn]).likeness, voices))) for turn in turns]
    order = list(dict.fromkeys(each for each in found if each is not None))
    return [None if each is None else order.index(each) for each in found]


def _clusters(turns: list[Turn], count: int | None) -> list[Cluster]:
    least = min(LEAST_SHARE * _seconds(turns), _ALWAYS_ENOUGH_SECONDS)
    chosen: list[Cluster] = []
    for clusters, next_likeness in _merging(turns):
        large = [cluster for cluster, seconds in clusters if seconds >= least]
        if len(large) >= (count or 0) or not chosen:
            chosen = large
        if not count and next_likeness < _LEAST_MERGED and len(large) <= MOST_PEOPLE:
            break
    return sorted(chosen, key=_seconds, reverse=True)[:count]


def _merging(turns: list[Turn]) -> Iterator[tuple[list[tuple[Cluster, float]], float]]:
    """The clusters and their seconds after each merge, with how alike the next two are."""
    embeddings = np.array([turn.embedding for turn in turns])
    likeness = embeddings @ embeddings.T
    np.fill_diagonal(likeness, -np.inf)
    clusters = {at: ([turn], turn.seconds) for at, turn in enumerate(turns)}
    while True:
        kept, gone = divmod(int(likeness.argmax()), len(turns))
        yield list(clusters.values()), float(likeness[kept, gone])
        if len(clusters) == 1:
            return
        (first, a), (second, b) = clusters[kept], clusters.pop(gone)
        clusters[kept] = first + second, a + b
        likeness[kept] = likeness[:, kept] = (a * likeness[kept] + b * likeness[gone]) / (a + b)
        likeness[gone] = likeness[:, gone] = -np.inf


def _seconds(turns: Cluster) -> float:
    return sum(turn.seconds for turn in turns)
