"""Runs the server's present model over a kept meeting.

Only the estimates are replaced. So every correction, strike and vote still holds, and people who
were not recorded are analysed too, from their words.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hearhear.estimates.estimator import Estimator
from hearhear.estimates.observations import Joined, Left, Observation, Speech
from hearhear.events import Gaze, Gesture
from hearhear.meeting import Meeting
from hearhear.meeting.log import Caption, Estimate, Presence
from hearhear.pipeline import Models
from hearhear.recordings.meeting import StoredMeeting
from hearhear.signals import Vectors
from hearhear.sources.folder import Person
from hearhear.sources.media import upright_pixels, video_frames
from hearhear.sources.replay import Progress
from hearhear.store.media.sound import read_sound

_PICTURE_SECONDS = 1


def analyse_again(kept: StoredMeeting, models: Models, progress: Progress) -> None:
    old = kept.load()
    people = {person.name: person for person in kept.recording().media}

    def with_media(observation: Observation) -> Observation:
        if not (isinstance(observation, Speech) and observation.final):
            return observation
        progress(observation.end, kept.row.seconds)
        if not (person := people.get(observation.channel or observation.speaker)):
            return observation
        person = replace(person, video=None) if observation.channel else person
        audio, video = _pooled(models, person, observation), _pictures(models, person, observation)
        return replace(observation, audio=audio, video=video)

    facts = Estimator(models.bundle, models.language).play(map(with_media, _observations(old)))
    estimates = [fact for fact in facts if isinstance(fact, Estimate)]
    if estimates:  # it may have expired by now
        new = Meeting((e for e in old.log if not isinstance(e.fact, Estimate)), last_seq=old.seq)
        new.observe(estimates)
        kept.rewrite(new)
        is_analysed = models.bundle.analyses(models.language)
        kept.catalogue.change(kept.row, language=models.language, analysed=is_analysed)


def _observations(meeting: Meeting) -> Iterator[Observation]:
    timed: list[tuple[float, Observation]] = []
    for entry in meeting.log:
        match fact := entry.fact:
            case Presence():
                timed.append((entry.at, (Joined if fact.present else Left)(fact.speaker)))
            case Gesture() | Gaze():
                timed.append((entry.at, fact))
            case Caption(typed=True) | Caption(chat=True) if fact.text:
                timed.append((fact.start, fact))
            case Caption() if fact.text:
                onset = Speech(fact.id, fact.speaker, fact.start, fact.start)
                said = replace(
                    onset, end=fact.end, text=fact.text, final=True, channel=fact.channel
                )
                timed += (fact.start, onset), (fact.end, said)
    yield from (observation for _, observation in sorted(timed, key=lambda pair: pair[0]))


def _pooled(models: Models, person: Person, speech: Speech) -> Vectors | None:
    if not (person.audio and models.pools_all_speech and models.audio_encoder):
        return None
    samples = read_sound(person.audio.path, speech.start, speech.end)
    return models.audio_encoder.pool(samples) if samples.any() else None


def _pictures(models: Models, person: Person, speech: Speech) -> Vectors | None:
    if not (person.video and models.video_encoder):
        return None
    rows: list[Vectors] = []
    for time, frame in video_frames(person.video, speech.start):
        if time > speech.end:
            break
        if time >= speech.start + len(rows) * _PICTURE_SECONDS:
            rows.append(models.video_encoder.encode(upright_pixels(frame)))
    return np.concatenate(rows) if rows else None
