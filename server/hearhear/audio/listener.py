"""Listens to all of a room's microphones in step, one frame at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count

import numpy as np

from hearhear.audio.attribution import Attribution
from hearhear.audio.channel import KEPT_FRAMES, Channel
from hearhear.audio.crosstalk import LOOKAHEAD_FRAMES, Crosstalk
from hearhear.audio.endpointing import Clip, Segmenter
from hearhear.audio.vad import FRAME_SAMPLES, FRAME_SECONDS, Frame, VoiceDetector
from hearhear.signals import Samples

_SILENCE = np.zeros(FRAME_SAMPLES, np.float32)
_GONE_FRAMES = 50  # longer than a silent sender leaves between its packets
_REHEARSED_UTTERANCES = 2
_REHEARSED_SECONDS = 300


class Listener:
    def __init__(self, time: float = 0, first_number: int = 1) -> None:
        self._position = round(time / FRAME_SECONDS)
        self._beginning = self._position, first_number
        self._crosstalk = Crosstalk()
        self._attribution = _attribution(first_number)
        self._last_heard: dict[str, int] = {}
        self._detectors: dict[str, VoiceDetector] = {}
        self._channels: dict[str, Channel] = {}

    def __contains__(self, speaker: str) -> bool:
        return speaker in self._channels

    @property
    def time(self) -> float:
        return self._position * FRAME_SECONDS

    @property
    def spare_seconds(self) -> float:
        """How much more sound can come before an utterance might pause or end."""
        spare = (channel.segmenter.spare_frames for channel in self._channels.values())
        return min(spare, default=0) * FRAME_SECONDS

    @property
    def hearing_each_other(self) -> set[str]:
        return self._attribution.hearing_each_other(self.time)

    def forget_shared_voices(self) -> None:
        for speaker in self.hearing_each_other:
            self._attribution.forget(speaker)

    def add(self, speaker: str, *, mixed: bool = False) -> None:
        self._detectors[speaker] = VoiceDetector()
        self._channels[speaker] = Channel(speaker, Segmenter(self._position, mixed=mixed))
        self._last_heard[speaker] = self._position
        self._crosstalk.add()

    def remove(self, speaker: str) -> list[Clip]:
        """Removes a microphone, and closes any utterance that is open on it."""
        channel = self._channels[speaker]
        clips = list(self._attributed(channel, channel.segmenter.close()))
        self._crosstalk.remove(list(self._channels).index(speaker))
        self._attribution.forget(speaker)
        del self._detectors[speaker], self._last_heard[speaker], self._channels[speaker]
        return clips

    def rehearse(self, bursts: Iterable[Sequence[Mapping[str, Samples]]]) -> None:
        """Learns gains and leaks from a recording's start, to attribute its first words well."""
        channels = self._channels
        for _ in chain.from_iterable(map(self.hear_each, bursts if len(channels) > 1 else ())):
            spoken = min(len(each.peaks[name]) for name, each in channels.items())
            if spoken >= _REHEARSED_UTTERANCES or self.time > _REHEARSED_SECONDS:
                break
        list(self.hear_each([{}] * KEPT_FRAMES))
        self._position, first_number = self._beginning
        self._attribution = _attribution(first_number)
        for name, channel in channels.items():
            segmenter = Segmenter(self._position, mixed=channel.segmenter.mixed)
            channels[name] = replace(channel, segmenter=segmenter, told=None)

    def hear(self, audio: Mapping[str, Samples]) -> list[Clip]:
        """Take everyone's next frame. Whoever is left out was silent."""
        return next(self.hear_each([audio]))

    def hear_each(self, burst: Sequence[Mapping[str, Samples]]) -> Iterator[list[Clip]]:
        """The same as `hear` on each in turn, for far less CPU."""
        measured = [
            detector.measure([audio.get(speaker) for audio in burst])
            for speaker, detector in self._detectors.items()
        ]
        for at, audio in enumerate(burst):
            yield self._step(audio, [frames[at] for frames in measured])

    def flush(self) -> list[Clip]:
        """Judge the frames that were still waiting for the ones after them."""
        return [clip for _ in range(LOOKAHEAD_FRAMES) for clip in self.hear({})]

    def _step(self, audio: Mapping[str, Samples], frames: list[Frame]) -> list[Clip]:
        self._position += 1
        self._last_heard.update(dict.fromkeys(audio, self._position))
        if not self._channels:
            return []
        sounds = [audio.get(speaker, _SILENCE) for speaker in self._channels]
        shared = [channel.is_shared for channel in self._channels.values()]
        verdicts = self._crosstalk.judge(frames, shared)
        for channel, frame, verdict in zip(self._channels.values(), frames, verdicts, strict=True):
            channel.add(frame, verdict)
        heard = zip(self._channels.values(), sounds, verdicts, strict=True)
        return [
            clip
            for channel, sound, verdict in heard
            for clip in self._attributed(channel, channel.segmenter.push(sound, verdict))
        ]

    def _attributed(self, own: Channel, clip: Clip | None) -> Iterator[Clip]:
        if clip:
            others = [
                other
                for name, other in self._channels.items()
                if other is not own and self._position - self._last_heard[name] < _GONE_FRAMES
            ]
            yield from self._attribution.attribute(clip, own, others, self.time)


def _attribution(first_number: int) -> Attribution:
    return Attribution((f"u{number}" for number in count(first_number)).__next__)
