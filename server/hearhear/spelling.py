"""Finds words and sentences in any script, and makes variant spellings compare equal."""

import re
import unicodedata
from collections.abc import Iterable

_ACCENTS = re.compile("[\u0300-\u036f]")  # other scripts' marks are vowels, or change the letter
_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af"  # no space need follow a word
UNSPACED = re.compile(f"[{_UNSPACED}]")
WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|(?:[^\W{_UNSPACED}]|')+")
"""Where there are no spaces, two characters stand for a word."""
_JAPANESE_ENDING = (
    "(?:(?<=[でま])す|(?<=[でま]し)た|(?<=ませ)ん|(?<=しょ)う|(?<=ださ)い|(?<=[すたう])[ねよか])"
)
"""A polite sentence's last letter. A recogniser often puts no full stop after it."""
_ENDED = re.compile(f"{_JAPANESE_ENDING}$")
_SPACED_STOPS, _WIDE_STOPS = ".?!\u2026", "\u3002\uff1f\uff01"
FULL_STOPS = tuple(_SPACED_STOPS + _WIDE_STOPS)
AFTER_STOP = re.compile(
    rf"(?:(?<=[{_SPACED_STOPS}])|(?<=[{_SPACED_STOPS}][\"\u201d)])) |(?<=[{_WIDE_STOPS}]) ?"
)
"""The gap after a full stop, which may be only an abbreviation's."""
_UNABBREVIATED = r"(?<!\b[A-HJ-Z]\.)(?<!\b(?:Dr|Mr|Ms|St)\.)(?<!\bMrs\.)(?<!\bProf\.)"
SENTENCE_GAP = re.compile(
    rf"(?:{_UNABBREVIATED}(?:{AFTER_STOP.pattern})|(?<={_JAPANESE_ENDING}) )(?=\S)"
)
_LETTER = rf"[^\W{_UNSPACED}]"
_BOTH_WIDE = re.compile("[\u3000-\u9fff\uff01-\uff60]{2}")
_PLAIN = str.maketrans("øØłŁđĐ\u0131\u2018\u2019\u02bc\u201c\u201d", "oOlLdDi'''\"\"")


def unaccented(text: str) -> str:
    """Removes accents and straightens quotes. Offsets match those of the NFC form of the text."""
    composed = unicodedata.normalize("NFC", text)
    return composed if composed.isascii() else "".join(map(_base, composed)).translate(_PLAIN)


def searchable(text: str) -> str:
    return _ACCENTS.sub("", unaccented(unicodedata.normalize("NFKC", text)).casefold())


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def as_a_word(text: str) -> str:
    """A regular expression for the text as a whole word: "Don" matches "Don's" but not "Don't"."""
    word = re.escape(text)
    return word if UNSPACED.search(text) else rf"(?<!{_LETTER}){word}(?!{_LETTER}|'t\b)"


def spoken_length(text: str) -> int:
    """In Latin letters. A Japanese character takes about three times as long to say."""
    return len(text) if text.isascii() else len(text) + 2 * len(UNSPACED.findall(text))


def _gap_between(one: str, next: str) -> str:
    """Japanese has no spaces, so it gets one only in place of a missing full stop."""
    return "" if _BOTH_WIDE.match(one[-1:] + next[:1]) and not _ENDED.search(one[-3:]) else " "


def joined(parts: Iterable[str]) -> str:
    text = ""
    for part in filter(None, parts):
        text += (text and _gap_between(text, part)) + part
    return text


def _base(character: str) -> str:
    base = _ACCENTS.sub("", unicodedata.normalize("NFD", character))
    return base if len(base) == 1 else character
