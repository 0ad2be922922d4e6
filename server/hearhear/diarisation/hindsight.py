"""Finds the voices of a whole recording at once."""

from operator import attrgetter

from hearhear.diarisation.linkage import ENOUGH_SECONDS, LEAST_SHARE, Cluster, closest, merging
from hearhear.diarisation.turns import Turn
from hearhear.events import MOST_PEOPLE

_MOST_CLUSTERED = 1000  # the longest turns; the time taken rises with the cube of this
_ALWAYS_ENOUGH_SECONDS = 8


def find_voices(turns: list[Turn], count: int | None = None) -> list[int | None]:
    """A number for each turn, from 0 in order of speaking. `count` is how many voices there are."""
    longest = sorted(turns, key=lambda turn: -turn.seconds)[:_MOST_CLUSTERED]
    clear = [turn for turn in longest if turn.seconds >= ENOUGH_SECONDS]
    voices = _voices(clear, count) if clear else []
    found = [closest([voice.likeness(turn) for voice in voices]) for turn in turns]
    order = list(dict.fromkeys(each for each in found if each is not None))
    return [None if each is None else order.index(each) for each in found]


def _voices(turns: list[Turn], count: int | None) -> list[Cluster]:
    least = min(LEAST_SHARE * Cluster(turns).seconds, _ALWAYS_ENOUGH_SECONDS)
    chosen: list[Cluster] = []
    for clusters, are_apart in merging(turns):
        large = [cluster for cluster in clusters if cluster.seconds >= least]
        if len(large) >= (count or 0) or not chosen:
            chosen = large
        if not count and are_apart and len(large) <= MOST_PEOPLE:
            break
    return sorted(chosen, key=attrgetter("seconds"), reverse=True)[:count]
