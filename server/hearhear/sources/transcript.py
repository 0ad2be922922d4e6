"""Reads a WebVTT transcript whose cues name their speakers in voice tags."""

import html
import re
from operator import itemgetter
from pathlib import Path

from hearhear.errors import UserError
from hearhear.meeting.observations import Speech

UNNAMED = "Unknown speaker"

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_TAG = re.compile(r"<[^<>]*>")
_MEANT_AS_TIMING = re.compile(r"\s*\d+:.{0,30}-->")
_TIMESTAMP = re.compile(r"\b(?:(\d{1,4}):)?(\d\d?):(\d\d?)[.,](\d{1,3})\b")
_MOST_BYTES = 20_000_000


def is_transcript(path: Path) -> bool:
    return path.suffix.lower() == ".vtt" and not path.is_dir()


def read_transcript(path: Path) -> list[Speech]:
    """One final utterance for each voice in each cue, in order of starting."""
    turns = [
        (start, end, speaker, text)
        for start, end, payload in _cues(path)
        for speaker, text in _voices(payload)
    ]
    if all(speaker == UNNAMED for *_, speaker, _ in turns):
        raise UserError(
            f"{path} does not say who speaks. "
            "Begin each cue with a voice tag, as in: <v Ana>I agree."
        )
    return [
        Speech(f"u{number}", speaker, start, end, text, final=True)
        for number, (start, end, speaker, text) in enumerate(turns, start=1)
    ]


def _cues(path: Path) -> list[tuple[float, float, str]]:
    """Parsed here because FFmpeg's reader stops silently at the first cue that it dislikes."""
    cues: list[tuple[float, float, list[str]]] = []
    in_cue = False
    for number, line in enumerate(_lines(path), start=1):
        if _MEANT_AS_TIMING.match(line):
            times = [_seconds(stamp) for stamp in _TIMESTAMP.finditer(line)]
            if len(times) != 2 or times[1] < times[0]:
                raise UserError(
                    f"{path}, line {number}: cannot use the times {line[:60]!r}. "
                    "Write a start and a later end, as in 00:01:05.000 --> 00:01:07.250."
                )
            cues.append((times[0], times[1], []))
            in_cue = True
        elif in_cue := in_cue and bool(line.strip()):
            cues[-1][2].append(line)
    if not cues:
        raise UserError(f"{path} holds no cues. Check that it is a WebVTT transcript.")
    return sorted(((start, end, " ".join(text)) for start, end, text in cues), key=itemgetter(0))


def _lines(path: Path) -> list[str]:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise UserError(f"{path} is over 20 MB, the limit for a transcript. Split it.")
        return path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise UserError(f"Cannot open {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error


def _seconds(stamp: re.Match[str]) -> float:
    # Older Teams transcripts pad nothing, so their 2.90 is 2 s and 90 ms.
    hours, minutes, seconds, milliseconds = map(int, stamp.groups("0"))
    return hours * 3600 + minutes * 60 + seconds + milliseconds / 1000


def _voices(payload: str) -> list[tuple[str, str]]:
    pieces = [_plain(piece) for piece in [UNNAMED, *_VOICE.split(payload)]]
    return [
        (speaker or UNNAMED, text)
        for speaker, text in zip(pieces[::2], pieces[1::2], strict=True)
        if text
    ]


def _plain(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", markup)).split())
