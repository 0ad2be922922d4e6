"""Whisper's greedy decoding, from samples to words."""

import json
from collections.abc import Generator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from tokenizers import Tokenizer

from hearhear.errors import UserError
from hearhear.models.cache import exported
from hearhear.models.device import DeviceName
from hearhear.models.whisper_graphs import Batch, Graphs, Row, Step
from hearhear.models.whisper_words import Word, timed_words
from hearhear.signals import SAMPLE_RATE, Samples, Vectors

# Only a loop gets this far. Other scripts than the Latin take several tokens for a character.
_TOKENS_PER_SECOND, _MULTILINGUAL_TOKENS_PER_SECOND = 9, 30
_SPARE_TOKENS = 10
_ENGLISH_VOCABULARY = 51_864
_GUESSED_TOKENS = 10  # checking this many at once costs little more than decoding one

# In a meeting, unlike the web's videos, a lone word is far likelier "No" than "Now" or "Bye".
_ANSWERS = "Yes Yeah No Okay Right"
_ANSWER_LOG_ODDS = 2.5
_LONE_WORD_SAMPLES = SAMPLE_RATE * 5 // 4


@dataclass(frozen=True, slots=True)
class Request:
    """`context` is the tokens of what to take as said just before, and `lead` those of the first
    words in the samples, which are not read again. `guess`, an earlier reading, saves steps."""

    samples: Samples
    context: Sequence[int] = ()
    guess: Sequence[int] = ()
    lead: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class Transcription:
    """What Whisper made of some audio, and how sure it was.

    `languages` has the probability of each, if the recogniser knows more than English.
    """

    words: tuple[Word, ...]
    p_no_speech: float
    finished: bool
    languages: Mapping[str, float]

    @property
    def tokens(self) -> list[int]:
        return [token for word in self.words for token in word.tokens]

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words).strip()


class Whisper:
    def __init__(self, folder: Path, name: str, device: DeviceName) -> None:
        self._name = name
        self._settings = json.loads((folder / "settings.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # so that users' text stays text
        added = self._tokenizer.get_added_tokens_decoder()
        self._marks: dict[str, int] = {mark.content.strip("<|>"): at for at, mark in added.items()}
        # Fine-tuned checkpoints often lack `is_multilingual`, so the vocabulary's size decides.
        self._is_multilingual = self._settings["vocab_size"] > _ENGLISH_VOCABULARY
        codes = range(self._marks["startoftranscript"] + 1, self._marks["translate"])
        self._languages = {
            code: at for code, at in self._marks.items() if self._is_multilingual and at in codes
        }
        self._prompt = self._prompt_for("en")
        self._end = self._marks["endoftext"]
        self._no_speech = self._marks["notimestamps"] - 1  # checkpoints name it in two ways
        # Everything past the end token is a control token or a timestamp.
        self._barred = np.zeros(self._end + 1, np.float32)
        suppressed = self._settings.get("suppress_tokens") or ()
        self._barred[[token for token in suppressed if token < self._end]] = -np.inf
        self._barred_first = [*self.tokens(""), self._end]  # a blank, or no words at all
        self._answers = np.zeros_like(self._barred)
        self._answers[self.tokens(_ANSWERS)] = _ANSWER_LOG_ODDS
        self._graphs = Graphs(folder, name, self._settings, device)

    @classmethod
    def load(cls, name: str, device: DeviceName = "cpu") -> Self:
        exporter = "hearhear.models.export.whisper"
        return cls(exported(exporter, name, half=device == "cuda"), name, device)

    def speaking(self, language: str) -> Self:
        """The same graphs, set to another language than English."""
        other = copy(self)
        other._prompt = self._prompt_for(language)
        return other

    def tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(f" {text}", add_special_tokens=False).ids

    def read(self, request: Request) -> Transcription:
        return self.read_together([request])[0]

    def read_together(self, requests: Sequence[Request]) -> list[Transcription]:
        batch = Batch(self._graphs, [request.samples for request in requests])
        decodings = [self._decoding(request) for request in requests]
        steps = dict(enumerate(map(next, decodings)))
        readings: dict[int, Transcription] = {}
        while steps:
            for number, rows in zip(list(steps), batch.decode(steps), strict=True):
                try:
                    steps[number] = decodings[number].send(rows)
                except StopIteration as end:
                    readings[number] = end.value
                    del steps[number]
        return [readings[number] for number in range(len(requests))]

    def _prompt_for(self, language: str) -> list[int]:
        task = [language, "transcribe"] if self._is_multilingual else []
        if language not in (self._marks if task else ["en"]):
            raise UserError(
                f"The recogniser {self._name} does not know the language {language!r}. "
                "Give a code such as en, de or ja, and a multilingual recogniser."
            )
        return [self._marks[mark] for mark in ("startoftranscript", *task, "notimestamps")]

    def _decoding(self, request: Request) -> Generator[Step, list[Row], Transcription]:
        before = [self._marks["startofprev"], *request.context] if request.context else []
        prompt = [*before, *self._prompt, *request.lead]
        limit = self._most_tokens(len(request.samples), len(prompt))
        guessed = list(request.guess[:_GUESSED_TOKENS])
        wanted = [len(before), *range(len(prompt) - 1, len(prompt) + len(guessed))]
        first, *rows = yield Step(prompt + guessed, 0, wanted)
        if not request.lead:
            rows[0].logits[self._barred_first] = -np.inf
        opening = self._answers if len(request.samples) < _LONE_WORD_SAMPLES else 0
        tokens: list[int] = []
        likelihoods: list[float] = []
        attention: list[Vectors] = []
        while True:
            # Each row counts only while the guessed tokens before it have proved right.
            for row, expected in zip(rows, [*guessed, None], strict=True):
                scores = _log_softmax(row.logits[: len(self._barred)] + self._barred)
                token = int((scores if tokens or request.lead else scores + opening).argmax())
                if token == self._end or len(tokens) >= limit:
                    if tokens:  # a hallucination often has an unlikely end token
                        likelihoods[-1] += float(scores[token])
                    words = timed_words(tokens, likelihoods, attention, self._tokenizer.decode)
                    return self._transcription(tuple(words), first, finished=token == self._end)
                tokens.append(token)
                likelihoods.append(float(scores[token]))
                attention.append(row.attention)
                if token != expected:
                    break
            guessed = _continuation(tokens, request.guess)
            position = len(prompt) + len(tokens) - 1
            rows = yield Step([tokens[-1], *guessed], position, range(len(guessed) + 1))

    def _transcription(self, words: tuple[Word, ...], first: Row, finished: bool) -> Transcription:
        chances = np.exp(_log_softmax(first.logits))
        languages = {code: float(chances[at]) for code, at in self._languages.items()}
        return Transcription(words, float(chances[self._no_speech]), finished, languages)

    def _most_tokens(self, samples: int, prompt: int) -> int:
        rate = _MULTILINGUAL_TOKENS_PER_SECOND if self._is_multilingual else _TOKENS_PER_SECOND
        room: int = self._settings["max_target_positions"] - prompt - _GUESSED_TOKENS
        return min(_SPARE_TOKENS + rate * samples // SAMPLE_RATE, room)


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
