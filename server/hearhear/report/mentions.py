"""Finds where a text names a person, however the name is spelt, and puts their alias there."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from hearhear.report.kana import HONORIFICS, possible_names, sounds_of
from hearhear.spelling import AFTER_STOP, as_a_word, unaccented

_WRITTEN_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "å": "aa", "ø": "oe"})
_CONTEXT_CHARACTERS = 60
_KANJI_NAME = re.compile("[一-鿿々][一-鿿々ぁ-ヿ]{0,7}$")

# Some names are also English words with a capital. Each is left only where the words around it
# show that it is no name: "by May" may be a person, and so is replaced.
_MONTHS = "April", "May", "June", "August"
_OTHER_MONTH = "January|February|March|July|September|October|November|December"
_LATER_DAY = (
    r"third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|twentie|thirtie)th"
    r"|(?:twenty|thirty)[- ]\w+"
)
_DAY = rf"(?:\d\d?(?:st|nd|rd|th)?|first|second|{_LATER_DAY})"
_BEFORE_A_MONTH = re.compile(
    rf"\b(?:(?:{_DAY}|start|beginning|middle|end|month|week|half) of|\d\d?(?:st|nd|rd|th)?"
    rf"|in|until|till|during|throughout|next|last|early|late|mid"
    rf"|(?:{_OTHER_MONTH}),?(?: or| and| to)?"
    r"|(?:mov|push|postpon|delay|defer|slip)\w* [\w ]*\b(?:to|into))[ -]$",
    re.IGNORECASE,
)
_AFTER_A_MONTH = re.compile(
    rf" (?:\d+(?:st|nd|rd|th)?|the {_DAY}|{_LATER_DAY}|(?:or|and|to) (?:{_OTHER_MONTH}))\b",
    re.IGNORECASE,
)
_MODALS = "May", "Will"
_SENTENCE_START = re.compile(f"(?:^|{AFTER_STOP.pattern})$")
_SUBJECT = re.compile(r" (?:I|we|you|he|she|it|they|there|that|this|the|anyone|someone) ")


class Mentions:
    """The whole names in `spared` are left, although they may share a part with another."""

    def __init__(self, aliases: Mapping[str, str], spared: Iterable[str] = ()) -> None:
        self._aliases: dict[str, str] = {}
        for name, alias in aliases.items():
            for form in _parts(name):
                _claim(self._aliases, unaccented(form), alias)
        parts, self._aliases = self._aliases, {}
        for name, alias in aliases.items():
            if len(name) > 1:
                _claim(self._aliases, unaccented(name), alias)
        same = {name: name for name in spared}
        self._aliases = parts | {unaccented(name): name for name in same} | self._aliases
        whole = {**same, **aliases}
        self._exact = {unicodedata.normalize("NFC", name): each for name, each in whole.items()}
        longest_first = sorted(self._aliases, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(as_a_word, longest_first)) or "(?!)")
        self._sounds: dict[str, str] = {}
        for name, alias in aliases.items():
            for sound in sounds_of(name):
                _claim(self._sounds, sound, alias)

    def replace(self, text: str) -> str:
        """A text that names nobody comes back as it is."""
        composed, done = unicodedata.normalize("NFC", text), 0
        pieces: list[str] = []
        for start, end, alias in sorted(self._find(composed), key=lambda at: (at[0], -at[1])):
            if start >= done:
                pieces += composed[done:start], alias
                done = end
        return "".join([*pieces, composed[done:]]) if pieces else text

    def _find(self, text: str) -> Iterator[tuple[int, int, str]]:
        for match in self._pattern.finditer(unaccented(text)):
            if not _is_an_ordinary_word(match):
                start, end = match.span()
                yield start, end, self._exact.get(text[start:end]) or self._aliases[match[0]]
        for start, end, sound in () if text.isascii() else possible_names(text):
            if sound in self._sounds:
                yield start, end, self._sounds[sound]


def _claim(aliases: dict[str, str], form: str, alias: str) -> None:
    """A form that two people share stands for neither."""
    aliases[form] = alias if aliases.get(form, alias) == alias else "someone"


def _parts(name: str) -> Iterator[str]:
    """Each way to write a part. Lower case is left alone, or Will would take every "will"."""
    composed = unicodedata.normalize("NFC", name.partition("(")[0])
    for written in composed, composed.translate(_WRITTEN_OUT):
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written)
        for part in re.findall(r"[^\W\d_]{2,}", f"{written} {spaced}"):
            yield from (part[0].upper() + part[1:], part.capitalize(), part.upper())
    if _KANJI_NAME.match(whole := "".join(composed.split())):
        # It is often written as one word, so where the family name ends is not known.
        yield from (whole[:end] for end in range(2, len(whole) + 1))
        yield from [whole[-2:]] * (len(whole) > 3)
        yield from (whole[0] + honorific for honorific in HONORIFICS)


def _is_an_ordinary_word(match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - _CONTEXT_CHARACTERS, 0) : match.start()]
    after = match.string[match.end() : match.end() + _CONTEXT_CHARACTERS]
    if match[0] in _MODALS and _SENTENCE_START.search(before) and _SUBJECT.match(after):
        return True
    may_be_a_month = match[0] in _MONTHS and not after.startswith("'s")
    return may_be_a_month and bool(_BEFORE_A_MONTH.search(before) or _AFTER_A_MONTH.match(after))
