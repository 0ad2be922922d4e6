"""Finds the cues of WebVTT, SRT, SBV and Teams' older documents, which have a start and an end.

FFmpeg's readers stop silently at the first cue that they dislike.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hearhear.errors import UserError
from hearhear.spelling import FULL_STOPS

_STAMP = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,](\d{1,9}))?"
_ARROW = r"(?:[-\u2013\u2014]{1,3} ?(?:>|&gt;)|=>|\u2192)"
_BETWEEN = r"(?:[^\w:.]|&gt;|to){1,40}"  # whatever was typed for the arrow
_TIMING = re.compile(rf"\s*\[?{_STAMP}{_BETWEEN}{_STAMP}\]?(?:\s(?P<rest>.*))?", re.ASCII)
_SETTING = re.compile(r"(?:[a-z]+|[A-Z]\d?):\S")
_EXACT_STAMP = re.compile(r"\d:\d\d?[.,:]\d")  # people do not speak of times so exactly
_MEANT_AS_TIMING = re.compile(
    rf"\s*\d+:.{{0,30}}-->|\s*\S{{1,9}}:\d\d?[.,]\S{{0,9}} ?{_ARROW}|.{{0,30}}--> ?\d+:\d"
    r"|\s*\d+:\d\d:\d\d[.,]\d{3}\W*$"
)
_START_OF_TIMING = re.compile(r"\d+(:[\d:.,]*( -{0,2})?)?")
_NOT_SPEECH = re.compile(r"\ufeff?(WEBVTT|NOTE|STYLE|REGION)(\s|$)")
_IDENTIFIER = re.compile(r'\d+(?: ["\u201c](?P<name>.*)["\u201d].*)?|[\da-f-]{36}/[\d-]+')
_SPEAKER_FIRST = re.compile(r"[^:]{1,80}: \S|<v ")


@dataclass(slots=True)
class Cue:
    """`lines` keep their markup. `speaker` is set where the format has a place for one."""

    start: float
    end: float
    lines: list[str] = field(default_factory=list)
    speaker: str = ""


@dataclass(frozen=True, slots=True)
class Cues:
    """`problems` say what was not read. `clock` is the time of day at 0 s, if that is known."""

    cues: list[Cue]
    problems: list[str]
    clock: float | None = None


def has_cues(lines: list[str]) -> bool:
    return any(_timing(line) or _MEANT_AS_TIMING.match(line) for line in lines)


def read_cues(path: Path, lines: list[str]) -> Cues:
    timings = {at: found for at, line in enumerate(lines) if (found := _timing(line))}
    is_cut_off = bool(timings) and _ends_in_a_timing(lines)
    if is_cut_off:
        lines = lines[:-1]
        timings.pop(len(lines), None)
    for at, line in enumerate(lines):
        if at not in timings and _MEANT_AS_TIMING.match(line):
            raise _faulty(path, at, line)
    is_unpadded = any(len(each[2]) < 2 or len(each[3]) < 2 for each in timings.values())
    cues: list[Cue] = []
    problems: list[str] = []
    previous, has_identifiers = -1, False
    for at in [*timings, len(lines)]:
        is_followed = at in timings or is_cut_off
        blocks = list(_blocks(lines, previous + 1, at))
        identifier = ""
        if is_followed:
            identifier = _take_identifier(blocks, previous, at, len(cues), is_usual=has_identifiers)
            has_identifiers |= bool(identifier)
        if cues:
            cues[-1].lines += _words(path, blocks, previous, is_numbered=has_identifiers)
        else:
            problems += untimed([block for block in blocks if not _NOT_SPEECH.match(block[0][1])])
        if timing := timings.get(at):
            cues.append(_cue(timing, identifier, is_unpadded=is_unpadded))
            if cues[-1].end < cues[-1].start:
                raise _faulty(path, at, lines[at])
        previous = at
    return Cues(cues, problems + ["is cut off, and was read that far"] * is_cut_off)


Block = list[tuple[int, str]]
"""Lines with no blank one between them, each with its index in the file."""


def untimed(heading: list[Block]) -> list[str]:
    """Notes on any speech before the first timestamp. A title or a date there is harmless."""
    said = [at for block in heading for at, line in block if line.endswith(FULL_STOPS)]
    return [f"has words with no time on line {said[0] + 1}, which were not read"] if said else []


def _timing(line: str) -> re.Match[str] | None:
    found = _TIMING.fullmatch(line.replace("\xa0", " "))
    if not found or "-->" in line:
        return found
    is_whole_line = not (found["rest"] or "").strip()
    return found if found[4] or (is_whole_line and _EXACT_STAMP.search(line)) else None


def _ends_in_a_timing(lines: list[str]) -> bool:
    *_, before, last = ["", *lines]
    starts_block = not before.strip() or bool(_IDENTIFIER.fullmatch(before))
    is_begun = starts_block and _START_OF_TIMING.fullmatch(last)
    return bool(is_begun or _timing(last) or _MEANT_AS_TIMING.match(last))


def _blocks(lines: list[str], start: int, end: int) -> Iterator[Block]:
    block: Block = []
    for at in range(start, end):
        if line := lines[at].strip():
            block.append((at, line))
        elif block:
            yield block
            block = []
    if block:
        yield block


def _take_identifier(
    blocks: list[Block], previous: int, timing: int, count: int, *, is_usual: bool
) -> str:
    """Removes the line before a timing, if it names that cue and is not the last one's words."""
    if not blocks:
        return ""
    at, line = blocks[-1][-1]
    is_apart = len(blocks[-1]) == 1 and (at > previous + 1 or not count)
    is_only_text = count > 0 and len(blocks) == len(blocks[0]) == 1
    if is_apart and at == timing - 1:
        is_phrase = not is_usual and " " in line and not _IDENTIFIER.fullmatch(line)
        is_speech = is_phrase or line.endswith(FULL_STOPS) or _SPEAKER_FIRST.match(line)
        is_identifier = not (count and is_speech)
    elif line.isdecimal():
        is_expected = is_apart and (is_usual or not count)
        is_identifier = not is_only_text and (is_expected or line == str(count + 1))
    else:
        is_identifier = bool(_IDENTIFIER.fullmatch(line))
    if not is_identifier:
        return ""
    blocks[-1].pop()
    if not blocks[-1]:
        blocks.pop()
    return line


def _words(path: Path, blocks: list[Block], timing: int, *, is_numbered: bool) -> list[str]:
    """A blank line does not end a cue's words, since nothing else can follow but a comment."""
    words: list[str] = []
    for block in blocks:
        at, first = block[0]
        is_apart = at > timing + 1
        if is_apart and words and _IDENTIFIER.fullmatch(first):
            if len(block) > 1:
                raise _faulty(path, *block[1])
            if is_numbered:
                continue
        if not (is_apart and _NOT_SPEECH.match(first)):
            words += (line for _, line in block)
    return words


def _cue(timing: re.Match[str], identifier: str, *, is_unpadded: bool) -> Cue:
    def seconds(hours: str, minutes: str, whole: str, fraction: str) -> float:
        # Older Teams transcripts pad nothing, so their 2.90 is 2 s and 90 ms.
        part = float(f"0.{fraction.zfill(3 if is_unpadded else 1)}")
        return int(hours) * 3600 + int(minutes) * 60 + int(whole) + part

    fields, rest = timing.groups("0"), (timing["rest"] or "").strip()
    is_settings = not rest or _SETTING.match(rest)
    webex = _IDENTIFIER.fullmatch(identifier)
    speaker = webex["name"] or "" if webex else ""
    return Cue(seconds(*fields[:4]), seconds(*fields[4:8]), [] if is_settings else [rest], speaker)


def _faulty(path: Path, at: int, line: str) -> UserError:
    return UserError(
        f"{path}, line {at + 1}: cannot use the times {line[:60]!r}. "
        "Write a start and a later end, as in 00:01:05.000 --> 00:01:07.250."
    )
