"""Plays a corpus meeting through the estimator, so that training sees only what a room would."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Generic, TypeVar

from hearhear.corpus_layout import Meeting
from hearhear.estimates.classifier import Indicator, Prediction, Thresholds
from hearhear.estimates.estimator import Estimator
from hearhear.estimates.nonverbal.signal_history import Channel
from hearhear.estimates.observations import Facing, Joined, Observation, Seating, Speech
from hearhear.estimates.timeline import ContextWindow
from hearhear.events import Gaze, Gesture
from hearhear_export.nonverbal.recordings import heard, seen

Reading = TypeVar("Reading")
_Step = tuple[float, Observation]
_SIDE_DEGREES = {"left": 30, "right": -30}


def channels_of(meeting: Meeting) -> set[Channel]:
    """Those for which the meeting has real data."""
    is_filmed = any(person.video for person in meeting.people)
    held: dict[Channel, object] = {
        "gaze": meeting.gazes or is_filmed,
        "gesture": meeting.gestures or is_filmed,
        "head speed": is_filmed,
        "intensity": any(person.audio for person in meeting.people),
    }
    return {channel for channel, data in held.items() if data}


def observe(
    meeting: Meeting,
    read: Callable[[ContextWindow], Reading],
    channels: Collection[Channel] = (),
    *,
    hindsight: bool = False,
) -> list[tuple[int, Reading]]:
    """Each utterance's index and reading as it ends, and with `hindsight` its second one too."""
    reader = _Reader(read, hindsight)
    live = Estimator(reader, meeting.language)
    steps = [*_signals(meeting, channels), *_talk(meeting)]
    for person in meeting.people:
        live.estimate(Joined(person.name))
    live.estimate(Seating(meeting.seating))
    for _, observation in sorted(steps, key=lambda step: step[0]):
        live.estimate(observation)
    live.finish()
    return reader.readings


class _Reader(Generic[Reading]):
    """A stand-in classifier, which collects features in place of predicting."""

    def __init__(self, read: Callable[[ContextWindow], Reading], hindsight: bool) -> None:
        self._read = read
        self._judgement = Prediction(importance=1 if hindsight else None)
        self.readings: list[tuple[int, Reading]] = []

    def backchannels(self, language: str) -> tuple[str, ...]:
        return ()

    def indicators(self, language: str) -> tuple[Indicator, ...]:
        return ("nonverbal importance",)

    def thresholds(self, language: str) -> Thresholds:
        return Thresholds()

    def predict(self, window: ContextWindow, language: str) -> Prediction:
        self.readings.append((int(window.target.id), self._read(window)))
        return self._judgement


def _talk(meeting: Meeting) -> Iterator[_Step]:
    for index, said in enumerate(meeting.utterances):
        onset = Speech(str(index), said.speaker, said.start, said.start)
        yield said.start, onset
        yield said.end, replace(onset, end=said.end, text=said.text, final=True)


def _signals(meeting: Meeting, channels: Collection[Channel]) -> Iterator[_Step]:
    """A person's labels are used in place of what their camera would show."""
    if "intensity" in channels:
        yield from ((each.start, each) for each in heard(meeting))
    if not set(channels) - {"intensity"}:
        return
    for person in meeting.people:
        gazes, gestures = list(_gazes(meeting, person.name)), list(_gestures(meeting, person.name))
        yield from gazes + gestures
        if person.video:
            for time, vision in seen(person.name, person.video):
                if not {Facing: gazes, Gesture: gestures}.get(type(vision)):
                    yield time, vision
        elif gestures and not gazes:  # the annotator saw this head throughout
            yield 0, Gaze(id="", speaker=person.name, start=0, direction="front")


def _gazes(meeting: Meeting, name: str) -> Iterator[_Step]:
    looks = sorted((each for each in meeting.gazes if each.speaker == name), key=lambda x: x.start)
    for look, following in zip(looks, [*looks[1:], None], strict=False):
        gaze = Gaze(
            id="", speaker=name, start=look.start, direction=look.direction, target=look.target
        )
        is_open = meeting.seating and not look.target
        yield look.start, Facing(gaze, _SIDE_DEGREES.get(look.direction, 0)) if is_open else gaze
        if following is None or following.start > look.end:
            lost = Gaze(id="", speaker=name, start=look.end, direction=None)
            yield look.end, Facing(lost, 0) if is_open else lost


def _gestures(meeting: Meeting, name: str) -> Iterator[_Step]:
    for index, head in enumerate(meeting.gestures):
        if head.speaker == name:
            yield head.end, Gesture(id=str(index), **head.model_dump(exclude={"meaning"}))
