"""Keeps the recogniser's hallucinations out of the transcript."""

import re
from collections.abc import Iterable, Sequence

from hearhear.models.whisper_words import Word
from hearhear.spelling import letters

# Whisper hallucinates on breath and distant talk, and no one signal shows it. So three are summed:
# the negative log probability per token, Whisper's no-speech probability, and a penalty for sound
# that is unlike the person's voice.
_MOST_DOUBT = 1.15
# It was trained on subtitles, so it gives their closing phrases confidently for any sound.
_STOCK_PHRASE = re.compile(
    r"you|(bye)+|thank(s|you)(verymuch|somuch)?(forwatching)?|ご視聴ありがとうございま(した|す)"
    r"|vielendank|gracias|merci|.*amaraorg.*|untertitel.*(zdf|wdr|swr).*"
)
_STOCK_WEIGHT = 1.5
_FLUENT_UNLIKELIHOOD = 0.6  # English on a phone scores less, and Japanese decoded as English more
_LOOP = re.compile(r"(.{1,20}?)\1{2,}", re.DOTALL)


def text_of(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words).strip()


def unlikelihood(words: Sequence[Word]) -> float:
    return -sum(word.log_probability for word in words) / (sum(len(w.tokens) for w in words) + 1)


def is_credible(words: Sequence[Word], doubt: float) -> bool:
    """`doubt` is the sum of the no-speech probability and the audio's penalty."""
    said = letters(text_of(words))
    weight = _STOCK_WEIGHT if _STOCK_PHRASE.fullmatch(said) else 1
    return bool(said) and weight * (doubt + unlikelihood(words)) <= _MOST_DOUBT


def is_fluent(words: Sequence[Word]) -> bool:
    return bool(words) and unlikelihood(words) < _FLUENT_UNLIKELIHOOD


def before_loop(words: Sequence[Word]) -> Sequence[Word]:
    """Cuts a transcription that never ended after the first copy in its longest repetition."""
    texts = [word.text for word in words]
    loops = _LOOP.finditer("".join(chr(texts.index(text)) for text in texts))
    loop = max(loops, key=lambda each: len(each[0]), default=None)
    return words[: loop.end(1)] if loop else words[:-1]
