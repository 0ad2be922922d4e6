"""The messages of each language, from its gettext file in `locales/`."""

import re
from functools import cache, cached_property
from gettext import c2py
from pathlib import Path

from babel import Locale
from babel.messages import Catalog
from babel.messages.pofile import read_po

FOLDER = Path(__file__).with_name("locales")
ENGLISH = "en"
TOLD = "told"
"""The flag of a sentence that is stored or sent in English, and translated where it is shown."""

_PLACEHOLDER = re.compile(r"\\\{(\w+)\\\}")  # as it is after `re.escape`
_COUNTS = *range(200), 1_000_000  # among them is one of each plural form of any language


class Translation:
    """A message with no translation stays in English."""

    def __init__(self, language: str, catalog: Catalog) -> None:
        self.language = language
        self.locale = Locale.parse(language, sep="-")
        self.messages: dict[str, str] = {}
        self.plurals: dict[str, dict[str, str]] = {}
        self._told: list[str] = []
        form_for = c2py(catalog.plural_expr)
        forms = {self.locale.plural_form(count): form_for(count) for count in _COUNTS}
        for message in catalog:
            id, words = message.id, message.string
            if not (id and words and all(words)) or message.fuzzy:
                continue
            if isinstance(id, str):
                self.messages[f"{message.context}\x04{id}" if message.context else id] = str(words)
                self._told += [id] * (TOLD in message.flags)
            else:
                self.plurals[id[0]] = {name: words[form] for name, form in forms.items()}

    def gettext(self, english: str) -> str:
        return self.messages.get(english, english)

    def retold(self, sentence: str) -> str:
        """Translates an English sentence from an event, whose placeholders are already filled."""
        for pattern, words in self.patterns:
            if match := re.match(pattern, sentence, re.DOTALL):
                return words.format_map(match.groupdict())
        return sentence

    @cached_property
    def patterns(self) -> list[tuple[str, str]]:
        """A pattern for each `TOLD` sentence, with its translation, most specific first."""
        told = sorted(self._told, key=lambda english: -len(re.sub(r"\{\w+\}", "", english)))
        return [(_pattern(english), self.messages[english]) for english in told]


@cache
def languages() -> tuple[str, ...]:
    return ENGLISH, *sorted(file.stem for file in FOLDER.glob("*.po"))


def translation(*wanted: str) -> Translation:
    """The first wanted language that is available ("pt" will do for "pt-BR"), or else English."""
    known = {language.lower(): language for language in languages()}
    codes = (code for each in wanted for code in (each.lower(), each.lower().partition("-")[0]))
    return _load(next((known[code] for code in codes if code in known), ENGLISH))


@cache
def _load(language: str) -> Translation:
    if language == ENGLISH:
        return Translation(language, Catalog(language))
    with (FOLDER / f"{language}.po").open("rb") as file:
        return Translation(language, read_po(file, abort_invalid=True))


def _pattern(template: str) -> str:
    return "^" + _PLACEHOLDER.sub(r"(?P<\1>.+)", re.escape(template)) + "$"
