"""Whisper, at a cost that follows the length of the utterance.

Whisper expects 30 s of audio, and loses accuracy when its window is simply cut short. But the
padding is all one silence. So we keep a few of its frames, spread over the whole window, and
weight attention to each by the number that it stands for.
"""

import json
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from tokenizers import Tokenizer

from hearhear.errors import UserError
from hearhear.models.cache import exported
from hearhear.models.runtime import open_session
from hearhear.models.spectrogram import HOP, log_mel
from hearhear.signals import SAMPLE_RATE, Samples, Vectors

_FRAME_SAMPLES = 2 * HOP
_TRAILING_FRAMES = 15  # silence kept whole, so that the end of speech is heard as one
_STAND_INS = 96
_PEAK = 0.25  # every utterance is scaled to this, so that a microphone's gain changes no word
# Only a loop gets this far. Other scripts than the Latin take several tokens for a character.
_TOKENS_PER_SECOND, _MULTILINGUAL_TOKENS_PER_SECOND = 9, 30
_SPARE_TOKENS = 10
_GUESSED_TOKENS = 6  # checking this many at once costs little more than decoding one

# In a meeting, unlike the web's videos, a lone word is far likelier "No" than "Now" or "Bye".
_ANSWERS = "Yes Yeah No Okay Right"
_ANSWER_LOG_ODDS = 1.5
_LONE_WORD_SAMPLES = SAMPLE_RATE * 5 // 4


@dataclass(frozen=True, slots=True)
class Reading:
    """What Whisper made of some audio, and how sure it was."""

    text: str
    tokens: tuple[int, ...]
    mean_log_probability: float
    p_no_speech: float
    finished: bool


class Whisper:
    def __init__(self, folder: Path, name: str) -> None:
        self._name = name
        self._settings = json.loads((folder / "settings.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # so that users' text stays text
        added = self._tokenizer.get_added_tokens_decoder()
        self._marks: dict[str, int] = {mark.content.strip("<|>"): at for at, mark in added.items()}
        self._prompt = self._prompt_for("en")
        self._end = self._marks["endoftext"]
        self._no_speech = self._marks["notimestamps"] - 1  # checkpoints name it in two ways
        # Everything past the end token is a control token or a timestamp.
        self._barred = np.zeros(self._end + 1, np.float32)
        self._barred[[t for t in self._settings["suppress_tokens"] if t < self._end]] = -np.inf
        self._answers = np.zeros_like(self._barred)
        self._answers[self.tokens(_ANSWERS)] = _ANSWER_LOG_ODDS
        self._encoder = open_session(folder / "encoder.onnx")
        self._decoder = open_session(folder / "decoder.onnx")
        self._audio_names = [output.name for output in self._encoder.get_outputs()]
        self._text_names = [name.replace("audio", "text") for name in self._audio_names]

    @classmethod
    def load(cls, name: str) -> Self:
        return cls(exported("hearhear.models.export.whisper", name, revision=None), name)

    def speaking(self, language: str) -> Self:
        """The same graphs, set to another language than English."""
        other = copy(self)
        other._prompt = self._prompt_for(language)
        return other

    def _prompt_for(self, language: str) -> list[int]:
        task = [language, "transcribe"] if self._settings["is_multilingual"] else []
        if language not in (self._marks if task else ["en"]):
            raise UserError(
                f"The recogniser {self._name} does not know the language {language!r}. "
                "Give a code such as en, de or ja, and a multilingual recogniser."
            )
        return [self._marks[mark] for mark in ("startoftranscript", *task, "notimestamps")]

    def tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(f" {text}", add_special_tokens=False).ids

    def read(
        self, samples: Samples, context: Sequence[int] = (), guess: Sequence[int] = ()
    ) -> Reading:
        """Decode greedily.

        `context` is the tokens of what to take as said just before. `guess`, an earlier reading
        of this same speech, only saves steps.
        """
        before = [self._marks["startofprev"], *context] if context else []
        prompt = before + self._prompt
        state = self._encode(samples)
        limit = self._most_tokens(len(samples), len(prompt))
        logits = self._decode(state, prompt, position=0)
        p_no_speech = float(np.exp(_log_softmax(logits[len(before)])[self._no_speech]))
        logits = logits[-1:]
        logits[0, self._settings["begin_suppress_tokens"]] = -np.inf
        opening = self._answers if len(samples) < _LONE_WORD_SAMPLES else 0
        tokens: list[int] = []
        guessed: list[int] = []
        total = 0.0
        while True:
            # Each row counts only while the guessed tokens before it have proved right.
            for row, expected in zip(logits, [*guessed, None], strict=True):
                scores = _log_softmax(row[: len(self._barred)] + self._barred)
                token = int((scores if tokens else scores + opening).argmax())
                total += float(scores[token])
                if token == self._end or len(tokens) >= limit:
                    text = self._tokenizer.decode(tokens).strip()
                    mean = total / (len(tokens) + 1)
                    return Reading(text, tuple(tokens), mean, p_no_speech, token == self._end)
                tokens.append(token)
                if token != expected:
                    break
            guessed = _continuation(tokens, guess)
            position = len(prompt) + len(tokens) - 1
            logits = self._decode(state, [tokens[-1], *guessed], position)

    def _most_tokens(self, samples: int, prompt: int) -> int:
        multilingual = self._settings["is_multilingual"]
        rate = _MULTILINGUAL_TOKENS_PER_SECOND if multilingual else _TOKENS_PER_SECOND
        room: int = self._settings["max_target_positions"] - prompt - _GUESSED_TOKENS
        return min(_SPARE_TOKENS + rate * samples // SAMPLE_RATE, room)

    def _encode(self, samples: Samples) -> dict[str, Vectors]:
        kept = len(samples) // _FRAME_SAMPLES + _TRAILING_FRAMES
        window = self._settings["max_source_positions"]
        scaled = samples * np.float32(_PEAK / max(np.abs(samples).max(), 1e-6))
        # Two frames more, because the convolutions see the edge in the very last one.
        padded = np.pad(scaled, (0, (kept + 2) * _FRAME_SAMPLES - len(samples)))
        stand_ins = np.linspace(kept, window - 1, _STAND_INS).round()
        weights = np.r_[np.ones(kept), np.full(_STAND_INS, (window - kept) / _STAND_INS)]
        positions = np.r_[np.arange(kept), stand_ins].astype(np.int64)
        bias = {"audio_bias": np.log(weights).astype(np.float32)}
        inputs = {
            "spectrogram": log_mel(padded, self._settings["num_mel_bins"]),
            "rows": np.minimum(positions, kept),
            "positions": positions,
        }
        audio = self._encoder.run(None, inputs | bias)
        no_text = dict.fromkeys(self._text_names, audio[0][:, :0])
        return dict(zip(self._audio_names, audio, strict=True)) | no_text | bias

    def _decode(self, state: dict[str, Vectors], tokens: list[int], position: int) -> Vectors:
        """The logits after each of `tokens`, which replace the text from `position` on."""
        positions = np.arange(position, position + len(tokens), dtype=np.int64)
        is_ahead = np.arange(positions[-1] + 1) > positions[:, None]
        inputs = {
            **state,
            **{name: state[name][:, :position] for name in self._text_names},
            "tokens": np.array(tokens, np.int64),
            "positions": positions,
            "text_bias": np.where(is_ahead, -np.inf, 0).astype(np.float32),
        }
        *text, logits = self._decoder.run(None, inputs)
        state.update(zip(self._text_names, text, strict=True))
        return np.asarray(logits)


def _log_softmax(logits: Vectors) -> Vectors:
    shifted = logits - logits.max()
    return np.asarray(shifted - np.log(np.exp(shifted).sum()))


def _continuation(tokens: list[int], guess: Sequence[int]) -> list[int]:
    """What followed the newest token in `guess`, at the nearest place where it stands."""
    places = [at + 1 for at, token in enumerate(guess) if token == tokens[-1]]
    if not places:
        return []
    at = min(places, key=lambda place: abs(place - len(tokens)))
    return list(guess[at : at + _GUESSED_TOKENS])
