"""Reads Zoom's chat file: who typed what and when, and which message it answers."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from hearhear.errors import UserError
from hearhear.estimates.observations import Speech
from hearhear.events import UNKNOWN_SPEAKER
from hearhear.sources.limits import MOST_NAMED_SPEAKERS, check_people
from hearhear.sources.names import LONGEST_NAME, name_key, one_spelling, printable
from hearhear.sources.stamped import since, to_seconds
from hearhear.sources.text import read_lines

_TIME = r"(?:\d{4}-\d\d-\d\d )?(?P<time>\d\d?:\d\d:\d\d)"
_TO = r"\s(?:[Tt]o|an|à|a|para)\s{1,4}"
_WORDS = r" ?:(?:\s(?P<words>.*))?"
_CLOUD = re.compile(rf"{_TIME}\t(?P<name>[^\t]{{1,200}}):(?:\t(?P<words>.*))?")
_EDITED_CLOUD = re.compile(rf"{_TIME}\s{{1,8}}(?P<name>\S.{{0,200}}?){_WORDS}")  # without its tabs
_LOCAL = re.compile(
    rf"\t?{_TIME}\s{{1,4}}(?:From|(?:Von|De)(?=[^:]{{1,200}}{_TO}))\s{{1,4}}(?P<name>.{{1,200}}?)"
    rf"(?:{_TO}(?P<to>.{{1,200}}?))?{_WORDS}"
)
_EVERYONE = re.compile(
    r"(?:.* to )?(?:everyone(?: \(?in .*)?|.* and attendees|meeting group chat)"
    r"|alle|todos|tout le monde",
    re.IGNORECASE,
)
_QUOTE = r'"?(?P<quote>.{1,80}?)"?'
# Zoom words these in the sender's language. A reply or a reaction shows by its shape.
_VERB = r"(?:[^\W\d_]+ ){1,4}"
_REPLY = re.compile(rf'{_VERB}"(?P<quote>.{{1,80}}?)":? *\n\s*(?P<words>.+)', re.DOTALL)
_REACTION = re.compile(
    rf'(?:Reacted to |{_VERB}(?=")){_QUOTE} [^\W\d_]+ "?(?P<words>[^\s\w"]+)"?', re.DOTALL
)
_REMOVAL = re.compile(rf'Removed an? "?(?P<words>[^\s"]+)"? reaction from {_QUOTE}', re.DOTALL)
_FOLDER_CLOCK = re.compile(r"\d{4}-\d\d-\d\d (\d\d)\.(\d\d)\.(\d\d)")
_OVERRUN_SECONDS = 900  # people go on typing after the last word
_EARLIEST_TIME_OF_DAY = 3600
_TITLE_LINES = 10
_LONGEST_MESSAGE = 20_000
_MOST_SEARCHED = 500


@dataclass(eq=False, slots=True)
class Message:
    """A chat message. If it quotes one that is not in the file, it `answers` itself."""

    time: float
    name: str
    text: str
    answers: "Message | None" = None


@dataclass(frozen=True, slots=True)
class Chat:
    messages: list[Message] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def is_chat(path: Path) -> bool:
    with suppress(UserError):
        layout = _layout(read_lines(path))
        # Without its name, a cloud chat looks like any transcript with a time on each line.
        return layout is _LOCAL or (layout is not None and "chat" in path.name.lower())
    return False


def _layout(lines: list[str]) -> re.Pattern[str] | None:
    layouts = _LOCAL, _CLOUD, _EDITED_CLOUD
    return next((each for each in layouts if any(map(each.fullmatch, lines[:_TITLE_LINES]))), None)


def read_chat(path: Path, start: float, seconds: float, clock: float | None) -> Chat:
    """Its part of the meeting begins at `start`, and all parts last `seconds`, if that is known.

    A chat saved on someone's computer has times of day, and `clock` is the one at `start`.
    """
    messages, private = _messages(read_lines(path))
    problems = [f"{path.name} has {private} private messages, which were left out."] * bool(private)
    latest_first = seconds - start + _OVERRUN_SECONDS if seconds else _EARLIEST_TIME_OF_DAY
    problems += [f"{path.name} has no messages to everyone."] * (not messages)
    if messages and messages[0].time > latest_first:
        if folder := _FOLDER_CLOCK.match(path.parent.name):
            clock = to_seconds(":".join(folder.groups())) if clock is None else clock
        if clock is None and seconds:
            why = "its times lie outside the recording. Keep it in the folder that Zoom made"
            return Chat(problems=[f"{path.name} was not analysed, because {why}."])
        zero = messages[0].time if clock is None else clock
        for message in messages:
            message.time = max(since(zero, message.time), 0)
    for message in messages:
        message.time += start
        if len(message.text) > _LONGEST_MESSAGE:
            raise UserError(f"{path} has a message of over {_LONGEST_MESSAGE:,} characters.")
    check_people(path, len({message.name for message in messages}), MOST_NAMED_SPEAKERS)
    return Chat(_linked(messages), problems)


def as_speech(messages: list[Message], speakers: Iterable[str]) -> list[Speech]:
    """Whoever also speaks keeps the name that they have as a speaker."""
    known = {name_key(name): name for name in speakers}
    spellings = one_spelling(message.name for message in messages)
    ordered = sorted(messages, key=lambda message: message.time)
    ids: dict[Message | None, str] = {each: f"c{n}" for n, each in enumerate(ordered, start=1)}
    return [
        Speech(
            ids[each],
            known.get(name_key(each.name), spellings[each.name]) or UNKNOWN_SPEAKER,
            each.time,
            each.time,
            printable(each.text),
            final=True,
            chat=True,
            answers=ids.get(each.answers),
        )
        for each in ordered
    ]


def _messages(lines: list[str]) -> tuple[list[Message], int]:
    """The messages to everyone, and the number of private ones."""
    found: list[tuple[re.Match[str], list[str]]] = []
    layout = _layout(lines) or _LOCAL
    for line in lines:
        if header := layout.fullmatch(line):
            found.append((header, [header["words"] or ""]))
        elif found:
            found[-1][1].append(line)
    public = [each for each in found if _is_public(each[0].groupdict().get("to"))]
    messages = [
        Message(to_seconds(h["time"]), printable(h["name"])[:LONGEST_NAME], "\n".join(text).strip())
        for h, text in public
    ]
    return [message for message in messages if printable(message.text)], len(found) - len(public)


def _is_public(addressee: str | None) -> bool:
    return not addressee or bool(_EVERYONE.fullmatch(addressee.strip()))


def _linked(messages: list[Message]) -> list[Message]:
    """Links replies and drops their quotations, which could outlast a strike or an erasure."""
    kept: list[Message] = []
    for message in messages:
        removal = _REMOVAL.fullmatch(message.text)
        if found := removal or _REACTION.fullmatch(message.text) or _REPLY.fullmatch(message.text):
            quote = printable(found["quote"]).removesuffix("...").removesuffix("…")
            earlier = reversed(kept[-_MOST_SEARCHED:])
            quoted = next((m for m in earlier if printable(m.text).startswith(quote)), None)
            if quoted or message.text.startswith(("Replying to", "Reacted to")):
                message.text, message.answers = found["words"], quoted or message
        if removal:
            taken_back = message.name, message.text, message.answers
            kept = [m for m in kept if (m.name, m.text, m.answers) != taken_back]
        else:
            kept.append(message)
    return kept
