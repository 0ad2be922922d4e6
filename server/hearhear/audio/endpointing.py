"""Cuts one person's own speech into utterances."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hearhear.audio.crosstalk import LOOKAHEAD_FRAMES, Verdict
from hearhear.audio.speech_confidence import ConfidencePenalty
from hearhear.audio.vad import FRAME_SECONDS
from hearhear.signals import SAMPLE_RATE, Samples

# Every length here is a count of 20 ms frames.
_END_SILENCE = 15
_PAUSE = 8  # also the audio kept after the end
_LEAD = 15  # the audio kept before the start
# A clipped "no" has this many voiced frames, and a breath fewer. Half is enough while the others
# are quiet, since the recogniser then has no leaked words to mistake a breath for.
_VOICE_TO_OPEN = 4
_CONSONANTS = 12  # unvoiced sound counts only this near a voice, so breath holds nothing open
_CREAK = 40  # but sound within _LOUD_DB of the voice's peak counts for this long
_MONOLOGUE = 400  # from 8 s on, a pause is enough to end an utterance
_LONGEST = 750  # at 15 s it is cut without one
_CUT_SEARCH = 35  # further back, the words before the cut would come late
_CUT_WIDTH = 4
_PROGRESS = 16  # divides a pooling window of 128, so that each is pooled as it fills

_LOUD_DB = 15

Stage = Literal["opened", "grown", "paused", "closed", "withdrawn"]


@dataclass(frozen=True, slots=True)
class Clip:
    """An utterance so far. If nothing follows a pause, it closes with the very same audio."""

    stage: Stage
    start: float
    end: float
    samples: Samples
    penalty: float
    lead: float = 0  # the seconds of samples before the start
    id: str = ""  # the id and speaker are set once the clip is attributed
    speaker: str = ""
    channel: str | None = None  # if the speaker shares it with others

    @property
    def seconds(self) -> float:
        """The length of its samples, including the margins."""
        return len(self.samples) / SAMPLE_RATE


class Segmenter:
    """Positions are frames from the meeting's start. Verdicts trail the audio by the lookahead."""

    def __init__(self, position: int, *, mixed: bool) -> None:
        self.mixed = mixed
        self._audio: list[Samples] = []
        self._levels: list[float] = []
        self._first = position  # the first frame whose audio and level are kept
        self._judged = position - LOOKAHEAD_FRAMES
        self._is_open = False
        self._paused = False
        self._sound_from = position
        self._start = self._end = self._voice_end = position
        self._voice = self._voice_ahead = 0
        self._penalty = ConfidencePenalty(mixed=mixed)

    @property
    def spare_frames(self) -> int:
        """How many more frames can come before the utterance might pause or close."""
        if not (self._voice or self._voice_ahead):
            return _PAUSE
        if self._voice_ahead:
            return _PAUSE - LOOKAHEAD_FRAMES + self._voice_ahead
        silence = self._judged + LOOKAHEAD_FRAMES - self._end
        return max((_END_SILENCE if self._paused else _PAUSE) - silence, 1)

    def push(self, samples: Samples, verdict: Verdict) -> Clip | None:
        self._audio.append(samples)
        self._judged += 1
        self._voice_ahead = verdict.voiced_ahead
        if self._judged <= self._first:
            return None
        self._levels.append(verdict.level)
        self._follow(verdict)
        self._penalty.add(verdict)
        if not self._is_open:
            return self._await_onset()

        in_reach = self._judged - self._voice_end < _CONSONANTS or self._end == self._judged
        going_on = verdict.voiced_ahead or (verdict.sounding_ahead and in_reach)
        silence = self._judged - self._end
        if silence and not going_on:
            silence += LOOKAHEAD_FRAMES
        length = self._end - self._start
        if silence >= _END_SILENCE:
            return self.close()
        if silence >= _PAUSE and not going_on and not self._paused:
            self._paused = True
            return self.close() if length >= _MONOLOGUE else self._clip("paused", self._tail)
        if length >= _LONGEST:
            return self._cut()
        if self._end == self._judged and len(self._levels) % _PROGRESS == 0:
            return self._clip("grown", self._end)
        return None

    def close(self) -> Clip | None:
        if not self._is_open:
            return None
        clip = self._clip("closed", self._tail)
        self._forget_before(self._end)
        self.drop()
        return clip

    def drop(self) -> None:
        self._is_open, self._voice = False, 0

    @property
    def _tail(self) -> int:
        return self._end + _PAUSE

    def _follow(self, verdict: Verdict) -> None:
        if not verdict.sounding:
            self._sound_from = self._judged
            return
        if verdict.voiced:
            if not self._voice:
                self._start = max(self._sound_from, self._judged - _CONSONANTS, self._first)
                self._penalty.restart()
            self._voice += 2 if verdict.alone else 1
            self._voice_end = self._judged
        reach = _CREAK if verdict.level > self._penalty.peak - _LOUD_DB else _CONSONANTS
        if self._voice and self._judged - self._voice_end <= reach:
            self._end = self._judged
            self._paused = False

    def _await_onset(self) -> Clip | None:
        if self._judged - self._voice_end > _END_SILENCE:
            self._voice = 0
        self._forget_before((self._start if self._voice else self._judged - _CONSONANTS) - _LEAD)
        if self._voice < _VOICE_TO_OPEN:
            return None
        self._is_open = True
        return self._clip("opened", self._end)

    def _cut(self) -> Clip:
        """End at the quietest recent moment, and go on as a new utterance from there."""
        recent = sliding_window_view(self._levels[-_CUT_SEARCH:], _CUT_WIDTH).mean(axis=1)
        cut = self._judged - _CUT_SEARCH + int(recent.argmin()) + _CUT_WIDTH // 2
        end, self._end = self._end, cut
        clip = self._clip("closed", cut)
        self._forget_before(cut)
        self._is_open, self._start, self._end = False, cut, end
        return clip

    def _clip(self, stage: Stage, until: int) -> Clip:
        samples = np.concatenate(self._audio[: until - self._first])
        start, end = self._start * FRAME_SECONDS, self._end * FRAME_SECONDS
        lead = (self._start - self._first) * FRAME_SECONDS
        return Clip(stage, start, end, samples, self._penalty.measure(), lead)

    def _forget_before(self, position: int) -> None:
        stale = max(position - self._first, 0)
        del self._audio[:stale], self._levels[:stale]
        self._first += stale
