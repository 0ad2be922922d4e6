"""Find and replace, in the log's own entries. Estimates stay, as the sense has not changed."""

import re
import unicodedata
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel

from hearhear.meeting import log
from hearhear.meeting.commands import Replace
from hearhear.spelling import as_a_word, unaccented

Part = TypeVar("Part", bound=BaseModel)


def respeller(change: Replace) -> Callable[[log.Fact], log.Fact]:
    """It gives back a fact that has nothing to change. A vote keeps the words that were put."""
    mend = _mender(change)

    def respelt(fact: log.Fact) -> log.Fact:
        match fact.type:
            case "caption" if fact.final and (text := mend(fact.text)) != fact.text:
                return fact.model_copy(update={"text": text, "edited": True})
            case "reworded" | "reviewed" | "topic set" | "summarised" | "agenda set":
                return fact if (new := with_words(fact, mend)) == fact else new
        return fact

    return respelt


def with_words(part: Part, mend: Callable[[str], str]) -> Part:
    """Applies `mend` to each field of a fact in which the facilitator can type."""
    update: dict[str, object] = {}
    for field, value in part:
        if field in ("text", "due", "owner") and value:
            update[field] = mend(value)
        elif field == "options":
            update[field] = tuple(map(mend, value))
        elif field in ("topics", "motions"):
            update[field] = tuple(with_words(each, mend) for each in value)
    return part.model_copy(update=update)


def _mender(change: Replace) -> Callable[[str], str]:
    """Replacing "Ana" with "Ana Diaz" leaves any "Ana Diaz" that is already there."""
    sought, put = unaccented(change.find), unaccented(change.replacement)
    choices = [put, sought] if len(put) > len(sought) else [sought]
    *kept, found = map(as_a_word, choices)
    pattern = re.compile("|".join([*kept, f"({found})"]), re.IGNORECASE)

    def mend(text: str) -> str:
        if sought.lower() not in (plain := unaccented(text)).lower():  # a quick test first
            return text
        for match in reversed(list(pattern.finditer(plain))):
            if match[1]:
                text = unicodedata.normalize("NFC", text)
                text = text[: match.start()] + change.replacement + text[match.end() :]
        return text

    return mend
