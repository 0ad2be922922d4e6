"""The model work for one utterance, begun while it is still being spoken."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

import numpy as np

from hearhear.audio.endpointing import Clip
from hearhear.estimates.observations import Sound, Speech
from hearhear.events import Health
from hearhear.models.whisper_words import Word
from hearhear.pipeline.models import Models
from hearhear.pipeline.pending import Finding, Pending, known
from hearhear.pipeline.redecoding import Line, Transcriber
from hearhear.pipeline.shedding import LoadShedding
from hearhear.pipeline.workers import Jobs, Priority
from hearhear.signals import Picture, Vectors
from hearhear.wording import N_

_SHORT_SECONDS = 2  # most responses are shorter, and their first pause is usually their end
_MOST_EARLY_PENALTY = 0.5  # past this it is probably a breath
_PARTIAL_SECONDS = 1.2
_PARTIAL_GROWTH = 0.25  # a long utterance gets fewer, since nobody waits on its every word
_PATIENCE = 0.05  # for each second of its length, so that a short response passes a monologue
_PICTURE_SECONDS = 1

Reading = Future[list[Line]]
"""The lines that were read together, of which the utterance's own is the last."""


class SpeechWork:
    """`previous` is the same speaker's utterance before this one.

    It `takes_turn` unless that was also the last thing that anyone said.
    """

    def __init__(
        self,
        models: Models,
        jobs: Jobs,
        shedding: LoadShedding,
        previous: "SpeechWork | None",
        vocabulary: Sequence[int],
        *,
        takes_turn: bool,
    ) -> None:
        self._takes_turn = takes_turn
        self._jobs = jobs
        self._vocabulary = vocabulary
        self._previous = previous._latest if previous else None
        self._latest: Reading | None = self._previous  # until it has a final reading of its own
        self._models = models
        self._shedding = shedding
        self._reading: Reading | None = None
        self._wholly_read = 0
        self._read_seconds = 0.0
        self._guess: Sequence[Word] = ()
        self._windows: dict[tuple[int, int], Future[Vectors]] = {}
        self._pictures: list[Future[Vectors]] = []
        self._closed = False

    def advance(
        self, clip: Clip, picture: Picture | None, *, is_watched: bool
    ) -> Iterator[Pending]:
        seconds = clip.end - clip.start
        self._encode_picture(picture, seconds)
        if clip.stage == "opened":
            yield known(_speech(clip))
        elif clip.stage == "withdrawn":
            self._closed = True
            yield known(replace(_speech(clip), final=True))
        elif clip.stage == "closed":
            yield self._final(clip)
        elif clip.stage == "paused" and seconds < _SHORT_SECONDS:
            if windows := self._pool(clip, whole=True):
                sound = partial(Sound, clip.id, clip.speaker, clip.start, clip.end)
                yield Pending(lambda: [sound(_stacked(windows))], windows)
            if self._jobs.live:
                self._read(clip, Priority.SPEECH, whole=True)
        else:
            self._pool(clip, whole=False)
            is_due = clip.stage == "paused" or (is_watched and self._has_grown(clip))
            if is_due and self._can_read_partial and self._shedding.allows("partial captions"):
                yield self._partial(clip)

    @property
    def _can_read_partial(self) -> bool:
        return self._jobs.live and (self._reading is None or self._reading.done())

    def _has_grown(self, clip: Clip) -> bool:
        unread = clip.end - clip.start - self._read_seconds
        return unread > max(_PARTIAL_SECONDS, _PARTIAL_GROWTH * self._read_seconds)

    def _partial(self, clip: Clip) -> Pending:
        # One begun at a pause is reused as the final reading if the speaker does not go on.
        reading = self._read(clip, Priority.PARTIAL_CAPTION, whole=clip.stage == "paused")

        def findings() -> list[Speech]:
            text = "" if self._closed else reading.result()[-1].text
            return [_speech(clip, text)] if text else []

        return Pending(findings, [reading], optional=True)

    def _final(self, clip: Clip) -> Pending:
        self._closed = True
        withdrawn = replace(_speech(clip), final=True)
        if not self._shedding.allows("speech"):
            return known(withdrawn)
        previous = self._previous
        reading = self._read(clip, Priority.SPEECH, whole=True)
        self._latest, self._previous = reading, None
        windows = self._pool(clip, whole=True)

        def findings() -> list[Finding]:
            *before, own = reading.result()
            earlier = _lines(previous)
            told = {line.clip.id: line.text for line in earlier}
            was_lost = bool(earlier) and earlier[-1].is_lost
            notes = [_comprehension(own)] if own.is_lost != was_lost else []
            mended = [
                replace(_speech(line.clip, line.text), final=True)
                for line in before
                if line.text != told[line.clip.id]
            ]
            audio = _stacked(windows) if windows else None
            video = _stacked(self._pictures) if self._pictures else None
            return [*mended, replace(withdrawn, text=own.text, audio=audio, video=video), *notes]

        return Pending(findings, [reading, *windows, *self._pictures], instead=[withdrawn])

    def _read(self, clip: Clip, priority: Priority, *, whole: bool) -> Reading:
        earlier = self._reading
        # One still waiting is out of date, or waits at a partial caption's priority.
        if earlier and not earlier.cancel():
            if self._wholly_read == len(clip.samples):
                return earlier
            # Whether it is done yet depends on timing, and a replay's results must not.
            if self._jobs.live and earlier.done() and not earlier.exception():
                self._guess = earlier.result()[-1].words
        previous, guess = self._previous, self._guess
        transcriber = Transcriber(self._models.reader(live=self._jobs.live), self._vocabulary)

        def read() -> list[Line]:
            if whole:
                return transcriber.follow(_lines(previous), clip, guess)
            is_lost = any(line.is_lost for line in _lines(previous)[-1:])
            return [Line(clip) if is_lost else transcriber.extend(guess, clip)]

        self._wholly_read, self._read_seconds = len(clip.samples) * whole, clip.end - clip.start
        self._reading = self._jobs.submit(
            priority, read, after=previous, patience=_PATIENCE * self._read_seconds
        )
        return self._reading

    def _pool(self, clip: Clip, *, whole: bool) -> list[Future[Vectors]]:
        """Each full window, and with `whole` the part-window after them. None is pooled twice."""
        is_wanted = self._models.pools_all_speech or self._may_get_early_stance(clip)
        encoder = self._models.audio_encoder if is_wanted else None
        if encoder is None or not self._shedding.allows("pooled audio"):
            return []
        size, length = encoder.encoding.window_samples, len(clip.samples)
        starts = range(0, length if whole else length - size + 1, size)
        spans = [(start, min(start + size, length)) for start in starts]
        for start, stop in spans:
            if (start, stop) not in self._windows:
                job = partial(encoder.pool, clip.samples[start:stop])
                self._windows[start, stop] = self._jobs.submit(Priority.SPEECH, job)
        return [self._windows[span] for span in spans]

    def _may_get_early_stance(self, clip: Clip) -> bool:
        short = self._models.bundle.manifest.short_audio
        if not (short and self._jobs.live and self._takes_turn and clip.stage == "paused"):
            return False
        return clip.end - clip.start <= short.longest_seconds and clip.penalty < _MOST_EARLY_PENALTY

    def _encode_picture(self, picture: Picture | None, seconds: float) -> None:
        encoder = self._models.video_encoder
        is_due = seconds >= len(self._pictures) * _PICTURE_SECONDS
        if encoder and picture and is_due and self._shedding.allows("video frames"):
            submit = self._jobs.submit
            self._pictures.append(submit(Priority.SPEECH, lambda: encoder.encode(picture())))


def _lines(reading: Reading | None) -> list[Line]:
    return reading.result() if reading and not reading.exception() else []


def _comprehension(line: Line) -> Health:
    name = line.clip.channel or line.clip.speaker
    note = partial(Health, id=f"speech:{name}", speaker=name)
    if not line.is_lost:
        return note(state="ok", message=f"{name} is understood again.")
    message = N_(
        "{name} was not understood, so some speech has no caption. "
        "It may be in another language than the meeting's, or the sound may be poor."
    ).format(name=name)
    return note(state="broken", message=message)


def _speech(clip: Clip, text: str = "") -> Speech:
    return Speech(clip.id, clip.speaker, clip.start, clip.end, text, channel=clip.channel)


def _stacked(jobs: list[Future[Vectors]]) -> Vectors:
    return np.concatenate([job.result() for job in jobs])
