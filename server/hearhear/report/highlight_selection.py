"""Chooses the stretches that make a meeting's highlights."""

from itertools import pairwise
from typing import NamedTuple

from hearhear.events import Utterance
from hearhear.report.record import Record

_MARGIN_SECONDS = 0.3  # a word's soft edges
_SHORTEST_SKIP_SECONDS = 1  # a shorter jump is only a stutter


class Cut(NamedTuple):
    start: float
    end: float


def choose_cuts(record: Record, share: float | None = None) -> list[Cut]:
    """The key or contested statements with their responses, or the best that fill `share` of it.

    The best is kept even if it is longer than that.
    """
    stretches, stretch_of = _stretches(record)
    chosen: set[int] = set()
    spare = record.seconds * (1 if share is None else share)
    for lines in _ranked(record, only_key=share is None):
        new = {stretch_of[line.id] for line in lines if line.id in stretch_of} - chosen
        is_first = not chosen
        chosen |= new
        cost = sum(_added_seconds(stretches, number, chosen, new) for number in new)
        if cost <= spare or is_first or share is None:
            spare -= cost
        else:
            chosen -= new
    cuts: list[Cut] = []
    for number in sorted(chosen):
        if _runs_on(stretches, number, chosen):
            cuts[-1] = Cut(cuts[-1].start, stretches[number].end)
        else:
            cuts.append(stretches[number])
    return cuts


def _ranked(record: Record, *, only_key: bool) -> list[list[Utterance]]:
    rated = [
        (point.score, [*point.lines, *(reply for _, reply in point.sides if reply)])
        for point in record.points
        if point.tally.key or point.tally.opponents or not only_key
    ]
    if not only_key:
        in_points = {line.id for point in record.points for line in point.lines}
        others = [each for each in record.importance.values() if each.id not in in_points]
        rated += [(each.score, [record.said[each.id]]) for each in others]
    return [lines for _, lines in sorted(rated, key=lambda pair: -pair[0])]


def _stretches(record: Record) -> tuple[list[Cut], dict[str, int]]:
    """Splits the meeting only where nobody is speaking, so that no cut can clip a word."""
    talk: list[Cut] = []
    stretch_of = {}
    for line in record.said.values():
        if line.end == line.start:  # it was typed
            continue
        if talk and line.start < talk[-1].end:
            talk[-1] = Cut(talk[-1].start, max(talk[-1].end, line.end))
        else:
            talk.append(Cut(line.start, line.end))
        stretch_of[line.id] = len(talk) - 1
    middles = [(a.end + b.start) / 2 for a, b in pairwise(talk)]
    bounds = [0, *middles, record.seconds]
    return [
        Cut(max(start - _MARGIN_SECONDS, bounds[n]), min(end + _MARGIN_SECONDS, bounds[n + 1]))
        for n, (start, end) in enumerate(talk)
    ], stretch_of


def _runs_on(stretches: list[Cut], number: int, chosen: set[int]) -> bool:
    return number - 1 in chosen and _pause_before(stretches, number) < _SHORTEST_SKIP_SECONDS


def _pause_before(stretches: list[Cut], number: int) -> float:
    return stretches[number].start - stretches[number - 1].end


def _added_seconds(stretches: list[Cut], number: int, chosen: set[int], new: set[int]) -> float:
    """Its own length, and the short pauses that now join it to its neighbours."""
    seconds = stretches[number].end - stretches[number].start
    for later in {number, number + 1} & chosen:
        if (later == number or later not in new) and _runs_on(stretches, later, chosen):
            seconds += _pause_before(stretches, later)
    return seconds
