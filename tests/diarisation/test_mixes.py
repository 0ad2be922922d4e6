"""Several people on one channel, through the real models."""

from dataclasses import replace

import numpy as np
import pytest

from hearhear.audio.vad import FRAME_SAMPLES
from hearhear.diarisation.names import NUMBERED_AFRESH
from hearhear.errors import UserError
from hearhear.events import UNKNOWN_SPEAKER
from hearhear.meeting import Meeting
from hearhear.meeting.commands import NameVoice
from hearhear.models.voices import VoiceModels
from hearhear.pipeline import Pipeline, Resume
from hearhear.signals import SAMPLE_RATE
from hearhear.sources.recording import open_recording
from hearhear.sources.replay import analyse, replay
from tests.scenes import latest, line, marks, scene, words_by_speaker, write_folder

# Ben leaves no pause, so that the two are in one utterance of the channel.
BEN_STARTS = 0.4 + len(line("proposal")) / SAMPLE_RATE
MIX = sum(scene(("Ana", 0.5, "proposal"), ("Ben", BEN_STARTS, "agree"), seconds=9).values())


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return write_folder(tmp_path_factory.mktemp("mix"), {"call": MIX}) / "call.wav"


def live(models, resume=None):
    pipeline, named = Pipeline(models, live=True, resume=resume), {}
    meeting = Meeting(resume.earlier if resume else ())
    pipeline.join_mixed("Room")
    for frame in MIX.reshape(-1, FRAME_SAMPLES):
        pipeline.hear({"Room": frame})
        pipeline.wait_until(at_most_pending=0)
        for event in meeting.follow(pipeline.digest(pipeline.collect())):
            if event.type == "utterance":
                named.setdefault(event.speaker, pipeline.time)
    pipeline.leave("Room")
    pipeline.stop()
    meeting.observe(pipeline.finish())
    return meeting, named


def name(meeting, names):
    for voice, person in names.items():
        meeting.command(NameVoice(speaker=voice, name=person), None, 0)


def assert_told_apart(events, ana="Speaker 1", ben="Speaker 2"):
    said = words_by_speaker(events)
    assert list(said) == [ana, ben]
    assert said[ana].startswith("i think we should")
    assert "agree" in said[ben]
    assert marks(events) == {(ben, "support", ana)}
    assert [each["id"] for each in latest(events, "participant")] == [ana, ben]


def test_a_mixed_file_gives_speakers_and_their_stances(file, models):
    assert_told_apart(list(replay(file, models)))


def test_told_that_one_person_speaks_it_is_their_recording(file, models):
    with open_recording(file) as recording:
        assert list(words_by_speaker(analyse(recording.with_voices(1), models))) == ["call"]


def test_a_count_is_refused_where_the_speakers_are_known(tmp_path):
    folder = write_folder(tmp_path, {"Ana": MIX, "Ben": np.roll(MIX, SAMPLE_RATE)})
    with open_recording(folder) as recording, pytest.raises(UserError, match="one mixed"):
        recording.with_voices(2)


def test_live_voices_are_named_as_they_speak_and_merged_after_a_restart(models):
    meeting, named = live(models)
    assert_told_apart(meeting.events())
    assert named["Speaker 1"] < 0.5 + 2
    assert named["Speaker 2"] < BEN_STARTS + 2
    assert NUMBERED_AFRESH.message not in str(meeting.events())
    name(meeting, {"Speaker 1": "Ana", "Speaker 2": "Ben"})
    meeting.interrupt(10)

    meeting, _ = live(models, Resume(200, 100, meeting.log))
    assert marks(meeting.events()) >= {
        ("Ben", "support", "Ana"),
        ("Speaker 4", "support", "Speaker 3"),
    }
    assert NUMBERED_AFRESH.message in str(meeting.events())
    name(meeting, {"Speaker 3": "Ana", "Speaker 4": "Ben"})
    assert_told_apart(Meeting(meeting.log).events(), "Ana", "Ben")
    assert meeting.state.attendance.present == ["Ana", "Ben"]


def test_words_only_computes_no_embedding(file, models, monkeypatch):
    monkeypatch.delattr(VoiceModels, "embed")
    words_only = replace(models, words_only=True)
    assert list(words_by_speaker(live(words_only)[0].events())) == [UNKNOWN_SPEAKER]
    assert list(words_by_speaker(replay(file, words_only))) == ["call"]


def test_live_speech_is_still_captioned_when_the_models_fail(models, monkeypatch):
    monkeypatch.delattr(VoiceModels, "embed")
    events = live(models)[0].events()
    assert words_by_speaker(events)[UNKNOWN_SPEAKER].startswith("i think we should")
    assert any(each["state"] == "broken" for each in latest(events, "health"))
