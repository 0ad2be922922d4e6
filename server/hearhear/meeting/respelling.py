"""Find and replace, in the log's own entries. Estimates stay, as the sense has not changed."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import TypeVar

from pydantic import BaseModel

from hearhear.errors import UserError
from hearhear.meeting import log
from hearhear.spelling import as_a_word, unaccented
from hearhear.wording import N_

Part = TypeVar("Part", bound=BaseModel)


def respelt(
    entries: Iterable[log.Entry], change: log.Respelling
) -> list[tuple[log.Entry, log.Fact]]:
    """Each entry that changes, with its new fact. A vote keeps the words that were put."""
    mend = _mender(change)
    changed = [(each, new) for each in entries if (new := _respelt(each.fact, mend))]
    if not changed:
        raise UserError(
            N_("Nothing here reads “{find}”, or it has been replaced already.").format(
                find=change.find
            )
        )
    return changed


def with_words(part: Part, mend: Callable[[str], str]) -> Part:
    """A fact or a part of one, with each field mended in which the facilitator can type."""
    update: dict[str, object] = {}
    for field, value in part:
        if field in ("text", "due", "owner") and value:
            update[field] = mend(value)
        elif field == "options":
            update[field] = tuple(map(mend, value))
        elif field in ("topics", "motions"):
            update[field] = tuple(with_words(each, mend) for each in value)
    return part.model_copy(update=update)


def _respelt(fact: log.Fact, mend: Callable[[str], str]) -> log.Fact | None:
    match fact.type:
        case "caption" if fact.final and (text := mend(fact.text)) != fact.text:
            return fact.model_copy(update={"text": text, "edited": True})
        case "reworded" | "reviewed" | "topic set" | "summarised" | "agenda set":
            return None if (new := with_words(fact, mend)) == fact else new
    return None


def _mender(change: log.Respelling) -> Callable[[str], str]:
    """Where "Ana" is to be "Ana Diaz", those that read so already are left."""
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
