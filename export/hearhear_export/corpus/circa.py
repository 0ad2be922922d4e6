"""Converts Circa, in which people answer yes-or-no questions without saying yes or no.

An answer to a suggestion is a stance, and an answer to a question of fact is none. Circa does not
say which a question is, so only those that their setting and first words give away are kept.
"""

import csv
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hearhear.corpus_layout import Meeting, Person, Response, Span, Split
from hearhear.errors import UserError
from hearhear.events import Label
from hearhear_export.corpus.written import timed

_COLUMNS = "context", "question-X", "answer-Y", "goldstandard2"
_SOCIAL_SETTING = re.compile("neighbour|colleagues|travelled")
_SUGGESTION = re.compile(
    r"((shall|should|can|could) (we|I)|((do|would) you )?(want|like) to|wanna|how about)\b", re.I
)
_FACT = re.compile(r"(did|was|were|is|does|have you)\b", re.I)
_STANCES: dict[str, Label] = {"Yes": "support", "No": "oppose"}
_SPLITS: tuple[Split, ...] = ("dev", "test", *("train",) * 8)
_EXCHANGES_A_MEETING = 40
_PEOPLE = "ABC"


class _Exchange(NamedTuple):
    question: str
    answer: str
    label: Label


def convert(path: Path) -> Iterator[Meeting]:
    """Exchanges are strung together at random. All answers to a question share its split."""
    by_split = defaultdict(list)
    for exchange in _exchanges(path):
        by_split[_SPLITS[zlib.crc32(exchange.question.encode()) % len(_SPLITS)]].append(exchange)
    for split, exchanges in by_split.items():
        random.Random(split).shuffle(exchanges)
        for number, first in enumerate(range(0, len(exchanges), _EXCHANGES_A_MEETING)):
            chosen = exchanges[first : first + _EXCHANGES_A_MEETING]
            yield _meeting(f"circa-{split}-{number:03}", split, chosen)


def _exchanges(path: Path) -> Iterator[_Exchange]:
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if missing := set(_COLUMNS) - set(rows.fieldnames or ()):
        raise UserError(f"{path} has no column {min(missing)}. Is it Circa's table?")
    for row in rows:
        setting, question, answer, meaning = (row[column].strip() for column in _COLUMNS)
        if meaning in _STANCES and answer and _SOCIAL_SETTING.search(setting):
            if _SUGGESTION.match(question):
                yield _Exchange(question, answer, _STANCES[meaning])
            elif _FACT.match(question):
                yield _Exchange(question, answer, "neutral")


def _meeting(id: str, split: Split, exchanges: Sequence[_Exchange]) -> Meeting:
    dice = random.Random(id)
    script = [
        line for each in exchanges for line in zip(dice.sample(_PEOPLE, 2), each[:2], strict=True)
    ]
    said = tuple(timed(script, dice))
    spans = [Span(speaker=each.speaker, start=each.start, end=each.end) for each in said]
    return Meeting(
        id=id,
        source="Circa",
        group=id,
        split=split,
        language="en",
        credit="Circa (Louis, Roth and Radlinski 2020), CC BY 4.0",
        people=tuple(Person(name=name) for name in _PEOPLE),
        utterances=said,
        responses=tuple(
            Response(statement=question, response=answer, label=each.label)
            for question, answer, each in zip(spans[::2], spans[1::2], exchanges, strict=True)
        ),
        complete=True,
    )
