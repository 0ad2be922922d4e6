"""Gives each turn to a voice as it comes, or to none where that is doubtful."""

from collections import defaultdict
from operator import attrgetter
from statistics import fmean

from hearhear.diarisation.linkage import (
    ENOUGH_SECONDS,
    LEAST_SHARE,
    Cluster,
    closest,
    least_likeness,
    merging,
)
from hearhear.diarisation.turns import Turn
from hearhear.events import MOST_PEOPLE

# What the segmentation's opinion of two turns is worth. It joins voices more often than it splits.
_OPINION = {True: 0.02, False: -0.08}
_ALWAYS_ENOUGH_SECONDS = 2
_LONGEST_KEPT, _LATEST_KEPT = 10, 4  # turns of each voice


class Voices:
    """They are numbered from 0, each once it has said enough.

    The kept turns are clustered afresh after each one, so that a mistake does not spoil a voice.
    """

    def __init__(self) -> None:
        self._given: dict[Turn, int | None] = {}
        self._clusters: dict[Cluster, int | None] = {}
        self._count = 0
        self._seconds = 0.0

    def guess(self, turn: Turn) -> int | None:
        """What `learn` would answer."""
        likeness = {cluster: _likeness(cluster, turn) for cluster in self._clusters}
        numbered = [cluster for cluster, number in self._clusters.items() if number is not None]
        if turn.seconds >= ENOUGH_SECONDS:
            alike = [c for c in likeness if likeness[c] >= least_likeness(turn.seconds, c.seconds)]
            if not set(alike) & set(numbered):
                earlier = max(alike, key=likeness.__getitem__, default=Cluster([]))
                return self._newcomer(earlier.seconds + turn.seconds)
        at = closest([likeness[cluster] for cluster in numbered])
        return None if at is None else self._clusters[numbered[at]]

    def learn(self, turn: Turn) -> int | None:
        number = self.guess(turn)
        if turn.seconds >= ENOUGH_SECONDS:
            self._count += number == self._count
            self._seconds += turn.seconds
            self._keep(turn, number)
            self._cluster()
        return number

    def _newcomer(self, seconds: float) -> int | None:
        is_enough = seconds >= min(LEAST_SHARE * self._seconds, _ALWAYS_ENOUGH_SECONDS)
        return self._count if is_enough and self._count < MOST_PEOPLE else None

    def _keep(self, turn: Turn, number: int | None) -> None:
        self._given[turn] = number
        older = [each for each, given in self._given.items() if given == number][:-_LATEST_KEPT]
        if len(older) > _LONGEST_KEPT:
            del self._given[min(older, key=attrgetter("seconds"))]

    def _cluster(self) -> None:
        """Each number goes to the cluster that holds most of what it was given."""
        clusters = next(found for found, are_apart in merging(list(self._given)) if are_apart)
        shares: defaultdict[tuple[Cluster, int], float] = defaultdict(float)
        for cluster in clusters:
            for turn in cluster.turns:
                if (number := self._given[turn]) is not None:
                    shares[cluster, number] += turn.seconds
        self._clusters = dict.fromkeys(clusters)
        for cluster, number in sorted(shares, key=shares.__getitem__, reverse=True):
            if self._clusters[cluster] is None and number not in self._clusters.values():
                self._clusters[cluster] = number


def _likeness(cluster: Cluster, turn: Turn) -> float:
    opinions = [_OPINION[each] for each in map(turn.sounds_like, cluster.turns) if each is not None]
    return cluster.likeness(turn) + fmean(opinions or [0])
