"""Runs the context recipe: each utterance is encoded once, then read among its neighbours."""

from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from hearhear.bundles.manifest import (
    AUDIO_FILE,
    ENCODER_FILE,
    HEAD_FILE,
    TAGS,
    TOKENIZER_FILE,
    Manifest,
)
from hearhear.events import Evidence
from hearhear.meeting.features import AFTER, BEFORE, SLOTS, TARGET, Slots, candidates, relate
from hearhear.meeting.judge import Judgement
from hearhear.meeting.timeline import Scene, Turn
from hearhear.models.runtime import open_session
from hearhear.signals import Vectors

_NOBODY = Turn(id="", speaker="", start=0, end=0)


class ContextModel:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._manifest = manifest
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._encoder = open_session(folder / ENCODER_FILE)
        self._head = open_session(folder / HEAD_FILE)
        self._ear = open_session(folder / AUDIO_FILE) if manifest.short_audio else None
        self._wordless = np.zeros(self._head.get_inputs()[0].shape[-1], np.float32)

    def judge(self, scene: Scene) -> Judgement:
        if not scene.target.text and not self._hears(scene.target):
            return Judgement()
        turns = _row(scene)
        outputs = self._run(turns, scene.hindsight)
        p_support, p_oppose, _ = outputs["stance"].tolist()
        return Judgement(
            statement=turns[int(outputs["link"].argmax())] if scene.candidates else None,
            p_support=p_support,
            p_oppose=p_oppose,
            evidence=self._evidence(scene.target),
            p_link=float(outputs["link"].max()),
            importance=float(outputs["importance"]),
            tags=dict(zip(TAGS, outputs["tags"].tolist(), strict=True)),
        )

    def judge_pair(self, scene: Scene, statement: Turn) -> Judgement:
        turns = _row(scene)
        if statement not in turns:
            turns[0] = statement
        slot = turns.index(statement)
        p_support, p_oppose, _ = self._run(turns, scene.hindsight)["pair"][slot].tolist()
        return Judgement(statement, p_support, p_oppose, self._evidence(scene.target))

    def _run(self, turns: list[Turn], hindsight: bool) -> dict[str, Vectors]:
        slots = _slots(turns)
        vectors = [self._read(turn) for turn in turns]
        vectors[TARGET] = self._with_sound(turns[TARGET], vectors[TARGET])
        inputs = {
            "vectors": np.stack(vectors),
            "features": relate(slots, np.array(hindsight)),
            "present": slots.present,
            "candidates": candidates(slots),
        }
        names = [output.name for output in self._head.get_outputs()]
        return dict(zip(names, self._head.run(names, inputs), strict=True))

    def _read(self, turn: Turn) -> Vectors:
        if not turn.text:
            return self._wordless
        if self not in turn.encodings:
            tokens = np.array([self._tokenizer.encode(turn.text).ids], np.int64)
            turn.encodings[self] = self._encoder.run(None, {"tokens": tokens})[0]
        return turn.encodings[self]

    def _hears(self, turn: Turn) -> bool:
        limits = self._manifest.short_audio
        if limits is None or turn.audio is None or not len(turn.audio):
            return False
        return turn.end - turn.start <= limits.longest_seconds

    def _with_sound(self, turn: Turn, words: Vectors) -> Vectors:
        if not (self._ear and self._manifest.short_audio and self._hears(turn)):
            return words
        sound: Vectors = self._ear.run(None, {"audio": turn.audio})[0]
        share = self._manifest.short_audio.share if turn.text else 1
        return share * sound + (1 - share) * words

    def _evidence(self, turn: Turn) -> tuple[Evidence, ...]:
        used: dict[Evidence, object] = {
            "words": turn.text,
            "audio": self._hears(turn),
            "gesture": turn.movements and "gesture" in self._manifest.inputs,
        }
        return tuple(kind for kind, present in used.items() if present)


def _row(scene: Scene) -> list[Turn]:
    left, right = BEFORE - len(scene.before), AFTER - len(scene.after)
    return [*[_NOBODY] * left, *scene.before, scene.target, *scene.after, *[_NOBODY] * right]


def _slots(turns: list[Turn]) -> Slots:
    speakers = [turn.speaker for turn in turns]
    return Slots(
        present=np.array([turn is not _NOBODY for turn in turns]),
        speaker=np.array([speakers.index(name) for name in speakers]),
        start=np.array([turn.start for turn in turns], float),
        end=np.array([turn.end for turn in turns], float),
        open=np.array([not turn.final for turn in turns]) & (np.arange(SLOTS) != TARGET),
        nod=np.array(["nod" in turn.movements for turn in turns]),
        shake=np.array(["shake" in turn.movements for turn in turns]),
    )
