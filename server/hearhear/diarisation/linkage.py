"""How alike turns are, and their clusters by average linkage."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hearhear.diarisation.turns import Turn

# Two windows of one voice have a cosine of about 0.76, and of two voices about 0.52.
_SAME_VOICE = 0.71
_SPREAD = 0.1  # how much the cosine varies for 1 s of speech. It falls as 1 / sqrt(seconds)
_SURE_SECONDS = 12  # the spread stops falling here, since a voice changes with its mood
_POSSIBLY_SAME = 0.58
_MARGIN = 0.02  # by which the best voice must lead the next
ENOUGH_SECONDS = 0.6  # less cannot show a new voice
LEAST_SHARE = 0.02  # laughs and coughs match nobody, so a voice must have this much of the talk


class Cluster:
    """Turns that are taken to be one voice. All of them have embeddings."""

    def __init__(self, turns: list[Turn]) -> None:
        self.turns = turns
        self.seconds = sum(turn.seconds for turn in turns)

    @cached_property
    def _mean(self) -> NDArray[np.float64]:
        embeddings = np.array([turn.embedding for turn in self.turns])
        return np.asarray(np.average(embeddings, 0, [turn.seconds for turn in self.turns]))

    def likeness(self, turn: Turn) -> float:
        return 0 if turn.embedding is None else float(self._mean @ turn.embedding)


def least_likeness(seconds: ArrayLike, others: ArrayLike) -> NDArray[np.float64]:
    """Of two samples of one voice. The shorter they are, the more they may differ."""
    doubt = 1 / np.minimum(seconds, _SURE_SECONDS) + 1 / np.minimum(others, _SURE_SECONDS)
    return np.asarray(_SAME_VOICE - _SPREAD * np.sqrt(doubt))


def closest(likenesses: list[float]) -> int | None:
    second, best = sorted([0, 0, *likenesses])[-2:]
    return likenesses.index(best) if best >= max(_POSSIBLY_SAME, second + _MARGIN) else None


def merging(turns: list[Turn]) -> Iterator[tuple[list[Cluster], bool]]:
    """The clusters after each merge, and whether they all sound like different people."""
    embeddings = np.array([turn.embedding for turn in turns])
    seconds = np.array([turn.seconds for turn in turns], float)
    likeness = embeddings @ embeddings.T
    np.fill_diagonal(likeness, -np.inf)
    # Pairs that may be one voice score 1 more, so that they merge before any other.
    scores = likeness + (likeness >= least_likeness(seconds[:, None], seconds))
    clusters = {at: Cluster([turn]) for at, turn in enumerate(turns)}
    while True:
        kept, gone = divmod(int(scores.argmax()), len(turns))
        yield list(clusters.values()), bool(scores[kept, gone] < 1)
        if len(clusters) == 1:
            return
        clusters[kept] = Cluster(clusters[kept].turns + clusters.pop(gone).turns)
        row = np.average(likeness[[kept, gone]], 0, seconds[[kept, gone]])
        seconds[kept] += seconds[gone]
        likeness[kept] = likeness[:, kept] = row
        scores[kept] = scores[:, kept] = row + (row >= least_likeness(seconds[kept], seconds))
        likeness[gone] = likeness[:, gone] = scores[gone] = scores[:, gone] = -np.inf
