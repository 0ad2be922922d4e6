"""Finds who says which words of a transcript's cues."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from hearhear.sources.cues import Cue
from hearhear.sources.names import name_key, printable
from hearhear.spelling import AFTER_STOP, FULL_STOPS, SENTENCE_GAP

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>|</v>", re.IGNORECASE)
_TURN_MARK = re.compile(r"(?:[-\u2013\u2014](?!\d)|>>+) ?")
_NAME_FIRST = re.compile(r"([^:\uff1a]{1,80})(?::(?: |$|(?=[^\W\d_]))|\uff1a)(.*)")
_BRACKETED_NAME_FIRST = re.compile(r"\[([^\[\]]{1,80})\]:? (.+)")
_GAP = re.compile(f" |{AFTER_STOP.pattern}")
_COLON = re.compile(r": (?=[^\Wa-z\d])|\uff1a")  # and then a new sentence
# A name after these is spoken of or to, as in "A question for Ben: Why?"
_NAMING = re.compile(r"\b(and|ask\w*|by|for|from|of|quot\w+|to|tell|told|with) $", re.IGNORECASE)
_MOST_NAME_WORDS = 5
_RUN_ON_SECONDS = 1
_MEET_NAME = re.compile(r"\((.{0,80})\)")
_AFTER_MEET_NAME = re.compile(r"(?<=\)) (?![^()]*\))")
# What stands before a colon, or in brackets, and is nobody.
_LABELS = re.compile(
    r"(action( item)?|agenda|answer|applause|crosstalk|decision|example|inaudible|laugh\w*|music"
    r"|note|proposal|question|reminder|result|summary|todo|update|warning|first|second|third|next"
    r"|problem|issue|idea|reason|goal|deadline|pro|con|(option|step|point|plan|item)( \w)?)s?",
    re.IGNORECASE,
)

Line = tuple[float, float, str, str]
"""Start, end, speaker and words. A speaker who is not named is empty."""


@dataclass(frozen=True, slots=True)
class _Run:
    """Lines of a cue in one voice, as far as its markup tells."""

    cue: Cue
    speaker: str
    lines: list[str]


def attribute(cues: list[Cue]) -> list[Line]:
    runs = [run for cue in cues for run in _tagged(cue)]
    if _most([_MEET_NAME.fullmatch(rows[0]) and rows[1:] for rows in map(_meet, _unnamed(runs))]):
        runs = [part for run in runs for part in _named_in_parentheses(run)]
    elif _has_name_lines(_unnamed(runs)):
        runs = [_named_by_first_line(run) for run in runs]
    known = _names(runs)
    lines: list[Line] = []
    for run in runs:
        turns = _turns(run, known, run.speaker or _running_on(lines, run))
        lines += ((run.cue.start, run.cue.end, who, words) for who, words in turns if words)
    return lines


def _running_on(lines: list[Line], run: _Run) -> str:
    """The speaker of a sentence that goes on from the cue before."""
    _, end, speaker, words = lines[-1] if lines else (0, 0, "", "")
    is_unfinished = not words.endswith(FULL_STOPS) and run.lines[0][0].islower()
    is_next = 0 <= run.cue.start - end <= _RUN_ON_SECONDS
    return speaker if is_unfinished and is_next else ""


def _tagged(cue: Cue) -> list[_Run]:
    pieces = [None, *_VOICE.split("\n".join(cue.lines))]
    runs: list[_Run] = []
    for voice, text in zip(pieces[::2], pieces[1::2], strict=True):
        lines = list(filter(None, map(_plain, (text or "").split("\n"))))
        lines = [line for line in lines if len(pieces) == 2 or not _TURN_MARK.fullmatch(line)]
        if runs and lines and not voice and not any(map(str.isalnum, lines[0])):
            runs[-1].lines[-1] += lines.pop(0)  # punctuation just outside the tag
        if lines:
            runs.append(_Run(cue, _plain(voice or cue.speaker), lines))
    return runs


def _plain(markup: str) -> str:
    return printable(html.unescape(markup))


def _unnamed(runs: list[_Run]) -> list[_Run]:
    return [run for run in runs if not run.speaker]


def _most(findings: list[object]) -> bool:
    return 2 * sum(map(bool, findings)) >= max(len(findings), 1)


def _meet(run: _Run) -> list[str]:
    """Its lines, with a leading name in parentheses on its own, where a converter joined it."""
    first, *rest = run.lines
    is_joined = first.startswith("(") and not _MEET_NAME.fullmatch(first)
    return [*_AFTER_MEET_NAME.split(first, maxsplit=1), *rest] if is_joined else run.lines


def _named_in_parentheses(run: _Run) -> Iterator[_Run]:
    """Google Meet, which also ends the earlier speaker's words with a line of one dash."""
    part = _Run(run.cue, run.speaker, [])
    for line in _meet(run):
        if (name := _MEET_NAME.fullmatch(line)) and not _LABELS.fullmatch(name[1]):
            yield from [part] * bool(part.lines)
            part = _Run(run.cue, name[1].strip(), [])
        elif line != "-":
            part.lines.append(line)
    yield from [part] * bool(part.lines)


def _has_name_lines(runs: list[_Run]) -> bool:
    """Teams' older documents have the name alone, above the words."""
    names = [name for run in runs if (name := _named_by_first_line(run).speaker)]
    return bool(names) and len(names) >= 0.8 * len(runs) and len(set(names)) <= 3 + len(names) / 2


def _named_by_first_line(run: _Run) -> _Run:
    first, *rest = run.lines
    is_name = _is_surely_a_name(first) or (_may_be_a_name(first) and first[:1].isalpha())
    is_name &= not (_labelled(first) or _TURN_MARK.match(first))
    is_name &= not first.endswith((",", "?", "!", "\u3002", "\u3001"))
    is_name &= not re.search(r"\w\w\.$", first)
    return _Run(run.cue, first, rest) if is_name and rest and not run.speaker else run


def _names(runs: list[_Run]) -> set[str]:
    """Not every colon follows a name, so it must look like one, in a file that names people."""
    unnamed = _unnamed(runs)
    leading = Counter(found[0] for run in unnamed if (found := _labelled(run.lines[0])))
    for label in list(leading):  # "Yes. Ben: No." begins with the end of someone's sentence
        if (last := SENTENCE_GAP.split(label)[-1]) != label and last in leading:
            del leading[label]
    known = {name for name, count in leading.items() if count > 2 or _may_be_a_name(name)}
    tagged = {run.speaker for run in runs} - {""}
    if 2 * sum(leading[name] for name in known) < len(unnamed):
        # Subtitles name a speaker only when another begins.
        known = set(filter(_is_surely_a_name, leading))
        is_dialogue = len(known) > 1 and any(leading[name] > 1 for name in known)
        known = known if tagged or is_dialogue else set()
    if known or tagged:
        is_lower = all(name.islower() for name in known | tagged)
        known |= {
            name
            for run in unnamed
            for name in _later_labels(run)
            if _is_surely_a_name(name.title() if is_lower and " " not in name else name)
        }
    return set(map(name_key, known | tagged))


def _later_labels(run: _Run) -> Iterator[str]:
    """What stands before a colon at the start of a cue's later lines and sentences."""
    for above, line in pairwise(run.lines):
        if (found := _labelled(line)) and not above.endswith((",", ":")):
            yield found[0]
    for sentence in SENTENCE_GAP.split(" ".join(run.lines))[1:]:
        found = _labelled(sentence)
        if found and "," not in found[0] and _COLON.search(sentence[: len(found[0]) + 5]):
            yield found[0]


def _labelled(line: str) -> tuple[str, str] | None:
    """What may be a name at the start of a line, and the words after it."""
    line = line[mark.end() :] if (mark := _TURN_MARK.match(line)) else line
    found = _BRACKETED_NAME_FIRST.fullmatch(line) or _NAME_FIRST.fullmatch(line)
    if not found or _LABELS.fullmatch(name := found[1].strip()) or not name:
        return None
    return name, found[2].strip()


def _before_affiliation(text: str) -> list[str]:
    return re.split(r"[(|@]| - ", text)[0].split()


def _may_be_a_name(text: str) -> bool:
    words = _before_affiliation(text)
    return len(words) <= 2 or (len(words) <= 6 and not (words[0].islower() or words[-1].islower()))


def _is_surely_a_name(text: str) -> bool:
    words = _before_affiliation(text)
    is_short = (
        0 < len(words) <= _MOST_NAME_WORDS and len(text) <= 80 and any(map(str.isalpha, text))
    )
    return is_short and not (words[0].islower() or words[-1].islower())


def _turns(run: _Run, known: set[str], speaker: str) -> Iterator[tuple[str, str]]:
    """`speaker` is whose its first words are, unless it names someone."""
    rows = run.lines if run.speaker else [p for row in run.lines for p in _by_speaker(row, known)]
    is_dialogue = len(rows) > 1 and bool(_TURN_MARK.match(rows[0]))
    pieces: list[tuple[int, str, str]] = []
    turn = 0
    for row, line in enumerate(rows):
        text, mark = line, None if run.speaker else _TURN_MARK.match(line)
        follows_sentence = row and rows[row - 1].endswith(FULL_STOPS)
        if mark and (is_dialogue or follows_sentence or text.startswith(">>")):
            speaker, turn, text = "", turn + 1, text[mark.end() :]
        found = _labelled(text) if row or not run.speaker else None
        if found and name_key(found[0]) in known:
            speaker, turn = found[0], turn + 1
            pieces.append((turn, speaker, found[1]))
        else:
            pieces.append((turn, speaker, text))
    for (_, name), parts in groupby(pieces, key=lambda piece: piece[:2]):
        yield name, " ".join(text for *_, text in parts).strip()


def _by_speaker(line: str, known: set[str]) -> Iterator[str]:
    """Cuts a line before a speaker's name and colon, or a dialogue's next dash."""
    start, name_ends = 0, _name_length(line, known)
    for gap in _GAP.finditer(line):
        if gap.start() < name_ends:
            continue
        following = line[gap.end() : gap.end() + 100]
        length = _name_length(following, known)
        if AFTER_STOP.match(line, gap.start()):
            is_turn = length or (_TURN_MARK.match(line) and _TURN_MARK.match(following))
        else:  # recognisers often end a turn with no full stop
            is_turn = length and _COLON.search(following[: length + 1])
            is_turn = is_turn and not _NAMING.search(line[max(gap.end() - 20, 0) : gap.end()])
        if is_turn:
            yield line[start : gap.start()]
            start, name_ends = gap.end(), gap.end() + length
    yield line[start:]


def _name_length(line: str, known: set[str]) -> int:
    """The length of the speaker's name that begins the line, up to their first word."""
    found = _labelled(line)
    return len(line) - len(found[1]) if found and name_key(found[0]) in known else 0
