"""Transcribes each utterance together with its speaker's last words, and corrects those too.

A fragment then has its sentence as context, and a word split by a cut is transcribed once.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from hearhear.audio.endpointing import Clip
from hearhear.models.whisper import Request, Transcription
from hearhear.models.whisper_words import Word
from hearhear.pipeline.captions import before_loop, is_credible, is_fluent, text_of
from hearhear.signals import SAMPLE_RATE, Samples
from hearhear.spelling import FULL_STOPS

_PAUSE_SECONDS = 2  # after a shorter pause, a speaker is often still in the same sentence
_REAL_PAUSE_SECONDS = 0.28  # a monologue is cut at less, even within a word
_REREAD_SECONDS = 4  # whole utterances that fit in this are read afresh
_EDGE_WORDS = 2  # and so are these, at the end of a longer one
_LEAD_SECONDS = 1  # of settled words are forced as a prefix, so the decoder finds its place
_CONTEXT_TOKENS = 24
_VOCABULARY_TOKENS = 150  # Whisper was trained on prompts of up to 223
_HOLE_SECONDS = 2  # an utterance has no pause, so this long without a word is an omission
_HALF_WORD_SECONDS = 0.2
_REST_SECONDS = 1.5  # so little after a cut may be only the rest of a word or a number
_MOST_HOLES = 3
_LEAST_KEPT = 0.5  # a new reading that leaves a line less of its words has skipped a sentence
_PLAIN_DOUBT = 0.4  # under this, a sound is surely someone's speech
_LOST_SECONDS = 3
_LOST_DOUBT = 0.4


@dataclass(frozen=True, slots=True)
class Line:
    """An utterance and its words, which are timed from the start of its samples.

    `missed` is the seconds of the speaker's recent clear speech that gave no words, less the
    seconds that were transcribed confidently. If it `follows_cut`, a word may lie partly in the
    samples of the line before.
    """

    clip: Clip
    words: Sequence[Word] = ()
    missed: float = 0
    follows_cut: bool = False

    @property
    def is_lost(self) -> bool:
        """Whether the recogniser cannot follow this speaker, as with another language."""
        return self.missed >= _LOST_SECONDS

    @property
    def text(self) -> str:
        return text_of(self.words)


class Transcriber:
    def __init__(self, read: Callable[[Request], Transcription], vocabulary: Sequence[int]) -> None:
        self._read = read
        self._vocabulary = vocabulary[:_VOCABULARY_TOKENS]

    def follow(self, earlier: Sequence[Line], clip: Clip, guess: Sequence[Word]) -> list[Line]:
        """Returns the earlier lines that were transcribed again with the clip, and then its own.

        `guess` is a partial reading of the clip, and only saves time.
        """
        before = earlier[-1] if earlier else Line(clip)
        lines = [] if before.is_lost else _within_reach(earlier, clip)
        together = self._together(lines, clip, guess) if lines else None
        *lines, own = together or [*lines, self._alone(clip, guess, before)]
        seconds = clip.end - clip.start
        missed = before.missed + own.missed - seconds * is_fluent(own.words)
        missed = min(max(missed, 0), 2 * _LOST_SECONDS)
        return [*lines, replace(self._fill_holes(own), missed=missed)]

    def _together(self, lines: list[Line], clip: Clip, guess: Sequence[Word]) -> list[Line] | None:
        """Transcribes the lines and the clip as one. None if the result is not good enough."""
        starts = np.cumsum([0, *(line.clip.seconds for line in lines)]).tolist()
        sound = np.concatenate([*(line.clip.samples for line in lines), clip.samples])
        known = [w for line, at in zip(lines, starts, strict=False) for w in _moved(line.words, at)]
        kept = len(lines[0].words[:-_EDGE_WORDS]) if starts[-1] > _REREAD_SECONDS else 0
        # Without the line before, the word at a cut would be read again, or not at all.
        settled = known[: max(kept, lines[0].follows_cut)]
        fresh, _ = self._read_on(sound, settled, [*known[len(settled) :], *guess])

        shares = _shared_out([*settled, *fresh], starts)
        clips = [*(line.clip for line in lines), clip]
        cuts = [after.start - before.end < _REAL_PAUSE_SECONDS for before, after in pairwise(clips)]
        # A number that is said in parts comes as one word, which neither line could keep.
        is_torn = any(
            word.first < at < word.last and not is_cut
            for word in fresh
            for at, is_cut in zip(starts[1:], cuts, strict=True)
        )
        is_thinned = any(
            len(share) < _LEAST_KEPT * len(line.words)
            for line, share in zip(lines, shares, strict=False)
        )
        is_rest = cuts[-1] and clip.speaker == clips[-2].speaker and clip.seconds < _REST_SECONDS
        is_sound = is_credible(fresh, 0) and (
            is_credible(shares[-1], clip.penalty) if shares[-1] else is_rest
        )
        if is_torn or is_thinned or not is_sound:
            return None
        parts = zip(clips, shares, [lines[0].follows_cut, *cuts], strict=True)
        return [Line(each, share, follows_cut=is_cut) for each, share, is_cut in parts]

    def extend(self, words: Sequence[Word], clip: Clip) -> Line:
        """A partial reading, which goes on from the last instead of from the start."""
        settled = words[:-_EDGE_WORDS]
        fresh, doubt = self._read_on(clip.samples, settled, words[len(settled) :])
        is_sound = is_credible(fresh, doubt + clip.penalty)
        return Line(clip, [*settled, *fresh] if is_sound else words)

    def _alone(self, clip: Clip, guess: Sequence[Word], before: Line) -> Line:
        words, doubt = self._read_on(clip.samples, [], guess)
        doubt += clip.penalty
        if is_credible(words, doubt + _LOST_DOUBT * before.is_lost):
            return Line(clip, words)
        return Line(clip, missed=(clip.end - clip.start) * (doubt < _PLAIN_DOUBT))

    def _fill_holes(self, line: Line) -> Line:
        """Whisper can leave out whole sentences, or stop early."""
        words, tried = list(line.words), -1.0
        for _ in range(_MOST_HOLES if words else 0):
            edges = pairwise([(0, 0), *((w.first, w.last) for w in words), (line.clip.seconds, 0)])
            holes = [
                (at, begin, end)
                for at, ((_, begin), (end, _)) in enumerate(edges)
                if end - begin > _HOLE_SECONDS and begin > tried
            ]
            if not holes:
                break
            at, tried, end = holes[0]
            margin = _HALF_WORD_SECONDS * (at < len(words))
            sound = line.clip.samples[: round((end - margin) * SAMPLE_RATE)]
            found, doubt = self._read_on(sound, words[:at], [])
            if is_credible(found, doubt + line.clip.penalty):
                words[at:at] = [word for word in found if word.first < end - 2 * margin]
        return replace(line, words=words)

    def _read_on(
        self, sound: Samples, settled: Sequence[Word], guess: Sequence[Word]
    ) -> tuple[Sequence[Word], float]:
        """Returns the words after the `settled` ones, and Whisper's no-speech probability."""
        at = sum(word.first < settled[-1].first - _LEAD_SECONDS for word in settled)
        before, lead = settled[:at], settled[at:]
        start = max(lead[0].first - _LEAD_SECONDS, 0) if lead else 0
        if before:
            start = max(
                (before[-1].last + lead[0].first) / 2, lead[0].first - 2 * _HALF_WORD_SECONDS
            )
        reading = self._read(
            Request(
                sound[round(start * SAMPLE_RATE) :],
                context=[*self._vocabulary, *_tokens(before)[-_CONTEXT_TOKENS:]],
                lead=_tokens(lead),
                guess=_tokens(guess),
            )
        )
        words = reading.words if reading.finished else before_loop(reading.words)
        return _moved(words, start), 0 if lead else reading.p_no_speech


def _within_reach(earlier: Sequence[Line], clip: Clip) -> list[Line]:
    """The lines just before the clip, up to _REREAD_SECONDS, or else one longer line."""
    lines: list[Line] = []
    for line in reversed(earlier):
        pause = (lines[0].clip if lines else clip).start - line.clip.end
        # On a shared channel, a cut between two speakers can go through a word too.
        longest = _PAUSE_SECONDS if line.clip.speaker == clip.speaker else _HALF_WORD_SECONDS
        is_full = lines and sum(each.clip.seconds for each in [line, *lines]) > _REREAD_SECONDS
        if is_full or pause > longest or (line.follows_cut and not line.words):
            break
        led = line.words[:-_EDGE_WORDS]
        if line.clip.seconds - (led[-1].first if led else 0) > _REREAD_SECONDS:
            break
        if line.words:
            lines.insert(0, line)
    return lines


def _shared_out(words: Sequence[Word], starts: Sequence[float]) -> list[list[Word]]:
    """The words of each line, timed from its start."""
    shares: list[list[Word]] = [[] for _ in starts]
    at, opens = 0, False
    for word in words:
        # A sentence's first word is timed early, and so would end the line before its own.
        at = max(at, bisect_right(starts, word.first + _HALF_WORD_SECONDS * opens) - 1)
        shares[at] += _moved([word], -starts[at])
        opens = word.text.endswith(FULL_STOPS)
    return shares


def _moved(words: Sequence[Word], seconds: float) -> list[Word]:
    return [replace(word, first=word.first + seconds, last=word.last + seconds) for word in words]


def _tokens(words: Sequence[Word]) -> list[int]:
    return [token for word in words for token in word.tokens]
