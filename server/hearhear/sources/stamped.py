"""Finds the turns of Zoom's saved captions and Teams' documents, which give only their starts."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise

from hearhear.sources.cues import Cue, Cues, untimed
from hearhear.spelling import FULL_STOPS

_HALF_DAY = 12 * 3600
_TIME = r"(?P<time>(?:\d\d?:)?\d{1,3}:\d\d)"
_FULL_TIME = r"(?P<time>\d\d?:\d\d:\d\d)"
_ZOOM = re.compile(
    rf"\[(?P<name>.{{0,200}}?)\]\s{{1,9}}{_FULL_TIME}(?:\s(?P<half>[AP]M))?(?:\s(?P<words>.*))?"
)
_TEAMS = re.compile(rf"(?P<name>\S.{{0,200}}?)(?:\s\s|\t)\s{{0,9}}{_TIME}")
_PASTED = re.compile(rf"(?P<name>.{{0,80}}?\S) \(?{_TIME}(?:\):?)?")
_TIME_FIRST = re.compile(rf"\[?{_FULL_TIME}\]?\s(?P<words>.*)")
_BRACKETED_TIME_FIRST = re.compile(rf"\[{_TIME}\]\s(?P<words>.*)")
_PHRASE = re.compile(r" (?:at|by|about|around|after|before|from|to|till|until|is|it's|say)$")
_TEAMS_NOTICE = re.compile(r".{1,200} (?:started|stopped) transcription")
_SECONDS_PER_BYTE = 0.06  # of UTF-8, which suits English and Japanese alike
_SHORTEST_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Stamps:
    """The layout that fits the most lines, and its match in each of them, by line."""

    layout: re.Pattern[str]
    matches: dict[int, re.Match[str]]


def find_stamps(lines: list[str]) -> Stamps | None:
    layouts = _ZOOM, _TEAMS, _TIME_FIRST, _BRACKETED_TIME_FIRST, _PASTED
    best = max((Stamps(layout, _matches(layout, lines)) for layout in layouts), key=_evidence)
    return best if _evidence(best) else None


def reads_as_talk(lines: list[str]) -> bool:
    """An agenda has times too, but few sentences."""
    if not (stamps := find_stamps(lines)):
        return False
    cues = read_stamped(lines, stamps).cues
    sentences = sum(any(line.endswith(FULL_STOPS) for line in cue.lines) for cue in cues)
    return stamps.layout is _ZOOM or (len(cues) > 1 and 2 * sentences >= len(cues))


def read_stamped(lines: list[str], stamps: Stamps) -> Cues:
    """A turn lasts as long as its words take to say, or until the next one."""
    cues: list[Cue] = []
    heading = []
    for at, line in enumerate(map(str.strip, lines)):
        if found := stamps.matches.get(at):
            parts, start = found.groupdict(""), to_seconds(found["time"])
            if half := parts.get("half"):
                start = start % _HALF_DAY + _HALF_DAY * (half == "PM")
            cues.append(Cue(start, start, [parts.get("words", "")], parts.get("name", "")))
        elif not cues:
            heading.append((at, line))
        elif not _TEAMS_NOTICE.fullmatch(line):
            cues[-1].lines.append(line)
    is_time_of_day = stamps.layout is _TIME_FIRST and cues[0].start >= 3600
    clock = cues[0].start if is_time_of_day or stamps.layout is _ZOOM else None
    if clock is not None:
        # A clock with no AM or PM may go from 12:59 to 1:00.
        steps = (since(a.start, b.start, _HALF_DAY) for a, b in pairwise(cues))
        since_first = list(accumulate(steps, initial=0.0))
        earliest = min(since_first)
        clock += earliest
        for cue, start in zip(cues, since_first, strict=True):
            cue.start = start - earliest
    for cue in cues:
        spoken = len(" ".join(cue.lines).strip().encode()) * _SECONDS_PER_BYTE
        cue.end = cue.start + max(spoken, _SHORTEST_SECONDS)
    for cue, following in pairwise(cues):
        cue.end = min(cue.end, max(following.start, cue.start + _SHORTEST_SECONDS))
    return Cues(cues, untimed([heading]), clock)


def to_seconds(time: str) -> float:
    return float(sum(int(part) * 60**place for place, part in enumerate(time.split(":")[::-1])))


def since(clock: float, time: float, period: float = 2 * _HALF_DAY) -> float:
    """The seconds from one time of day to another, which may be past midnight."""
    return (time - clock + period / 2) % period - period / 2


def _evidence(stamps: Stamps) -> int:
    # One space sets no time apart from a sentence that ends in it, so that layout needs several.
    return len(stamps.matches) - (stamps.layout is _PASTED)


def _matches(layout: re.Pattern[str], lines: list[str]) -> dict[int, re.Match[str]]:
    """A line such as "See you at 10:30" is not someone's name and time."""
    found = {at: each for at, line in enumerate(lines) if (each := layout.fullmatch(line.strip()))}
    if layout not in (_TEAMS, _PASTED):
        return found
    return {at: each for at, each in found.items() if not _PHRASE.search(each["name"])}
