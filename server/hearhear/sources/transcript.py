"""Reads a transcript, in whichever form a meeting tool saved it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from operator import itemgetter
from pathlib import Path

from hearhear.errors import UserError
from hearhear.estimates.observations import Speech
from hearhear.events import UNKNOWN_SPEAKER
from hearhear.sources.cues import has_cues, read_cues
from hearhear.sources.limits import MOST_NAMED_SPEAKERS, check_length, check_people
from hearhear.sources.markup import plain_rows
from hearhear.sources.names import LONGEST_NAME, one_spelling
from hearhear.sources.rolling import unrolled
from hearhear.sources.stamped import find_stamps, read_stamped, reads_as_talk
from hearhear.sources.text import read_lines
from hearhear.sources.voices import Line, attribute

LONGEST_CUE = 20_000  # characters, which take over a quarter of an hour to say


@dataclass(frozen=True, slots=True)
class Transcript:
    """`problems` say what was not read. `clock` is the time of day at 0 s, if that is known."""

    turns: list[Speech]
    problems: list[str]
    clock: float | None = None


def read_transcript(path: Path) -> Transcript:
    """One final utterance for each voice in each cue, in order of starting."""
    lines = read_lines(path)
    if has_cues(lines):
        found = read_cues(path, lines)
    elif stamps := find_stamps(lines):
        found = read_stamped(lines, stamps)
    else:
        raise UserError(
            f"{path} holds no cues: nothing in it says when each turn was spoken. "
            "Give the meeting's captions (.vtt, .srt), or its recording."
        )
    cues = [replace(c, lines=plain_rows(c.lines)) for c in found.cues]
    spoken = attribute(unrolled([cue for cue in cues if cue.lines]))
    spellings = one_spelling(speaker for _, _, speaker, _ in spoken)
    turns = as_turns(path, [(start, end, spellings[who], text) for start, end, who, text in spoken])
    return Transcript(turns, [f"{path.name} {each}." for each in found.problems], found.clock)


def holds_transcript(path: Path) -> bool:
    """Whether a text file or a document is one, and not an agenda with a few times in it."""
    with suppress(UserError):
        lines = read_lines(path)
        return has_cues(lines) or reads_as_talk(lines)
    return False


def as_turns(path: Path, lines: Iterable[Line]) -> list[Speech]:
    spoken = sorted((line for line in lines if line[3]), key=itemgetter(0))
    if not spoken:
        raise UserError(f"{path} holds no cues with words. Check that it is a transcript.")
    speakers = {speaker for _, _, speaker, _ in spoken}
    check_people(path, len(speakers), MOST_NAMED_SPEAKERS)
    if len(longest := max(speakers, key=len)) > LONGEST_NAME:
        raise UserError(
            f"{path} has a name of over {LONGEST_NAME} characters, {longest[:20]}… Shorten it."
        )
    for start, _, _, text in spoken:
        if len(text) > LONGEST_CUE:
            raise UserError(
                f"{path} has a cue of over {LONGEST_CUE:,} characters at {start:.0f} s. Split it."
            )
    check_length(path, max(end for _, end, _, _ in spoken))
    return [
        Speech(
            f"u{number}", speaker or UNKNOWN_SPEAKER, max(start, 0), max(end, 0), text, final=True
        )
        for number, (start, end, speaker, text) in enumerate(spoken, start=1)
    ]
