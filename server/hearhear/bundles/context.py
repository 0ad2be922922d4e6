"""Runs the context recipe: the encoder reads the running talk, and the head judges one line."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from hearhear.bundles.manifest import (
    ADAPTERS_FILE,
    AUDIO_FILE,
    HEAD_FILE,
    MARKS,
    OUTCOMES,
    TAGS,
    Manifest,
)
from hearhear.estimates.classifier import Prediction
from hearhear.estimates.features import BEFORE, relate
from hearhear.estimates.passages import Line, passages, pieces
from hearhear.estimates.timeline import ContextWindow, Turn
from hearhear.events import Evidence
from hearhear.models.runtime import open_session
from hearhear.models.text import PassageCache, TextEncoder
from hearhear.signals import Vectors

_GROWING_PASSAGES = 2  # a line that closes late may still join the one before the last

_Caches = dict[tuple[float, str], PassageCache]


class ContextModel:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self._manifest = folder, manifest
        self._head = open_session(folder / HEAD_FILE)
        self._audio_head = open_session(folder / AUDIO_FILE) if manifest.short_audio else None

    @cached_property
    def _encoder(self) -> TextEncoder:
        """It may have to be downloaded, which a meeting in another language is spared."""
        name, revision = self._manifest.text_encoder, self._manifest.text_revision
        assert name
        return TextEncoder(name, revision, self._folder / ADAPTERS_FILE)

    def predict(self, window: ContextWindow) -> Prediction:
        target = window.target
        if not target.text and (phrase := self._heard(target)):
            target = replace(target, text=phrase, encodings={})
        if not target.text:
            return Prediction()
        earlier = [turn for turn in window.history if turn.text]
        later = [turn for turn in window.after if turn.text and turn.final and window.hindsight]
        turns = [*earlier, target, *later]
        lines = list(map(self._line, turns))
        first = max(0, len(earlier) - BEFORE)
        slots = relate(lines, np.array([len(earlier)]), np.array([window.hindsight]))
        vectors = self._vectors(lines, first, window.caches.setdefault(self, {}))
        inputs = {**slots._asdict(), "lines": slots.lines - first, "vectors": vectors}
        names = [output.name for output in self._head.get_outputs()]
        said = {
            name: row[0] for name, row in zip(names, self._head.run(names, inputs), strict=True)
        }

        around = [turns[line] for line in slots.lines[0]]
        marks = dict(zip(MARKS, said["marks"].tolist(), strict=True))
        p_support, p_oppose, _ = said["stance"].tolist()
        statement, p_link = _likeliest_in_likeliest_turn(around, said["statement"])
        # A reply most likely answers someone who is still speaking and has no caption yet.
        unread = [turn for turn in window.candidates[-1:] if not turn.text]
        subject, _ = _likeliest_in_likeliest_turn(around, said["subject"])
        return Prediction(
            statement=unread[0] if unread else statement if slots.candidates.any() else None,
            p_support=p_support,
            p_oppose=p_oppose,
            evidence=self._evidence(window.target),
            p_link=p_link,
            importance=marks["key"],
            tags={tag: marks[tag] for tag in TAGS},
            topic=marks["topic"],
            subject=subject,
            outcome=OUTCOMES[int(said["outcome"].argmax())],
            owner=_likeliest_owner(around, said["owner"]),
        )

    def predict_pair(self, window: ContextWindow, statement: Turn) -> Prediction:
        """The statement is among the words that it reads, so being told of it adds nothing."""
        return replace(self.predict(window), statement=statement)

    def _line(self, turn: Turn) -> Line:
        if self not in turn.encodings:
            turn.encodings[self] = self._encoder.tokenize(turn.text)
        moves = turn.movements if "gesture" in self._manifest.inputs else ()
        tokens = turn.encodings[self]
        return Line(turn.speaker, turn.start, turn.end, tokens, "nod" in moves, "shake" in moves)

    def _vectors(self, lines: Sequence[Line], first: int, caches: _Caches) -> Vectors:
        """The encoder's vectors for the lines from `first` on."""
        vectors: list[Vectors] = []
        for passage in passages(lines):
            if passage.stop > first:
                opening = lines[passage.start]
                cache = caches.setdefault((opening.start, opening.speaker), PassageCache())
                vectors += self._encoder.read(pieces(lines, passage), cache)[1:]
        for key in sorted(caches)[:-_GROWING_PASSAGES]:
            caches[key].attention = []
            if key[0] < lines[0].start:
                del caches[key]
        return np.stack(vectors[first - len(lines) :])

    def _heard(self, turn: Turn) -> str | None:
        """The common phrase that a short utterance surely is, by its sound alone."""
        short = self._manifest.short_audio
        if not (short and self._audio_head) or turn.audio is None or not len(turn.audio):
            return None
        if turn.end - turn.start > short.longest_seconds:
            return None
        chances = self._audio_head.run(None, {"audio": turn.audio})[0]
        return short.phrases[int(chances.argmax())] if chances.max() >= short.sure else None

    def _evidence(self, turn: Turn) -> tuple[Evidence, ...]:
        moved = turn.movements and "gesture" in self._manifest.inputs
        return ("words" if turn.text else "audio", *(("gesture",) if moved else ()))


def _likeliest_in_likeliest_turn(slots: Sequence[Turn], chances: Vectors) -> tuple[Turn, float]:
    """A long turn's chance is spread over its lines, and a short one must not win by that."""
    speakers = np.array([slot.speaker for slot in slots])
    turn = np.append(0, np.cumsum(speakers[1:] != speakers[:-1]))
    totals = np.bincount(turn, chances)
    return slots[int((chances * (turn == totals.argmax())).argmax())], float(totals.max())


def _likeliest_owner(slots: Sequence[Turn], chances: Vectors) -> str | None:
    totals: dict[str | None, float] = {}
    for name, chance in zip([*(slot.speaker for slot in slots), None], chances, strict=True):
        totals[name] = totals.get(name, 0) + chance
    return max(totals, key=totals.__getitem__)
