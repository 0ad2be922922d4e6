"""Plays a recording through the pipeline as fast as the models allow."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from heapq import merge
from itertools import islice, zip_longest
from pathlib import Path

from hearhear.audio.vad import FRAME_SAMPLES, FRAME_SECONDS
from hearhear.estimates.observations import Joined, Seating, Speech
from hearhear.events import UNKNOWN_SPEAKER, Event
from hearhear.meeting import Meeting
from hearhear.meeting.log import Observed
from hearhear.pipeline import Models, Pipeline
from hearhear.pipeline.workers import Jobs
from hearhear.signals import Picture, Samples
from hearhear.sources.folder import Person
from hearhear.sources.limits import check_length
from hearhear.sources.losses import LossNotes
from hearhear.sources.media import audio_frames, upright_pixels, video_frames
from hearhear.sources.recording import NO_SPEAKERS, Recording, open_recording
from hearhear.sources.speakers import listen, voices_note, who_spoke
from hearhear.sources.timing import Loss

Progress = Callable[[float, float], None]
"""Told how much is done and how much there is in all, in seconds of the recording."""

_MOST_PENDING = 48  # enough to keep the workers busy, while memory stays flat
_BURST_FRAMES = 25  # in a longer one, a camera would get more pictures than it can hold
_MIX = "Everyone"
_LISTENING_SHARE = 0.2  # of the time that a mix takes, for the progress bar


def replay(path: Path, models: Models, progress: Progress = lambda *_: None) -> Iterator[Event]:
    with open_recording(path) as recording:
        yield from analyse(recording, models, progress)


def analyse(
    recording: Recording,
    models: Models,
    progress: Progress = lambda *_: None,
    vocabulary: Sequence[str] = (),
) -> Iterator[Event]:
    return Meeting().follow(observe(recording, models, progress, vocabulary))


def observe(
    recording: Recording, models: Models, progress: Progress, vocabulary: Sequence[str] = ()
) -> Iterator[Observed]:
    """Loads the encoders at once, and plays as the facts are taken. `progress` may raise."""
    pipeline = Pipeline(models, live=False, vocabulary=() if recording.turns else vocabulary)
    if not recording.people or recording.turns:
        pipeline.tell(*recording.notes, Seating(recording.seating))
        steps = _play_transcript(pipeline, recording.turns)
        return _facts(pipeline, _with_chat(pipeline, steps, recording.chat), progress)
    models.warm_up(live=False)
    return _facts(pipeline, _play_recording(pipeline, recording, models), progress)


def _facts(
    pipeline: Pipeline, steps: Iterator[tuple[float, float]], progress: Progress
) -> Iterator[Observed]:
    for played, total in steps:
        pipeline.wait_until(at_most_pending=_MOST_PENDING)
        yield from pipeline.digest(pipeline.collect())
        progress(played, total)
    pipeline.stop()
    yield from pipeline.finish()


def _with_chat(
    pipeline: Pipeline, steps: Iterator[tuple[float, float]], chat: list[Speech]
) -> Iterator[tuple[float, float]]:
    waiting = deque(chat)
    for time, total in steps:
        while waiting and waiting[0].start < time:
            pipeline.tell(waiting.popleft())
        yield time, total
    pipeline.tell(*waiting)


def _play_transcript(pipeline: Pipeline, turns: list[Speech]) -> Iterator[tuple[float, float]]:
    """A cue opens at its start and brings its words at its end, as a spoken utterance does."""
    for speaker in dict.fromkeys(turn.speaker for turn in turns):
        if speaker != UNKNOWN_SPEAKER:
            pipeline.tell(Joined(speaker))
    steps = [
        step
        for turn in turns
        for step in (replace(turn, end=turn.start, text="", final=False), turn)
    ]
    steps.sort(key=lambda speech: speech.end)
    for speech in steps:
        pipeline.tell(speech)
        yield speech.end, steps[-1].end


def _play_recording(
    pipeline: Pipeline, recording: Recording, models: Models
) -> Iterator[tuple[float, float]]:
    """A mix in which only one voice is found is that person's own recording."""
    said, people, notes = [], recording.people, recording.notes
    if recording.mix and recording.voices != 1 and models.voices:
        turns, jobs = [], Jobs(models.workers, live=False)
        for time, heard in listen(audio_frames(recording.mix, FRAME_SAMPLES), models.voices, jobs):
            check_length("The recording", time)
            turns += heard
            yield _LISTENING_SHARE * time, recording.seconds
        said = who_spoke(turns, recording.voices)
    found = len({each.speaker for each in said} - {UNKNOWN_SPEAKER})
    if found > 1:
        pipeline.join_mixed(_MIX, said)
        people = [replace(people[0], name=_MIX, video=None)]  # nobody knows whose face it shows
    else:
        for person in people:
            pipeline.join(person.name, mixed=bool(recording.mix))
    if said:
        notes = [voices_note(found) if note == NO_SPEAKERS else note for note in notes]
    pipeline.tell(*notes, Seating(recording.seating))
    done = _LISTENING_SHARE * bool(said)
    for time, total in _with_chat(pipeline, _play_media(pipeline, people), recording.chat):
        yield done * total + (1 - done) * time, total


def _play_media(pipeline: Pipeline, people: list[Person]) -> Iterator[tuple[float, float]]:
    pipeline.rehearse(
        _in_step({p.name: audio_frames(p.audio, FRAME_SAMPLES) for p in people if p.audio})
    )
    total = max(person.seconds for person in people)
    sounds = {
        p.name: audio_frames(
            p.audio, FRAME_SAMPLES, partial(_note_loss, pipeline, LossNotes(p.name))
        )
        for p in people
        if p.audio
    }
    bursts = _in_step(sounds)
    pictures = merge(*map(_pictures, people), key=lambda picture: picture[1])
    upcoming = next(pictures, None)
    while (burst := next(bursts, [])) or upcoming:
        burst = burst or [{}]
        while upcoming and upcoming[1] < pipeline.time + len(burst) * FRAME_SECONDS:
            pipeline.see(*upcoming)
            upcoming = next(pictures, None)
        pipeline.hear(*burst)
        check_length("The recording", pipeline.time)  # its files need not state their length
        yield pipeline.time, total


def _in_step(sounds: Mapping[str, Iterator[Samples]]) -> Iterator[list[dict[str, Samples]]]:
    ticks = (
        {name: frame for name, frame in zip(sounds, frames, strict=True) if frame is not None}
        for frames in zip_longest(*sounds.values())
    )
    return iter(lambda: list(islice(ticks, _BURST_FRAMES)), [])


def _note_loss(pipeline: Pipeline, notes: LossNotes, path: Path, loss: Loss) -> None:
    pipeline.tell(*notes.add(path, loss))


def _pictures(person: Person) -> Iterator[tuple[str, float, Picture]]:
    for time, frame in video_frames(person.video) if person.video else ():
        yield person.name, time, partial(upright_pixels, frame)
